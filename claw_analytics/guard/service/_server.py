"""Starts the service. Whatever can be refused is refused before anything listens."""

import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from claw_analytics.guard._settings import Settings
from claw_analytics.guard.service._access import TOKEN_VARIABLE, Access, is_loopback, read_token
from claw_analytics.guard.service._app import build_app
from claw_analytics.guard.service._record import recording
from claw_taxonomy import InputError
from claw_taxonomy._patterns import compile_patterns

_MOST_CONNECTIONS = 900  # under the usual limit of 1,024 open files, so that the record can still be opened
_SECONDS_TO_FINISH = 10
_IDLE_SECONDS = 120  # longer than most clients keep a connection, so that it is they who close it


def run_server(
    settings: Settings,
    *,
    host: str,
    port: int,
    out: Path,
    token_file: Path | None,
    max_body: int,
    max_conversations: int,
    on_listening: Callable[[str], None],
) -> None:
    """Returns when the process is interrupted."""
    access = Access(host, read_token(token_file))
    family, address = _resolved(host, port)
    if access.token is None and not is_loopback(address[0]):
        raise InputError(
            f"{host} is not a loopback address, so it needs a bearer token: set {TOKEN_VARIABLE} or give --token-file"
        )
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    compile_patterns()
    with recording(out.expanduser()) as record, listening(family, address) as listener, suppress(KeyboardInterrupt):
        app = build_app(settings, record, access, max_body=max_body, max_conversations=max_conversations)
        serve_on(listener, app, on_listening)


def serve_on(
    listener: socket.socket, app: ASGIApp, on_listening: Callable[[str], None], lifespan: bool = False
) -> None:
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        lifespan="on" if lifespan else "off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        limit_concurrency=_MOST_CONNECTIONS,
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    on_listening(f"http://{_shown(listener.getsockname())}")
    uvicorn.Server(config).run([listener])


def _resolved(host: str, port: int) -> tuple[socket.AddressFamily, tuple[Any, ...]]:
    """Once, so that the address that is judged is the one that is bound. IPv4 if the name has both."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise InputError(f"--host {host!r} is not an address of this machine") from None
    family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    return family, address


def listening(family: socket.AddressFamily, address: tuple[Any, ...]) -> socket.socket:
    # asyncio turns off Nagle's delay, of 40 ms an answer, only on a socket that names its protocol.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
        listener.listen()
    except OSError as error:
        listener.close()
        raise InputError(f"cannot listen on {_shown(address)}: {error.strerror}; choose another --port") from None
    return listener


def _shown(address: tuple[Any, ...]) -> str:
    host, port = address[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
