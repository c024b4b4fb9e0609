"""A request's body: bounded as it arrives, bounded again as it is unpacked, and parsed strictly."""

import asyncio
import codecs
import gzip
import io
import json
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from fastapi import HTTPException, Request
from pydantic_core import from_json
from starlette.requests import ClientDisconnect

JSON, PROTOBUF = "application/json", "application/x-protobuf"
_SECONDS_TO_SEND = 60


@dataclass(frozen=True, slots=True)
class Body:
    """Its methods block."""

    media_type: str
    _sent: bytes
    _encoding: str
    _limit: int

    def unpacked(self) -> bytes:
        if self._encoding == "identity":
            return self._sent
        try:
            if self._encoding == "gzip":
                data = gzip.GzipFile(fileobj=io.BytesIO(self._sent)).read(self._limit + 1)
            else:
                stream = zlib.decompressobj()
                data = stream.decompress(self._sent, self._limit + 1)
                if len(data) <= self._limit and not stream.eof:
                    raise EOFError
        except (OSError, EOFError, zlib.error):
            raise HTTPException(400, f"the body is not valid {self._encoding} data") from None
        if len(data) > self._limit:
            raise _too_large(self._limit)
        return data

    def json(self) -> Any:
        """Only what can be written to the record and read back: this parser refuses lone surrogates and deep nests."""
        try:
            value = from_json(self.unpacked().removeprefix(codecs.BOM_UTF8), allow_inf_nan=False)
            json.dumps(value, allow_nan=False)  # 1e999 parses as infinity
        except ValueError as error:
            rules = "in UTF-8, without NaN, infinities or lone surrogates, and nested at most 200 deep"
            raise HTTPException(400, f"the body must be JSON {rules}: {error}") from None
        return value


def media_type_of(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


async def receive_body(request: Request, media_types: Collection[str], limit: int) -> Body:
    # A page cannot send these types to another origin without asking first, and it is never told yes.
    if (media_type := media_type_of(request)) not in media_types:
        raise HTTPException(415, f"the Content-Type must be {' or '.join(media_types)}")
    encoding = request.headers.get("content-encoding", "").strip().lower() or "identity"
    if encoding not in ("identity", "gzip", "deflate"):
        raise HTTPException(415, "the Content-Encoding must be gzip or deflate, or absent")
    if int(request.headers.get("content-length", 0)) > limit:
        raise _too_large(limit)
    sent = bytearray()
    try:
        async with asyncio.timeout(_SECONDS_TO_SEND):
            async for chunk in request.stream():
                sent += chunk
                if len(sent) > limit:
                    raise _too_large(limit)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, f"the whole body did not arrive within {_SECONDS_TO_SEND} seconds") from None
    return Body(media_type, bytes(sent), encoding, limit)


def _too_large(limit: int) -> HTTPException:
    return HTTPException(413, f"the body is over the limit of {limit // 2**20} MiB, which --max-body-mb sets")
