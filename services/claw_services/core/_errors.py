"""How a service says no. The message goes to the agent, so it names the cause and, where it can, the way out."""

from collections.abc import Iterable
from difflib import get_close_matches

from pydantic import ValidationError

_FAULTS_NAMED = 6
_LONGEST_ECHO = 80


class Refused(Exception):
    """The call breaks a rule of the service. Whatever it had changed is undone."""

    status = 409


class Invalid(Refused):
    """The arguments could be right in no state of the world."""

    status = 422


class NotFound(Refused):
    status = 404


class Forbidden(Refused):
    """The owner lacks the right."""

    status = 403


def quoted(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= _LONGEST_ECHO else text[:_LONGEST_ECHO] + "…")


def suggestion(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name[:_LONGEST_ECHO], list(known), n=3)
    return f"; did you mean {' or '.join(close)}?" if close else ""


def described(error: ValidationError, under: str = "") -> str:
    """Each fault with the field that it is in."""
    faults = []
    for each in error.errors(include_url=False)[:_FAULTS_NAMED]:
        field = ".".join(str(part)[:_LONGEST_ECHO] for part in (under, *each["loc"]) if part != "")
        message = "there is no such field" if each["type"] == "extra_forbidden" else each["msg"]
        faults.append(": ".join(filter(None, [field, message.removeprefix("Value error, ")])))
    return "; ".join(dict.fromkeys(faults))
