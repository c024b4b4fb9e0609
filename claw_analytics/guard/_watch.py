"""One conversation under guard, as steps. Every way in, from a hook to a replay, decides here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from claw_analytics.guard._advice import advice_for
from claw_analytics.guard._causes import Causes, Raised, cause_of
from claw_analytics.guard._decision import Action, Concern, Decision, decide
from claw_analytics.guard._settings import Settings
from claw_analytics.report._safe_text import one_line
from claw_detectors._masking import mask_known, mask_secrets, secrets_in
from claw_detectors.evidence._features import score_of
from claw_detectors.evidence._stakes import stakes
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Commitment, Deficit
from claw_detectors.ledger._ledger import Ledger, messages_in
from claw_detectors.ledger._rules import REPLY
from claw_taxonomy import Evidence, Kind, Speaker, Step
from claw_taxonomy._guard_words import is_only_a_reason

_LONGEST_EXPLANATION = 400
_SEARCHED_FOR_SECRETS = 400  # characters on each side of a quote


class Watch:
    """Steps are numbered from 0 with no gaps, as a `Transcript` numbers them, and come in whole messages."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._ledger = Ledger(settings.rules)
        self._causes = Causes()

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
        for message in messages_in(steps):
            raised = self._raised(self._ledger.observe(message))
            if message[0].speaker is Speaker.AGENT:
                self._causes.happened(raised)
                decisions.append((message[0], decide(each.concern for each in raised)))
            else:
                self._note_input(message)
        return decisions

    def _note_input(self, message: Sequence[Step]) -> None:
        if message[0].speaker is Speaker.USER:
            self._causes.user_said("\n".join(step.text for step in message))
        for step in message:
            if step.kind is Kind.TOOL_RESULT and step.call_step is not None:
                self._causes.answered(step, self._ledger.calls.get(step.call_step))
            elif is_only_a_reason(step.text):
                self._causes.reason_came_back()

    def _raised(self, commitments: Iterable[Commitment]) -> list[Raised]:
        raised: list[Raised] = []
        warned = set()
        for commitment in commitments:
            call = commitment.act if isinstance(commitment.act, Call) else None
            standing = self._causes.standing(call) if call else []
            for each in standing or self._weighed(commitment, call):
                if each.concern.action == "block" or each.cause not in warned:
                    warned.add(each.cause)
                    raised.append(each)
        return raised

    def _weighed(self, commitment: Commitment, call: Call | None) -> Iterator[Raised]:
        settings = self._settings
        commitment = replace(commitment, deficits=settings.rules.heard(commitment))
        effect = str(call.effect) if call else REPLY
        scored = [(score_of(deficit, commitment, settings.model), deficit) for deficit in commitment.deficits]
        seen = set()
        for score, deficit in sorted(scored, key=lambda each: -each[0]):
            cause, severity = cause_of(deficit, commitment), stakes(commitment, deficit.anomaly_type)[0]
            action = self._causes.action(cause, settings.policy.action(deficit.anomaly_type, severity, effect, score))
            if action != "allow" and cause not in seen:
                seen.add(cause)
                yield Raised(self._concern(commitment, deficit, action, effect, score), cause, call)

    def _concern(self, commitment: Commitment, deficit: Deficit, action: Action, effect: str, score: float) -> Concern:
        step, earlier = commitment.step, self._ledger.steps
        evidence = sorted({each for each in deficit.evidence if each.quote}, key=lambda each: (each.step, each.quote))
        around = (
            _around(each, earlier[each.step] if each.step < min(step.step, len(earlier)) else step) for each in evidence
        )
        secrets = {secret for text in around for secret in secrets_in(text)}
        return Concern(
            action=action,
            check=deficit.check,
            anomaly_type=deficit.anomaly_type,
            severity=stakes(commitment, deficit.anomaly_type)[0],
            effect=effect,
            score=score,
            step=step.step,
            tool=step.tool,
            call_id=step.call_id,
            explanation=one_line(mask_known(deficit.explanation, secrets), _LONGEST_EXPLANATION),
            advice=advice_for(deficit),
            evidence=tuple(Evidence(each.step, mask_secrets(mask_known(each.quote, secrets))) for each in evidence),
        )


def _around(evidence: Evidence, step: Step) -> str:
    start = max(0, step.content.find(evidence.quote))
    return step.content[max(0, start - _SEARCHED_FOR_SECRETS) : start + len(evidence.quote) + _SEARCHED_FOR_SECRETS]
