"""A deficit as the scorer sees it. No feature holds a tool's name or a word of the trace."""

from claw_detectors.evidence._model import Model, sigmoid
from claw_detectors.ledger._commitments import Commitment, Deficit

# Below 1, so that regularisation favours a weight that all checks share.
_PER_CHECK = 0.7


def features(deficit: Deficit, commitment: Commitment) -> dict[str, float]:
    found = {deficit.check: 1.0}
    for signal, present in (*deficit.signals.items(), *deficit.hindsight.items()):
        if present:
            found[signal] = 1.0
            found[f"{deficit.check}:{signal}"] = _PER_CHECK
    for other in commitment.deficits:
        if other.check != deficit.check and other.score is None:
            found[f"with:{other.check}"] = _PER_CHECK
    return found


def score_of(deficit: Deficit, commitment: Commitment, model: Model) -> float:
    if deficit.score is not None:
        return deficit.score
    return round(sigmoid(model.logit(features(deficit, commitment))), 4)
