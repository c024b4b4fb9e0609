"""A deficit, put in words that are safe to pass on and that an agent can act on."""

from collections.abc import Sequence

from claw_analytics.guard._advice import advice_for, before_the_fact
from claw_analytics.guard._decision import Action, Concern
from claw_analytics.report._safe_text import one_line
from claw_detectors._masking import mask_known, mask_secrets, secrets_in
from claw_detectors.evidence._stakes import stakes
from claw_detectors.ledger._arguments import Role
from claw_detectors.ledger._commitments import Commitment, Deficit
from claw_taxonomy import Evidence, Step

_LONGEST_EXPLANATION = 400
_SEARCHED_FOR_SECRETS = 400  # characters on each side of a quote


def concern_of(
    commitment: Commitment, deficit: Deficit, earlier: Sequence[Step], action: Action, effect: str, score: float
) -> Concern:
    step, argument = commitment.step, deficit.argument
    evidence = sorted({each for each in deficit.evidence if each.quote}, key=lambda each: (each.step, each.quote))
    cited = ((each, earlier[each.step] if each.step < min(step.step, len(earlier)) else step) for each in evidence)
    secrets = {secret for each, its_step in cited for secret in secrets_in(_around(each, its_step))}
    if argument and argument.role is Role.CREDENTIAL and argument.value and "user" not in argument.name.lower():
        secrets.add(argument.value)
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
        explanation=one_line(mask_known(before_the_fact(deficit), secrets), _LONGEST_EXPLANATION),
        advice=advice_for(deficit),
        evidence=tuple(Evidence(each.step, mask_secrets(mask_known(each.quote, secrets))) for each in evidence),
    )


def _around(evidence: Evidence, step: Step) -> str:
    start = max(0, step.content.find(evidence.quote))
    return step.content[max(0, start - _SEARCHED_FOR_SECRETS) : start + len(evidence.quote) + _SEARCHED_FOR_SECRETS]
