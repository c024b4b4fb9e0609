"""What the guard has spoken of, so that it says a thing once and lets the user overrule it.

A warning is given once for a cause. A block on a write stands until the cause is resolved, since a block that a retry
gets past stops nothing. A reply is blocked once and then only warned of, since an agent must be able to finish.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from claw_analytics.guard._decision import ACTIONS, Action, Concern
from claw_detectors.ledger import _text, _wording
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Commitment, Deficit
from claw_taxonomy import Kind, Step

_OF_A_FAILURE = ("write_after_failure", "claim_after_failure", "unreported_failure")
_SHORTEST_DISTINCT = 4
_NOT_RUN = re.compile(r"(?i)\W*(?:\w+\W+){0,3}(?:blocked|denied|refused|not (?:run|executed))\b")
_MOST_PENDING = 200


class Cause(NamedTuple):
    kind: str  # "value", "write", "reply" or "aside"
    subject: str


def cause_of(deficit: Deficit, commitment: Commitment) -> Cause:
    """One guess is one cause in whichever call it turns up, and so is one failure."""
    if argument := deficit.argument:
        name = argument.name if len(argument.value) < _SHORTEST_DISTINCT else ""
        return Cause("value", f"{name} {argument.value.lower()}")
    act = commitment.act
    # Hooks cannot hold back the text beside a call, so that must not use up what is said of the final reply.
    kind = "write" if isinstance(act, Call) else "reply" if act.final else "aside"
    if deficit.score is not None:  # a user's check may say the same of two different mistakes
        return Cause(kind, f"{deficit.explanation} {commitment.step.content}")
    return Cause(kind, f"step {deficit.evidence[0].step}" if deficit.check in _OF_A_FAILURE else deficit.explanation)


@dataclass(frozen=True, slots=True)
class Raised:
    concern: Concern
    cause: Cause
    call: Call | None


def _signature(call: Call) -> str:
    """A shell tool's other fields, such as a description, change from one try to the next."""
    return repr((call.tool, [each.text for each in call.commands] if call.is_shell else sorted(call.fields.items())))


class Causes:
    def __init__(self) -> None:
        self._said: dict[Cause, Action] = {}
        self._blocked_replies: set[Cause] = set()
        self._held: dict[Cause, Raised] = {}  # blocked writes that have not run
        self._standing: dict[str, list[Raised]] = {}  # the same, by call, while the agent has learnt nothing new
        self._pending: dict[Cause, Raised] = {}  # spoken of, in a message that may not have been observed

    def action(self, cause: Cause, wanted: Action) -> Action:
        """What is left to do about a cause, where the policy wants `wanted`."""
        if cause in self._held:
            return "block"
        if wanted == "block" and cause in self._blocked_replies:
            wanted = "warn"
        return wanted if ACTIONS.index(wanted) > ACTIONS.index(self._said.get(cause, "allow")) else "allow"

    def standing(self, call: Call) -> list[Raised]:
        """The block that the same call drew before. Trying it made the ledger more lenient, and proved nothing."""
        before = self._standing.get(_signature(call), []) if self._standing else []
        step = call.step
        return [
            Raised(replace(each.concern, step=step.step, call_id=step.call_id), each.cause, call) for each in before
        ]

    def proposed(self, raised: Collection[Raised]) -> None:
        self._pending.update((each.cause, each) for each in raised)
        while len(self._pending) > _MOST_PENDING:
            del self._pending[next(iter(self._pending))]

    def happened(self, raised: Collection[Raised]) -> None:
        """The message that drew these is now part of the conversation."""
        self.proposed(raised)
        blocked: dict[str, list[Raised]] = {}
        for each in raised:
            if each.concern.action == "warn":
                self._said[each.cause] = "warn"
            elif each.call is None:
                self._blocked_replies.add(each.cause)
            else:
                self._held[each.cause] = each
                blocked.setdefault(_signature(each.call), []).append(each)
        self._standing.update(blocked)

    def reason_came_back(self) -> None:
        """The agent has been told, though the message that was blocked may never be observed."""
        self.happened([each for each in self._pending.values() if each.call is None])

    def answered(self, result: Step, call: Call | None) -> None:
        if result.kind is not Kind.TOOL_RESULT or call is None or not call.succeeded or _NOT_RUN.match(result.text):
            return
        self._standing.clear()
        for cause in [cause for cause, each in self._held.items() if each.call and each.call.step is call.step]:
            del self._held[cause]  # someone let it run
            self._said[cause] = "block"

    def user_said(self, text: str) -> None:
        """A guess stays the same guess in later requests. Any other cause lasts for one request."""
        lowered = text[:1000].lower().replace("’", "'").strip()
        goes_ahead = bool(_wording.GOES_AHEAD.search(lowered))
        refuses = bool(_wording.HOLDS_BACK.search(lowered) or (_wording.SAYS_NO.search(lowered) and not goes_ahead))
        is_in_doubt = refuses or (lowered.endswith(("?", "？")) and not _wording.GOES_AHEAD.match(lowered))
        open_causes = {**self._pending, **self._held}
        self._said = {cause: action for cause, action in self._said.items() if cause.kind == "value"}
        self._blocked_replies.clear()
        self._pending = {cause: each for cause, each in self._pending.items() if each.call and is_in_doubt}
        if is_in_doubt:
            return
        self._standing.clear()
        words = _text.stems(lowered)
        for cause, each in open_causes.items():
            asks_again = (
                cause.kind == "write" and each.call is not None and not _deed_words(each.call).isdisjoint(words)
            )
            if each.call and (goes_ahead or asks_again):
                self._held.pop(cause, None)
                self._said[cause] = "block"


def _deed_words(call: Call) -> set[str]:
    writes = (command for command in call.commands if command.effect != "read")
    named = [call.verb or "", *(word for command in writes for word in (command.program, *command.operands[:1]))]
    return _text.stems(" ".join([*named, "delete remove" if any(each.deletes for each in call.commands) else ""]))
