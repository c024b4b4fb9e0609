"""Serves the review page on loopback."""

import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from claw_analytics.guard.service._server import listening, serve_on
from claw_analytics.review._access import Access
from claw_analytics.review._app import build_app
from claw_analytics.review._desk import Desk


def serve_reviews(
    folder: Path, *, port: int, reviewer: str | None, precision: float | None, on_listening: Callable[[str], None]
) -> None:
    """Returns when the process is interrupted."""
    access = Access()
    app = build_app(Desk(folder, reviewer, precision), access)
    with listening(socket.AF_INET, ("127.0.0.1", port)) as listener, suppress(KeyboardInterrupt):
        # After `#`, the token is in no request line and no Referer.
        serve_on(listener, app, lambda url: on_listening(f"{url}/#token={access.token}"))
