"""Who may use the review page: whoever was given its address, from the page itself."""

import hmac
import secrets
from dataclasses import dataclass, field

from starlette.exceptions import HTTPException
from starlette.requests import Request

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_LOOPBACK_NAMES = ("127.0.0.1", "localhost")


@dataclass(frozen=True, slots=True)
class Access:
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24), repr=False)

    def admit(self, request: Request) -> None:
        # A page can point its own domain at loopback, but its requests still name that domain.
        host = request.headers.get("host", "").lower()
        if host.partition(":")[0] not in _LOOPBACK_NAMES:  # any port, since a tunnel may change it
            raise HTTPException(403, "the Host header must be 127.0.0.1 or localhost")
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            raise HTTPException(403, "requests from other pages are refused")
        given = request.headers.get("authorization", "").encode("latin-1")
        if request.scope["path"].startswith("/api/") and not hmac.compare_digest(
            given, f"Bearer {self.token}".encode()
        ):
            raise HTTPException(401, "open the whole address that `claw-analyze review` printed, with its token")
