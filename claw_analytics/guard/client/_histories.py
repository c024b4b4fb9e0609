"""Which conversation a request belongs to, and what of it the request leaves out.

A request may lack the exchanges that the guard kept from the agent, messages that the agent has trimmed, and all that
the provider keeps. Each answered request is remembered with those, and the next one goes on from it.
"""

import json
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Lock

from claw_analytics.guard._conversation import Conversation, Message
from claw_analytics.guard.client import _likeness as like

GAP: Message = {"type": "item_reference"}  # read as: the model saw something here that the guard did not

_MOST_TURNS = 2_000
_MOST_LEDGERS = 128
_MOST_CHARACTERS = 256_000_000
_LONGEST_RECALLED = 20_000  # messages; a window that slides for ever must not grow for ever here
_MOST_COMPARED = 16


@dataclass(slots=True, eq=False)
class Turn:
    """One request. Once remembered it does not change, but for its ledger being taken."""

    sent: list[Message] | None  # the agent's history; None where the provider keeps it
    whole: list[Message]  # the conversation before the answer. It holds the very objects that `sent` does
    size: int
    ledger: Conversation | None = None
    n_observed: int = 0
    n_before_hidden: int = 0
    instructions: Message | None = None
    answers: list[list[Message]] = field(default_factory=list)  # as the agent got them
    marks: frozenset[like.Mark] = frozenset()
    has_concerns: bool = False
    owed: list[Message] = field(default_factory=list)  # what the provider's copy lacks, after the guard gave up
    links: Sequence[str] = ()
    key: object = field(default_factory=object)
    parent: object = None


