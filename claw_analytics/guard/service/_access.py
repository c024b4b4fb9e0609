"""Who may use the service."""

import hmac
import os
import re
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path

from fastapi import HTTPException, Request

from claw_taxonomy import InputError

TOKEN_VARIABLE = "CLAW_GUARD_TOKEN"
HEALTH_PATHS = ("/health", "/healthz")
_LONGEST_TOKEN = 4096
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:]+))(?::[0-9]*)?")


def read_token(token_file: Path | None) -> bytes | None:
    """Never from the command line, which other users of the machine can read."""
    if token_file is not None:
        with token_file.expanduser().open("rb") as file:
            token, origin = file.read(2 * _LONGEST_TOKEN).strip(), str(token_file)
    elif TOKEN_VARIABLE in os.environ:
        token, origin = os.fsencode(os.environ[TOKEN_VARIABLE]).strip(), TOKEN_VARIABLE
    else:
        return None
    if not re.fullmatch(rb"[!-~]+", token) or len(token) > _LONGEST_TOKEN:
        raise InputError(f"{origin} must hold a token: 1 to {_LONGEST_TOKEN} ASCII characters, with no spaces")
    return token


def is_loopback(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return False


@dataclass(frozen=True, slots=True)
class Access:
    host: str  # as the user named it
    token: bytes | None = field(repr=False)

    def admit(self, request: Request) -> None:
        # The service has no page of its own, so any origin is another's.
        if "origin" in request.headers:
            raise HTTPException(403, "requests from web pages are refused, and this one has an Origin header")
        if self.token is None:
            # A page can point its own domain at loopback, but its requests still name that domain.
            named = _HOST.fullmatch(request.headers.get("host", "").lower())
            host = (named[1] or named[2]) if named else ""
            if not (is_loopback(host) or host in ("localhost", self.host.lower())):
                raise HTTPException(403, "without a token, the Host header must be localhost or a loopback address")
        elif request.scope["path"] not in HEALTH_PATHS:
            scheme, _, given = request.headers.get("authorization", "").partition(" ")
            if not hmac.compare_digest(given.strip().encode("latin-1"), self.token) or scheme.lower() != "bearer":
                advice = "send the service's token as `Authorization: Bearer <token>`"
                raise HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})
