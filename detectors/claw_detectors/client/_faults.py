"""Why a request got no answer. A fault that no later request could escape is an InputError, and ends the job."""

import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz

from claw_taxonomy import InputError


class NoAnswer(Exception):
    """This request failed, and others may not. The message is masked and fit to show."""


class RequestFault(NoAnswer):
    """The server will not take this request, however often it is sent."""


class TooLong(RequestFault):
    pass


class Filtered(RequestFault):
    pass


class BudgetSpent(NoAnswer):
    pass


class Outage(NoAnswer):
    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RateLimited(Outage):
    pass


class TimedOut(Outage):
    pass


class Unreachable(Outage):
    """Nothing that speaks the API was found at the address."""


# Servers agree on little but the status, so the rest goes by their wording.
_TOO_LONG = re.compile(
    r"context[ _-]?(length|size|window|limit)|max(imum)?[ _]model[ _]len|(prompt|input|string)( is)? too long"
    r"|input token count|tokens.{0,40} must be <=",
    re.IGNORECASE,
)
_FILTERED = re.compile(r"content[ _-]?(filter|policy|management)|moderation|flagged|invalid_prompt", re.IGNORECASE)
_NO_QUOTA = re.compile(r"insufficient[ _](quota|credit|balance|funds)|credit balance|billing_", re.IGNORECASE)
_WRONG_KEY = re.compile(r"(invalid|incorrect)[ _]api[ _]key|api[ _]key (is )?(not valid|invalid)", re.IGNORECASE)
_NO_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such) model|not a valid model|server is pinned"
    r"|model\b.{0,120}(not found|not exist)",
    re.IGNORECASE,
)


def fault_of(status: int, said: str, headers: Mapping[str, str], where: str, model: str) -> NoAnswer | InputError:
    """`said` is the server's own account, already masked."""
    account = f"HTTP {status}: {said}" if said else f"HTTP {status}"
    if status == 402 or _NO_QUOTA.search(said):
        return InputError(f"the account at {where} has no quota left ({account})")
    if status in (401, 407) or _WRONG_KEY.search(said):
        return InputError(f"{where} did not accept the key; set OPENAI_API_KEY to one that it knows ({account})")
    if status == 413 or "request too large" in said.lower() or (status in (400, 422, 500) and _TOO_LONG.search(said)):
        return TooLong(account)
    if 400 <= status < 500 and _FILTERED.search(said):
        return Filtered(account)
    if status < 500 and status != 429 and _NO_MODEL.search(said):
        return InputError(f"{where} does not serve the model {model!r} ({account})")
    if status in (404, 405, 410, 501) or 300 <= status < 400:
        hint = "redirects are not followed" if status < 400 else "most addresses end in /v1"
        return InputError(f"{where} has no such API, or no model {model!r}; {hint} ({account})")
    if status == 429:
        return RateLimited(account, _retry_after(headers))
    if status >= 500 or status in (408, 409, 425):
        return Outage(account, _retry_after(headers))
    return RequestFault(account)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", value := headers.get(name, "").strip()):
            return float(value) * unit
    try:
        # By the server's own clock, which may differ from ours.
        then, now = parsedate_tz(headers.get("retry-after", "")), parsedate_tz(headers.get("date", ""))
        return max(0.0, mktime_tz(then) - (mktime_tz(now) if now else time.time())) if then else None
    except (ValueError, OverflowError):
        return None
