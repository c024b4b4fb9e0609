"""One request of the agent's, with those that the guard adds to get a better answer. It does no I/O."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from claw_analytics.guard._conversation import Conversation, Message
from claw_analytics.guard._decision import Decision, decide
from claw_analytics.guard._settings import Settings
from claw_analytics.guard.client._api import Answer, Api, add_counts, notice_for
from claw_analytics.guard.client._events import Events, Json, encode, json_objects
from claw_analytics.guard.client._histories import GAP, Histories, Turn
from claw_taxonomy import InputError, Speaker, Step

log = logging.getLogger("claw_analytics.guard")

_MOST_REPEATS = 3
_CHOICES = {"tools": "tool_choice", "functions": "function_call"}


@dataclass(frozen=True, slots=True)
class Shared:
    """What a guarded client and its copies have in common."""

    settings: Settings
    on_decision: Callable[[Decision], object] | None
    histories: Histories = field(default_factory=Histories)
    _said: set[str] = field(default_factory=set)

    def say_once(self, warning: str) -> None:
        if warning not in self._said:
            self._said.add(warning)
            log.warning(warning)


class Exchange:
    def __init__(self, shared: Shared, api: type[Api], body: Json) -> None:
        self._shared, self._body, self._api = shared, body, api(body)
        self._turn: Turn | None = None
        self._hidden: list[tuple[Answer, list[Message]]] = []
        self._spent: Json = {}
        self._unreported: list[Decision] = []
        self._payloads: list[Json] = []
        self.expect("")

    def expect(self, content_type: str) -> None:
        """Begin on a response. Of the one before it, only the cost is kept."""
        for counts in self._api.usage(self._payloads)[-1:]:
            add_counts(self._spent, counts)
        self._streamed = bool(self._body.get("stream")) or "event-stream" in content_type
        self._events, self._payloads = Events(), []
        self._chunks: list[bytes] = []
        self._answers: list[Answer] = []
        self._decisions: list[Decision] = []

    def feed(self, chunk: bytes) -> bool:
        """Returns whether the answers are now whole."""
        if not self._payloads:  # a server may answer with one body, though it was asked for a stream
            self._chunks.append(chunk)
        if not self._streamed:
            return False
        events = self._events.feed(chunk)
        self._payloads += events
        return any(list(map(self._api.is_last, events)))

    def judge(self) -> Json | None:
        """Decide on what was fed. Returns the request to make next, if all of it is blocked and one may be made."""
        self._payloads += self._events.flush()
        if not self._payloads:
            self._streamed, self._payloads = False, json_objects(b"".join(self._chunks))
        self._answers = self._api.answers(self._payloads, self._streamed)
        if not self._answers:
            return None
        ledger = self._caught_up()
        self._decisions = [self._decided(ledger, answer) for answer in self._answers]
        self._unreported += self._decisions
        if not self._is_blocked:
            return None
        answer, decision = self._answers[0], self._decisions[0]
        self._hidden.append((answer, self._api.feedback(answer, decision)))
        self._begun().whole += [*answer, *self._hidden[-1][1]]
        again = self._api.asked_again(self._hidden) if len(self._hidden) <= _MOST_REPEATS else None
        if again and len(self._hidden) == _MOST_REPEATS:  # the last chance goes to telling the user
            again |= {choice: "none" for offer, choice in _CHOICES.items() if again.get(offer)}
        return again

    def report(self) -> None:
        decisions, self._unreported = self._unreported, []
        for decision in decisions:
            try:
                if self._shared.on_decision:
                    self._shared.on_decision(decision)
                elif decision.action != "allow":
                    log.warning("%s", decision.reason)
            except Exception:
                log.exception("claw-guard: on_decision failed")

    def finish(self) -> bytes | None:
        """The body that the agent gets, or None for the one that came."""
        notices = [notice_for(each) if each.action == "block" else None for each in self._decisions]
        payloads = self._api.replaced(self._payloads, self._streamed, notices) if any(notices) else self._payloads
        for counts in self._api.usage(payloads):
            add_counts(counts, self._spent)
        if self._turn and self._decisions:
            turn = self._turn
            turn.answers = self._api.answers(payloads, self._streamed) if any(notices) else self._answers
            turn.links = self._api.links(payloads)
            turn.has_concerns = bool(self._hidden) or any(each.concerns for each in self._decisions)
            turn.owed = self._hidden[-1][1] if self._is_blocked else []
            if turn.has_concerns and len(self._decisions) > 1:
                turn.ledger = None  # a go-ahead would clear what it had checked of choices that were not taken
            self._shared.histories.remember(turn)
        if not payloads or not (any(notices) or self._spent):
            return None
        return encode(payloads, named=self._api.names_events) if self._streamed else json.dumps(payloads[0]).encode()

    @property
    def _is_blocked(self) -> bool:
        return bool(self._decisions) and all(each.action == "block" for each in self._decisions)

    def _begun(self) -> Turn:
        self._turn = self._turn or self._shared.histories.begin(self._api.history, self._api.link)
        return self._turn

    def _caught_up(self) -> Conversation:
        turn = self._begun()
        if turn.ledger is None:
            turn.ledger, turn.n_observed = Conversation(self._shared.settings), 0
        turn.ledger.declare_tools(self._body.get("tools") or self._body.get("functions"))
        for message in turn.whole[turn.n_observed :]:
            try:
                turn.ledger.observe([GAP if _steps(turn.ledger, message) is None else message])
            except Exception:  # else one message would leave the rest of its conversation unguarded
                log.exception("claw-guard failed on an earlier message, and went on")
        turn.n_observed = len(turn.whole)
        return turn.ledger

    def _decided(self, ledger: Conversation, answer: Answer) -> Decision:
        decision = ledger.check([item for item in answer if _is_agents(_steps(ledger, item))])
        to_run = self._api.call_ids(answer)
        # The provider has already run its own tools. To ask again would run them twice.
        return decide(
            replace(each, action="warn") if each.tool and each.call_id not in to_run else each
            for each in decision.concerns
        )


def _steps(ledger: Conversation, message: Message) -> list[Step] | None:
    """None for a kind of item that is newer than this library."""
    try:
        return ledger.draft([message])
    except InputError:
        return None


def _is_agents(steps: list[Step] | None) -> bool:
    return steps is not None and any(step.speaker is Speaker.AGENT for step in steps)