class Histories:
    def __init__(self) -> None:
        self._lock = Lock()
        self._turns: OrderedDict[object, Turn] = OrderedDict()  # the first to be forgotten first
        self._linked: dict[str, Turn] = {}
        self._with_ledger: OrderedDict[object, Turn] = OrderedDict()
        self._size = 0

    def owed(self, link: str | None) -> list[Message]:
        turn = self._linked.get(link or "")
        return turn.owed if turn else []

    def opened(self, link: str, items: list[Message]) -> None:
        """The provider has begun to keep a conversation."""
        self.remember(Turn(None, items, _size(items), links=[link]))

    def added(self, link: str, items: list[Message]) -> None:
        owed, turn = self.owed(link), self._linked_to(items, link)
        turn.links, turn.owed = [link], owed
        self.remember(turn)

    def begin(self, history: list[Message], link: str | None) -> Turn:
        """The turn is the caller's alone until it is remembered."""
        turn = self._linked_to(history, link) if link else self._found(history)
        if len(turn.whole) > max(_LONGEST_RECALLED, 2 * len(history)):
            turn = _fresh([GAP, *(history if turn.sent else turn.whole[-_LONGEST_RECALLED // 2 :])], turn.sent)
        turn.n_before_hidden = len(turn.whole)
        turn.instructions = history[0] if history and like.is_system(history[0]) else None
        return turn

    def remember(self, turn: Turn) -> None:
        turn.marks = like.marks(message for answer in turn.answers for message in answer)
        with self._lock:
            parent = self._turns.get(turn.parent)
            if parent and parent.parent in self._turns:  # only a branch needs it now, so it goes before idle ones
                self._turns.move_to_end(parent.parent, last=False)
            self._turns[turn.key] = self._with_ledger[turn.key] = turn
            self._linked.update(dict.fromkeys(turn.links, turn))
            self._size += turn.size
            while len(self._with_ledger) > _MOST_LEDGERS:
                self._with_ledger.popitem(last=False)[1].ledger = None
            while len(self._turns) > _MOST_TURNS or (self._size > _MOST_CHARACTERS and len(self._turns) > 1):
                _, old = self._turns.popitem(last=False)
                self._size -= old.size
                self._with_ledger.pop(old.key, None)
                for link in (link for link in old.links if self._linked.get(link) is old):
                    del self._linked[link]

    def _linked_to(self, history: list[Message], link: str) -> Turn:
        before = self._linked.get(link)
        if before is None:
            return _fresh([GAP, *history], None)
        new = [message for message in history if message != before.instructions and message not in before.owed]
        return self._after(before, None, [*(before.answers[0] if before.answers else []), *new], is_answered=True)

    def _found(self, history: list[Message]) -> Turn:
        with self._lock:
            turns = [(turn, turn.sent) for turn in reversed(self._turns.values()) if turn.sent]
        cut = like.latest_answer(history)
        exact, is_answered = _longest_prefix(turns, history)
        n_exact = len(exact.sent) if exact and exact.sent else 0
        is_trimmed = False
        if cut is not None and n_exact < cut:
            echo = like.answer_at(history, cut)
            alike = [(turn, sent) for turn, sent in turns if len(sent) >= cut and like.is_echo(echo, turn.marks)]
            fitting = [each for each in alike[:_MOST_COMPARED] if _fits(history[:cut], each[1], like.has_call(echo))]
            # One conversation's evidence must never be lent to another, so a doubt is settled against all.
            if fitting and all(turn.whole == fitting[0][0].whole for turn, _ in fitting[1:]):
                return self._altered(*fitting[0], history, cut)
            opens_with_it = all(map(like.is_system, history[:cut]))
            origins = [each for each in alike if echo & each[0].marks] if opens_with_it else fitting
            is_trimmed = any(len(sent) > cut for _, sent in origins)
        if exact and exact.sent and not is_trimmed:
            new = history[n_exact:]
            return self._after(exact, [*exact.sent, *new], new, is_answered=is_answered)
        return _fresh([GAP, *history] if is_trimmed or _begins_midway(history) else list(history), history)

    def _altered(self, before: Turn, sent: list[Message], history: list[Message], cut: int) -> Turn:
        earlier, new = history[:cut], history[cut:]
        is_edited = len(sent) == cut and all(
            old == now or like.identity(old)[:2] == like.identity(now)[:2]
            for old, now in zip(sent, earlier, strict=True)
        )
        if is_edited:  # the ledger cannot unlearn, so it starts again
            edits = {id(old): now for old, now in zip(sent, earlier, strict=True)}
            whole = [edits.get(id(message), message) for message in before.whole]
            return Turn(history, [*whole, *new], before.size + _size(new), parent=before.key)
        known = {like.identity(message): message for message in sent}
        # A summary, or a new system prompt. Either can support a value, and neither is the user's say-so.
        added = [message for message in earlier if like.identity(message) not in known]
        notes = [{"role": "system", "content": like.text_of(message)} for message in added]
        kept = [old if (old := known.get(like.identity(message))) == message else message for message in earlier]
        return self._after(before, [*kept, *new], [*notes, *new], is_answered=True)

    def _after(self, before: Turn, sent: list[Message] | None, new: list[Message], *, is_answered: bool) -> Turn:
        """Unless the request holds the answer that was given, what the guard hid or said of it is not its past."""
        past = before.whole if is_answered else before.whole[: before.n_before_hidden]
        turn = Turn(sent, [*past, *new], before.size + _size(new), parent=before.key)
        if is_answered or not before.has_concerns:
            with self._lock:
                turn.ledger, before.ledger = before.ledger, None
                self._with_ledger.pop(before.key, None)
            turn.n_observed = before.n_observed if turn.ledger else 0
        return turn


def _longest_prefix(turns: Sequence[tuple[Turn, list[Message]]], history: list[Message]) -> tuple[Turn | None, bool]:
    """The latest request that the history goes on from, and whether it goes on with that request's answer."""
    likely = [(turn, sent) for turn, sent in turns if len(sent) <= len(history) and sent[-1] == history[len(sent) - 1]]
    echoes = {length: like.answer_at(history, length) for length in {len(sent) for _, sent in likely}}
    ranked = [(len(sent), like.is_echo(echoes[len(sent)], turn.marks), turn) for turn, sent in likely]
    for length, is_answered, turn in sorted(ranked, key=lambda each: each[:2], reverse=True):
        if turn.sent == history[:length]:
            return turn, is_answered
    return None, False


def _fits(earlier: list[Message], sent: list[Message], answer_has_call: bool) -> bool:
    """Whether `earlier` is what was `sent`, after trimming, one summary or edit, or a change of prompt or results."""
    known = set(map(like.identity, sent))
    spoken = [message for message in earlier if not like.is_system(message)]
    foreign = [message for message in spoken if like.identity(message) not in known]
    n_shared, n_reworded = len(spoken) - len(foreign), sum(not like.is_result(message) for message in foreign)
    return (n_shared > 0 or answer_has_call) if n_reworded == 0 else n_reworded == 1 and n_shared > 1


def _begins_midway(history: list[Message]) -> bool:
    """A greeting may open a conversation. A call cannot, and neither can the result of a call that is not there."""
    start = next((place for place, message in enumerate(history) if not like.is_system(message)), None)
    return start is not None and (like.is_result(history[start]) or like.has_call(like.answer_at(history, start)))


def _fresh(whole: list[Message], sent: list[Message] | None) -> Turn:
    return Turn(sent, whole, _size(whole))


def _size(messages: list[Message]) -> int:
    return len(json.dumps(messages))
