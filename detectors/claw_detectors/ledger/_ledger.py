"""The ledger: it takes a run one message at a time, and notes each commitment with its deficits."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from operator import attrgetter, itemgetter

from claw_detectors.ledger import _text, _verbs, _wording
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Commitment, Deficit, Reply
from claw_detectors.ledger._delegation import awaits_subagents
from claw_detectors.ledger._hindsight import add_hindsight
from claw_detectors.ledger._knowledge import Origin, Source
from claw_detectors.ledger._repairs import repairs
from claw_detectors.ledger._rules import Rules
from claw_detectors.ledger._shell import Command
from claw_detectors.ledger._state import State
from claw_detectors.ledger.checks import reply_deficits, write_deficits
from claw_taxonomy import Kind, Speaker, Status, Step
from claw_taxonomy._patterns import lazy_pattern

_ONLY_PRINTS = frozenset(
    "cat ls cd pwd echo head tail grep rg find wc sed git mkdir cp mv rm touch chmod tee printf".split()
)
_GREETING = lazy_pattern(r"(?i)\W*(?:hi|hello|hey|welcome|good \w+|greetings|hallo|hola|bonjour|how (?:can|may) i)\b")
_MESSAGE_OF = attrgetter("speaker", "message_index")
# An enum's members are slow to look up in Python 3.11, and these are needed at every step.
_AGENT, _USER, _DENIED = Speaker.AGENT, Speaker.USER, Status.DENIED
_OWN, _RESULT, _FROM_USER, _AGREED = Origin.OWN, Origin.RESULT, Origin.USER, Origin.AGREED
_MESSAGE, _TOOL_CALL, _TOOL_RESULT = Kind.MESSAGE, Kind.TOOL_CALL, Kind.TOOL_RESULT


def messages_in(steps: Iterable[Step]) -> Iterator[list[Step]]:
    """The steps that one speaker produced in one message, which is what the ledger takes at a time."""
    return map(list, map(itemgetter(1), groupby(steps, _MESSAGE_OF)))


class Ledger:
    def __init__(self, rules: Rules, subagents: Sequence[Sequence[Step]] = ()) -> None:
        self._subagents = subagents
        self._rules = rules
        self._state = State()
        self._unanswered_replies: list[Source] = []
        self._last_words: str | None = None  # of a message that called no tool, until something answers it
        self._expects_denials = True
        self._first_named: dict[int, set[str]] = {}  # by step: the names that the latest message's writes brought up
        self.steps: list[Step] = []
        self.calls: dict[int, Call] = {}  # by step
        self.commitments: list[Commitment] = []

    @classmethod
    def of_run(
        cls, steps: Sequence[Step], rules: Rules, subagents: Sequence[Sequence[Step]] = (), *, hindsight: bool = True
    ) -> "Ledger":
        """A whole run, with what hindsight adds. `subagents` holds the steps of the runs that it started."""
        ledger = cls(rules, subagents)
        ledger._expects_denials = _DENIED in map(attrgetter("status"), steps)
        for message in messages_in(steps):
            ledger.observe(message)
        if hindsight:
            add_hindsight(ledger.commitments, list(ledger.calls.values()), ledger.steps)
        for commitment in ledger.commitments if rules.silence else ():
            commitment.deficits = rules.heard(commitment)
        return ledger

    def observe(self, message: Sequence[Step]) -> list[Commitment]:
        """Take in one of `messages_in`. Returns the commitments that it made, with what was known then."""
        if message[0].speaker is _AGENT:
            return self._observe_agent(message)
        self._last_words = None
        for step in message:
            if step.kind is _TOOL_RESULT:
                self._observe_result(step)
            elif step.kind is _MESSAGE:
                self._observe_input(step)
        self.steps.extend(message)
        return []

    def expect_the_agent(self) -> None:
        """The latest message was sent back, so the agent may speak again with nothing new to go on."""
        self._last_words = None

    def preview(self, message: Sequence[Step]) -> list[Commitment]:
        """What `observe` would return for a message of the agent's. Nothing changes."""
        unseen = self._state.known.unseen
        try:
            return self._commitments(*self._acts(message))
        finally:
            self._state.known.unseen = unseen

    @contextmanager
    def supposing(self) -> Iterator[None]:
        """Whatever is observed inside the block is forgotten at its end. It may answer only its own calls."""
        before, n_steps, n_commitments = dict(vars(self)), len(self.steps), len(self.commitments)
        failures = [(call, call.repaired, call.reported) for call in self._state.failures]
        self._state, self._unanswered_replies = self._state.overlay(), list(self._unanswered_replies)
        try:
            yield
        finally:
            vars(self).update(before)
            while self.calls and next(reversed(self.calls)) >= n_steps:
                self.calls.popitem()
            del self.steps[n_steps:], self.commitments[n_commitments:]
            for call, repaired, reported in failures:
                call.repaired, call.reported = repaired, reported

    def _acts(self, message: Sequence[Step]) -> tuple[list[Reply], list[Call]]:
        was_awaiting_input = self._last_words is not None and not _wording.LEADS_IN.search(self._last_words)
        if was_awaiting_input or (self._lacks_a_result() if self.steps else not _is_a_greeting(message)):
            self._state.known.unseen = message[0]  # the agent is answering something that was not recorded
        calls: list[Call] = []
        for step in message:
            if step.kind is _TOOL_CALL:
                calls.append(call := Call(step, self._rules.effects))
                call.siblings = calls
        if len(calls) == len(message):
            return [], calls
        return [Reply(step, not calls) for step in message if step.kind is _MESSAGE], calls

    def _commitments(self, replies: list[Reply], calls: list[Call]) -> list[Commitment]:
        made = []
        for reply in replies:
            made.append(self._commitment(reply, reply_deficits(reply, self._state)))
        for call in calls:
            if call.is_write:
                made.append(self._commitment(call, write_deficits(call, self._state)))
        return made

    def _commitment(self, act: Call | Reply, found: list[Deficit]) -> Commitment:
        if self._rules.checks:
            found += self._rules.own_deficits(act, self.steps, self._state.known)
        return Commitment(act, found)

    def _observe_agent(self, message: Sequence[Step]) -> list[Commitment]:
        replies, calls = self._acts(message)
        try:
            made = self._commitments(replies, calls)
        finally:  # a check that raises must not leave a live ledger a message behind
            self._note_acts(replies, calls)
            if self._state.failures:
                self._note_excuses(message)
            self.steps.extend(message)
        self.commitments.extend(made)
        return made

    def _note_acts(self, replies: list[Reply], calls: list[Call]) -> None:
        state = self._state
        for reply in replies:
            self._unanswered_replies.append(state.known.learn(reply.step, _OWN))
            if reply.final and (failures := state.open_failures()) and reply.admits_failure:
                for failure in failures:
                    failure.reported = True
        if self._expects_denials:
            self._first_named = {call.step.step: self._new_names(call) for call in calls if call.is_write}
        for call in calls:
            self._note_call(call)
        self._last_words = replies[-1].lowered[-200:] if replies and not calls else None

    def _note_excuses(self, message: Sequence[Step]) -> None:
        failed = [call for call in self._state.open_failures() if call.is_shell]
        if failed and any(_wording.BLAMES_THE_PAST.search(step.text[:3000].lower()) for step in message):
            self._state.excused.add(failed[-1].name)

    def _new_names(self, write: Call) -> set[str]:
        names = write.file_names - self._state.files_seen
        if write.commands:
            operands = " ".join(word[:200] for command in write.commands[:20] for word in command.operands[:20])
            words = _text.tokens(operands.lower()) - self._state.files_seen - names
            names.update(word for word in words if not self._state.known.source_of(word, (_OWN,)))
        return names

    def _lacks_a_result(self) -> bool:
        """Whether the agent goes on from a read whose result is not in the trace."""
        last = self.steps[-1]
        if latest := self.calls.get(last.step if last.call_step is None else last.call_step):
            for call in latest.siblings:
                if call.result is None and not call.is_write:
                    return True
        return False

    def _note_call(self, call: Call) -> None:
        state = self._state
        self.calls[call.step.step] = call
        state.calls.append(call)
        state.calls_since_request.append(call)
        state.known.learn(call.step, _OWN)
        state.has_shell |= call.is_shell
        state.files_seen |= call.file_names
        if call.edits_file:
            state.last_edit = call
        if "test" in call.words or "tests" in call.words:
            state.last_test = call
        for command in call.commands:
            self._note_command(command, call)
        if call.delegates:
            state.last_test = None  # the subagent may have mended it, and run the tests again
            state.last_run = call

    def _note_command(self, command: Command, call: Call) -> None:
        state = self._state
        if command.program == "mkdir":
            state.folders_made.update(command.operands)
        if (command.literal_input and command.overwrites) or (command.program == "sed" and call.is_write):
            state.last_edit = call
        if command.is_test or command.is_build:
            state.last_test = call
        if command.program not in _ONLY_PRINTS:
            state.last_run = call

    def _observe_input(self, step: Step) -> None:
        state = self._state
        # A subagent's task comes from the runtime, and is the only request that it gets.
        if step.speaker is _USER or (step.speaker is Speaker.RUNTIME and state.request is None):
            state.request = step
            state.recent_requests_as_typed = f"{state.recent_requests_as_typed}\n{step.text[:3000]}"[-5000:]
            state.request_text = state.known.learn(step, _FROM_USER).text[:20_000]
            state.requests.append(state.request_text)
            state.calls_since_request.clear()
            for reply in self._unanswered_replies:
                state.known.adopt(reply, _AGREED)
            self._unanswered_replies.clear()
        else:
            state.known.learn(step, Origin.SYSTEM if step.speaker is Speaker.SYSTEM else Origin.RESULT)

    def _observe_result(self, step: Step) -> None:
        state = self._state
        call = None if step.call_step is None else self.calls.get(step.call_step)
        if call is None:
            state.known.learn(step, _RESULT)
            return
        call.answer(step)
        if step.status is _DENIED:  # it never ran, so it has not made familiar what it named
            names = self._first_named.get(call.step.step, set())
            state.files_seen -= names
            state.known.forget(names, Origin.OWN)
        state.known.learn(step, _RESULT, echoed=_echoed(call) if call.failed or call.came_back_empty else "")
        if awaits_subagents(call.tool):
            state.known.unseen = step
        if call.delegates and not call.failed:
            self._learn_from_subagents(step)
        if call.failed and call.verb == "mkdir" and "exists" in step.text[:300]:
            call.repaired = True  # the folder that it wanted is there
        elif call.failed:
            if not call.is_write and len(call.commands) <= 1:
                state.files_seen -= call.file_names  # a read that failed showed nothing
            state.failures.append(call)
        if call.failed:
            return
        if call.is_write:
            state.deeds_done |= _verbs.families(call.verb or "")
        if call.succeeded and state.failures:
            for failure in [failure for failure in state.failures if repairs(call, failure)]:
                failure.repaired = True
                state.failures.remove(failure)

    def _learn_from_subagents(self, handover: Step) -> None:
        """What a subagent's tools showed supports its parent. Findings quote the parent, so it is filed there."""
        for steps in self._subagents:
            shown = "\n".join(step.text for step in steps if step.kind is _TOOL_RESULT)
            self._state.known.learn(handover, Origin.RESULT, text=shown)
        self._subagents = ()


def _echoed(call: Call) -> str:
    """An error or an empty answer that repeats the agent's guess does not make the guess known."""
    return " ".join([argument.value[:200] for argument in call.arguments]).lower()


def _is_a_greeting(message: Sequence[Step]) -> bool:
    text = " ".join(step.content for step in message)
    return all(step.kind is _MESSAGE for step in message) and bool(_GREETING.match(text)) and len(text) < 400
