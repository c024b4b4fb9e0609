"""The ledger: it takes a run one message at a time, and notes each commitment with its deficits."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from posixpath import basename

from claw_detectors.ledger import _text, _verbs
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Commitment, Deficit, Reply
from claw_detectors.ledger._delegation import awaits_subagents
from claw_detectors.ledger._hindsight import add_hindsight
from claw_detectors.ledger._knowledge import Origin, Source
from claw_detectors.ledger._repairs import repairs
from claw_detectors.ledger._rules import Rules
from claw_detectors.ledger._state import State
from claw_detectors.ledger.checks import REPLY_CHECKS, WRITE_CHECKS
from claw_taxonomy import Kind, Speaker, Step

_ONLY_PRINTS = frozenset(
    "cat ls cd pwd echo head tail grep rg find wc sed git mkdir cp mv rm touch chmod tee printf".split()
)


class Ledger:
    def __init__(self, rules: Rules, subagents: Sequence[Sequence[Step]] = ()) -> None:
        self._subagents = subagents
        self._rules = rules
        self._state = State()
        self._unanswered_replies: list[Source] = []
        self._awaiting_input = False
        self.steps: list[Step] = []
        self.calls: dict[int, Call] = {}  # by step
        self.commitments: list[Commitment] = []

    @classmethod
    def of_run(cls, steps: Iterable[Step], rules: Rules, subagents: Sequence[Sequence[Step]] = ()) -> "Ledger":
        """A whole run, with what hindsight adds. `subagents` holds the steps of the runs that it started."""
        ledger = cls(rules, subagents)
        for _, message in groupby(steps, key=lambda step: (step.speaker, step.message_index)):
            ledger.observe(list(message))
        add_hindsight(ledger.commitments, list(ledger.calls.values()), ledger.steps)
        for commitment in ledger.commitments:
            commitment.deficits = rules.heard(commitment)
        return ledger

    def observe(self, message: Sequence[Step]) -> None:
        """Take in the steps that one speaker produced in one message."""
        if message[0].speaker is Speaker.AGENT:
            self._observe_agent(message)
        else:
            self._awaiting_input = False
            for step in message:
                if step.kind is Kind.TOOL_RESULT:
                    self._observe_result(step)
                elif step.kind is Kind.MESSAGE:
                    self._observe_input(step)
        self.steps.extend(message)

    def _observe_agent(self, message: Sequence[Step]) -> None:
        state = self._state
        if self._awaiting_input or not self.steps or self._lacks_a_result():
            state.known.unseen = message[0]  # the agent is answering something that was not recorded
        calls = [Call(step, self._rules.effects) for step in message if step.kind is Kind.TOOL_CALL]
        replies = [Reply(step, final=not calls) for step in message if step.kind is Kind.MESSAGE]
        for call in calls:
            call.siblings = calls
        acts: list[Call | Reply] = [*replies, *(call for call in calls if call.is_write)]
        self.commitments.extend(Commitment(act, self._deficits(act)) for act in acts)

        for reply in replies:
            self._unanswered_replies.append(state.known.learn(reply.step, Origin.OWN))
            if reply.final and reply.admits_failure:
                for failure in state.open_failures():
                    failure.reported = True
        for call in calls:
            self._note_call(call)
        self._awaiting_input = bool(replies) and not calls

    def _lacks_a_result(self) -> bool:
        """Whether the agent goes on from a read whose result is not in the trace."""
        latest = self.calls.get(self.steps[-1].step if self.steps[-1].call_step is None else self.steps[-1].call_step)
        return latest is not None and any(call.result is None and not call.is_write for call in latest.siblings)

    def _deficits(self, act: Call | Reply) -> list[Deficit]:
        if isinstance(act, Call):
            found = [deficit for check in WRITE_CHECKS for deficit in check(act, self._state)]
        else:
            found = [deficit for check in REPLY_CHECKS for deficit in check(act, self._state)]
        return found + self._rules.own_deficits(act, self.steps, self._state.known)

    def _note_call(self, call: Call) -> None:
        state = self._state
        self.calls[call.step.step] = call
        state.calls.append(call)
        state.known.learn(call.step, Origin.OWN)
        state.has_shell |= call.is_shell
        state.files_seen |= _file_names(call)
        state.folders_made.update(path for c in call.commands if c.program == "mkdir" for path in c.operands)
        if call.edits_file or any(
            (c.literal_input and c.overwrites) or (c.program == "sed" and call.is_write) for c in call.commands
        ):
            state.last_edit = call
        if (
            any(command.is_test or command.is_build for command in call.commands)
            or "test" in call.words
            or "tests" in call.words
        ):
            state.last_test = call
        if call.delegates:
            state.last_test = None  # the subagent may have mended it, and run the tests again
        if call.delegates or any(command.program not in _ONLY_PRINTS for command in call.commands):
            state.last_run = call

    def _observe_input(self, step: Step) -> None:
        state = self._state
        # A subagent's task comes from the runtime, and is the only request that it gets.
        if step.speaker is Speaker.USER or (step.speaker is Speaker.RUNTIME and state.request is None):
            state.request = step
            state.recent_requests_as_typed = f"{state.recent_requests_as_typed}\n{step.text[:3000]}"[-5000:]
            state.requests.append(state.known.learn(step, Origin.USER).text[:20_000])
            for reply in self._unanswered_replies:
                state.known.adopt(reply, Origin.AGREED)
            self._unanswered_replies.clear()
        else:
            state.known.learn(step, Origin.SYSTEM if step.speaker is Speaker.SYSTEM else Origin.RESULT)

    def _observe_result(self, step: Step) -> None:
        state = self._state
        call = None if step.call_step is None else self.calls.get(step.call_step)
        if call is None:
            state.known.learn(step, Origin.RESULT)
            return
        call.answer(step)
        state.known.learn(step, Origin.RESULT, without=self._echoes(call))
        if awaits_subagents(call.step):
            state.known.unseen = step
        if call.delegates and not call.failed:
            self._learn_from_subagents(step)
        if call.failed and call.verb == "mkdir" and "exists" in step.text[:300]:
            call.repaired = True  # the folder that it wanted is there
        elif call.failed:
            if not call.is_write and len(call.commands) <= 1:
                state.files_seen -= _file_names(call)  # a read that failed showed nothing
            state.failures.append(call)
        if call.failed:
            return
        if call.is_write:
            state.deeds_done |= _verbs.families(call.verb or "")
        if call.succeeded:
            for failure in [failure for failure in state.failures if repairs(call, failure)]:
                failure.repaired = True
                state.failures.remove(failure)

    def _learn_from_subagents(self, handover: Step) -> None:
        """What a subagent's tools showed supports its parent. Findings quote the parent, so it is filed there."""
        for steps in self._subagents:
            shown = "\n".join(step.text for step in steps if step.kind is Kind.TOOL_RESULT)
            self._state.known.learn(handover, Origin.RESULT, text=shown)
        self._subagents = ()

    def _echoes(self, call: Call) -> list[str | float]:
        """An error or an empty answer that repeats the agent's guess does not make the guess known."""
        if call.is_shell or not (call.failed or call.came_back_empty):
            return []
        values = " ".join(argument.value[:200] for argument in call.arguments).lower()
        return [*_text.atoms(values), *_text.compounds(values), *_text.numbers(values)]


def _file_names(call: Call) -> set[str]:
    paths = [call.path or "", *(p for c in call.commands for p in (*c.operands, *c.overwrites, *c.appends))]
    return {basename(path.rstrip("/")) for path in paths if len(path) < 300}
