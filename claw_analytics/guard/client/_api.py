"""What an exchange needs to know of an API, and the words that both APIs share."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from claw_analytics.guard._conversation import Message
from claw_analytics.guard._decision import Decision, decide
from claw_analytics.guard.client._events import Json

Answer = list[Message]  # one chat message, or a response's items

# "Skipped due to" is read as a cancelled call, so that the ledger expects no repair of it.
_SKIPPED = "Skipped due to a block elsewhere in the same message. This call did not run; make it again if you need it."
_UNSENT = "Your last message was not shown to the user. Answer again, without mentioning this note.\n"


class Api(Protocol):
    """One request. Its `payloads` are the events of a stream, or else the one body of the response."""

    names_events: bool
    link: str | None  # the history that the provider keeps, and that the request goes on from
    history: list[Message]

    def __init__(self, body: Json) -> None: ...

    def is_last(self, event: Json) -> bool:
        """Called on each event in turn. Whether the answers are now whole."""

    def answers(self, payloads: Sequence[Json], streamed: bool) -> list[Answer]: ...

    def links(self, payloads: Sequence[Json]) -> list[str]:
        """The names by which a later request can go on from this response."""

    def usage(self, payloads: Sequence[Json]) -> list[Json]:
        """The token counts in the payloads themselves, the final one last."""

    def call_ids(self, answer: Answer) -> list[str | None]:
        """Of the calls that the agent is to run."""

    def feedback(self, answer: Answer, decision: Decision) -> list[Message]: ...

    def asked_again(self, exchanges: Sequence[tuple[Answer, list[Message]]]) -> Json | None:
        """The request with blocked answers and their feedback added, if the API can take them."""

    def replaced(self, payloads: list[Json], streamed: bool, notices: Sequence[str | None]) -> list[Json]:
        """The payloads with each answer that has a notice replaced by it."""


def result_for(call_id: str | None, decision: Decision) -> str:
    own = decision.for_call(call_id)
    return own.reason if own.action == "block" else _SKIPPED


def reply_feedback(decision: Decision) -> list[Message]:
    own = decide(each for each in decision.concerns if each.tool is None)
    return [{"role": "user", "content": _UNSENT + own.reason}] if own.action == "block" else []


def notice_for(decision: Decision) -> str:
    """What the user reads in place of an answer that stayed blocked."""
    if any(each.tool and each.action == "block" for each in decision.concerns):
        opening = 'I stopped before my next step, which has not run. Tell me what to change, or say "go ahead".'
    else:
        opening = "My answer was held back because I could not support it. Ask me to check and try again."
    return f"{opening}\n{decision.reason}"


def in_format(notice: str, kind: Any) -> tuple[bool, str]:
    """Whether to send the notice as a refusal, and its text. A caller that asked for JSON will parse the content."""
    return kind == "json_schema", json.dumps({"error": notice}) if kind == "json_object" else notice


def add_counts(total: Json, more: Json) -> None:
    for name, amount in more.items():
        if isinstance(amount, dict):
            total[name] = total[name] if isinstance(total.get(name), dict) else {}
            add_counts(total[name], amount)
        elif type(amount) in (int, float):
            total[name] = amount + (total[name] if type(total.get(name)) in (int, float) else 0)


def objects(value: Any) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def without(fields: Json, names: Iterable[str] = ()) -> Json:
    """Servers send nulls that they do not accept."""
    return {name: value for name, value in fields.items() if value is not None and name not in names}
