"""What the guard has spoken of, so that it says a thing once and lets the user overrule it.

A warning is given once for a cause. A block on a write stands until the cause is resolved, since a block that a retry
gets past stops nothing. A reply is blocked once and then only warned of, since an agent must be able to finish.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from claw_analytics.guard._decision import ACTIONS, Action, Concern
from claw_analytics.guard._holds import SHORTEST_DISTINCT, Hold
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Commitment, Deficit

OF_A_FAILURE = ("write_after_failure", "claim_after_failure", "unreported_failure")
_MOST_OPEN = 50
_MOST_REPLY_BLOCKS = 2  # causes, for one request


class Cause(NamedTuple):
    kind: str  # "value", "write", "reply" or "aside"
    subject: str


def cause_of(deficit: Deficit, commitment: Commitment) -> Cause:
    """One guess is one cause in whichever call it turns up. So is one failure, and one claim however it is worded."""
    if argument := deficit.argument:
        name = argument.name if len(argument.value) < SHORTEST_DISTINCT else ""
        return Cause("value", f"{name} {argument.value.lower()}")
    act = commitment.act
    # Hooks cannot hold back the text beside a call, so that must not use up what is said of the final reply.
    kind = "write" if isinstance(act, Call) else "reply" if act.final else "aside"
    if deficit.check in OF_A_FAILURE and deficit.score is None:
        return Cause(kind, f"step {deficit.evidence[0].step}")
    if kind != "write":
        return Cause(kind, deficit.check)
    # A user's check may say the same of two different mistakes.
    return Cause(kind, deficit.explanation + ("" if deficit.score is None else commitment.step.content))


@dataclass(frozen=True, slots=True)
class Raised:
    concern: Concern
    cause: Cause
    hold: Hold | None  # for a write


class Causes:
    def __init__(self) -> None:
        self._said: dict[Cause, Action] = {}
        self._blocked_replies: set[Cause] = set()
        self._held: dict[Cause, Raised] = {}  # blocked writes that have not run
        self._pending: dict[Cause, Raised] = {}  # spoken of in a message that has not been observed

    def action(self, cause: Cause, wanted: Action) -> Action:
        """What is left to do about a cause, where the policy wants `wanted`."""
        if cause in self._held:
            return "block"
        has_had_its_say = cause in self._blocked_replies or len(self._blocked_replies) >= _MOST_REPLY_BLOCKS
        if wanted == "block" and cause.kind in ("reply", "aside") and has_had_its_say:
            wanted = "warn"
        return wanted if ACTIONS.index(wanted) > ACTIONS.index(self._said.get(cause, "allow")) else "allow"

    def standing(self, call: Call) -> Iterator[Raised]:
        """The earlier blocks that this call runs into."""
        step = call.step
        for each in self._held.values():
            if each.hold and each.hold.covers(call):
                concern = replace(each.concern, step=step.step, call_id=step.call_id, tool=step.tool)
                yield Raised(concern, each.cause, replace(each.hold, call=call, n_turns=0))

    def holds(self, call_step: int | None) -> bool:
        return any(each.hold and each.hold.call.step.step == call_step for each in self._held.values())

    def proposed(self, raised: Iterable[Raised]) -> None:
        self._pending.update((each.cause, each) for each in raised)
        _trim(self._pending)

    def happened(self, raised: Iterable[Raised]) -> None:
        """The message that drew these is now part of the conversation."""
        for each in raised:
            self._pending.pop(each.cause, None)
            if each.concern.action == "warn":
                self._said[each.cause] = "warn"
            elif each.hold is None:
                self._blocked_replies.add(each.cause)
            else:
                self._held[each.cause] = each
        _trim(self._held)

    def reason_came_back(self) -> None:
        """The agent has been told, though the reply that was blocked may never be observed."""
        self.happened([each for each in self._pending.values() if each.hold is None])

    def succeeded(self, call: Call) -> None:
        for cause, each in [*self._held.items(), *self._pending.items()]:
            if each.hold and each.hold.call.step.step == call.step.step and self._held.get(cause) is each:
                self._clear(cause)  # someone let it run
            elif each.hold:
                each.hold.learn_from(call)

    def user_said(self, words: str, reply: str, *, is_a_request: bool = True) -> None:
        """A guess stays the same guess in later requests. Any other cause is spoken of anew."""
        if is_a_request:
            self._said = {cause: action for cause, action in self._said.items() if cause.kind == "value"}
            self._blocked_replies.clear()
        for cause, each in {**self._pending, **self._held}.items():
            hold = each.hold
            if hold and hold.is_overruled(words, reply):
                self._clear(cause)
            elif hold and hold.is_refused and hold.stands and each.concern.action == "block":
                self._held[cause] = each
            elif hold is None or hold.has_lapsed or not (hold.stands or hold.guess):
                self._held.pop(cause, None)
                self._pending.pop(cause, None)

    def _clear(self, cause: Cause) -> None:
        self._held.pop(cause, None)
        self._pending.pop(cause, None)
        self._said[cause] = "block"


def _trim(causes: dict[Cause, Raised]) -> None:
    while len(causes) > _MOST_OPEN:
        del causes[next(iter(causes))]
