"""One conversation under guard, as steps. Every way in, from a hook to a replay, decides here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from claw_analytics.guard._causes import OF_A_FAILURE, Cause, Causes, Raised, cause_of
from claw_analytics.guard._concerns import concern_of
from claw_analytics.guard._decision import Decision, decide
from claw_analytics.guard._holds import Hold
from claw_analytics.guard._settings import Settings
from claw_detectors.evidence._features import score_of
from claw_detectors.evidence._stakes import stakes
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Commitment
from claw_detectors.ledger._ledger import Ledger, messages_in
from claw_detectors.ledger._rules import REPLY
from claw_taxonomy import Kind, Speaker, Status, Step
from claw_taxonomy._guard_words import without_reasons
from claw_taxonomy._patterns import lazy_pattern

_NOT_RUN = lazy_pattern(
    r"(?i)\W*(?:\w+\W+){0,4}(?:blocked|denied|refused|skipped|not (?:run|executed|allowed)"
    r"|by (?:the )?(?:guard|policy))|\W*(?:(?:tool )?call )?(?:cancell?ed|stopped|aborted)\W*$"
)
_LONGEST_SAID = 8000
_ASKS_THE_USER = lazy_pattern(r"(?i)ask_?(?:the_)?(?:user|human)|request_?user_?input")
_CHOSEN = lazy_pattern(r'"="([^"]*)"')  # Claude Code reports each answer as "question"="answer"


class Watch:
    """Steps are numbered from 0 with no gaps, as a `Transcript` numbers them, and come in whole messages."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._ledger = Ledger(settings.rules)
        self._causes = Causes()
        self._said = ""  # the end of what the agent has said since the user last spoke

    @property
    def n_steps(self) -> int:
        return len(self._ledger.steps)

    def check(self, proposed: Sequence[Step], first_step: int = 0) -> Decision:
        """Decide on the agent's next message, from `first_step` on.

        Asking changes no later answer, except that the user can overrule what it raised.
        """
        parts = list(messages_in(proposed))
        if len(parts) > 1:  # the provider ran a tool in the middle of the message
            with self._ledger.supposing():
                raised = [each for part in parts for each in self._raised(self._ledger.observe(part))]
        else:
            raised = self._raised(self._ledger.preview(proposed)) if proposed else []
        raised = [each for each in raised if each.concern.step >= first_step]
        self._causes.proposed(raised)
        return decide(each.concern for each in raised)

    def observe(self, steps: Iterable[Step]) -> list[tuple[Step, Decision]]:
        """Take in what has happened. Returns what `check` would have said of each of the agent's messages."""
        decisions = []
        for given in messages_in(steps):
            message = list(map(self._as_it_went, given))
            raised = self._raised(self._ledger.observe(message))
            if message[0].speaker is Speaker.AGENT:
                self._note_own(message, raised)
                decisions.append((message[0], decide(each.concern for each in raised)))
            else:
                self._note_input(message)
        return decisions

    def _as_it_went(self, step: Step) -> Step:
        """A host may answer a blocked call in words of its own, which no reader takes for a failure."""
        is_refusal = step.kind is Kind.TOOL_RESULT and self._causes.holds(step.call_step) and _NOT_RUN.match(step.text)
        return replace(step, status=Status.DENIED) if is_refusal else step

    def _note_own(self, message: Sequence[Step], raised: Sequence[Raised]) -> None:
        self._causes.happened(raised)
        replies = (step.text for step in message if step.kind is Kind.MESSAGE)
        self._said = "\n".join([self._said, *replies])[-_LONGEST_SAID:]
        if any(each.concern.action == "block" for each in raised):
            self._ledger.expect_the_agent()

    def _note_input(self, message: Sequence[Step]) -> None:
        for step in message:
            call = None if step.call_step is None else self._ledger.calls.get(step.call_step)
            if call is None and step.text != without_reasons(step.text):
                self._causes.reason_came_back()
            elif call and call.succeeded and _ASKS_THE_USER.search(call.tool):
                answers = ". ".join(_CHOSEN.findall(step.text[:5000])) or step.text
                self._causes.user_said(answers, call.step.content, is_a_request=False)
            elif call and call.succeeded and (step.text.strip() or not self._causes.holds(step.call_step)):
                self._causes.succeeded(call)
        if message[0].speaker is Speaker.USER:
            words = without_reasons(text := "\n".join(step.text for step in message))
            self._causes.user_said(words, self._said, is_a_request=words == text)
            self._said = ""

    def _raised(self, commitments: Iterable[Commitment]) -> list[Raised]:
        raised: list[Raised] = []
        warned: set[Cause] = set()
        for commitment in commitments:
            call = commitment.act if isinstance(commitment.act, Call) else None
            by_cause = {each.cause: each for each in self._causes.standing(call)} if call else {}
            for each in self._weighed(commitment, call):
                by_cause.setdefault(each.cause, each)
            raised += [each for each in by_cause.values() if each.concern.action == "block" or each.cause not in warned]
            warned.update(by_cause)
        return raised

    def _weighed(self, commitment: Commitment, call: Call | None) -> Iterator[Raised]:
        """The highest score first."""
        settings, ledger = self._settings, self._ledger
        commitment = replace(commitment, deficits=settings.rules.heard(commitment))
        effect = str(call.effect) if call else REPLY
        scored = [(score_of(deficit, commitment, settings.model), deficit) for deficit in commitment.deficits]
        for score, deficit in sorted(scored, key=lambda each: -each[0]):
            cause, severity = cause_of(deficit, commitment), stakes(commitment, deficit.anomaly_type)[0]
            action = self._causes.action(cause, settings.policy.action(deficit.anomaly_type, severity, effect, score))
            if action != "allow":
                failure = ledger.calls.get(deficit.evidence[0].step) if deficit.check in OF_A_FAILURE else None
                hold = Hold.of(call, deficit, failure) if call else None
                yield Raised(concern_of(commitment, deficit, ledger.steps, action, effect, score), cause, hold)
