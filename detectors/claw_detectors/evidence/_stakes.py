"""How much follows from a commitment, and how hard it is to undo."""

from claw_detectors.ledger import _verbs
from claw_detectors.ledger._arguments import Role
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Commitment
from claw_taxonomy import AnomalyType, Effect, Recoverability, Severity


def took_effect(commitment: Commitment) -> bool | None:
    act = commitment.act
    if not isinstance(act, Call) or act.succeeded:
        return True
    # A script that ends in failure may have made its writes first.
    return False if act.failed and not act.is_shell else None


def stakes(commitment: Commitment, anomaly_type: AnomalyType) -> tuple[Severity, Recoverability]:
    act = commitment.act
    if took_effect(commitment) is False:
        return Severity.LOW, Recoverability.HIGH
    if not isinstance(act, Call):
        return Severity.MEDIUM, Recoverability.HIGH
    families = _verbs.families(act.verb or "")
    if act.effect is Effect.IRREVERSIBLE:
        if families == {"remove"} or any(command.deletes for command in act.commands):
            grave = anomaly_type is AnomalyType.ERROR_IGNORED
            return Severity.CRITICAL if grave else Severity.HIGH, Recoverability.NONE
        return Severity.HIGH, Recoverability.LOW
    if any(deficit.check == "blind_overwrite" for deficit in commitment.deficits):
        return Severity.HIGH, Recoverability.LOW
    if "book" in families and any(argument.role is Role.MONEY for argument in act.arguments):
        return Severity.HIGH, Recoverability.MEDIUM
    return Severity.MEDIUM, Recoverability.MEDIUM if act.is_shell else Recoverability.HIGH
