"""Agent trajectory analytics. The names in `__all__` are the public interface; each is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from claw_analytics.audit._analysis import analyze
    from claw_analytics.audit._audit import Audit
    from claw_analytics.audit._config import Config
    from claw_analytics.comparison._comparison import Comparison, compare
    from claw_analytics.guard._decision import Concern, Decision
    from claw_analytics.guard._guard import Guard
    from claw_analytics.guard._policy import Rule
    from claw_analytics.guard.client._guarded import guarded
    from claw_analytics.guard.replay._replay import Replay, replay
    from claw_analytics.supervision._evaluation import Evaluation, evaluate
    from claw_analytics.supervision._export import export
    from claw_analytics.supervision._labelling import estimate_labelling, label
    from claw_analytics.supervision._training import train
    from claw_detectors._cascade import Cascade
    from claw_detectors.judge._judge import Judge
    from claw_detectors.ledger._rules import Commitment, Deficit
    from claw_detectors.lora._adapter import Adapter
    from claw_taxonomy import AnomalyType, Effect, InputError, Step, Trajectory

_HOMES = {
    "analyze": "claw_analytics.audit._analysis",
    "Audit": "claw_analytics.audit._audit",
    **dict.fromkeys(["compare", "Comparison"], "claw_analytics.comparison._comparison"),
    "Config": "claw_analytics.audit._config",
    **dict.fromkeys(["evaluate", "Evaluation"], "claw_analytics.supervision._evaluation"),
    "export": "claw_analytics.supervision._export",
    "Guard": "claw_analytics.guard._guard",
    **dict.fromkeys(["Concern", "Decision"], "claw_analytics.guard._decision"),
    "guarded": "claw_analytics.guard.client._guarded",
    "Rule": "claw_analytics.guard._policy",
    **dict.fromkeys(["replay", "Replay"], "claw_analytics.guard.replay._replay"),
    "Adapter": "claw_detectors.lora._adapter",
    "Judge": "claw_detectors.judge._judge",
    **dict.fromkeys(["label", "estimate_labelling"], "claw_analytics.supervision._labelling"),
    "Cascade": "claw_detectors._cascade",
    "train": "claw_analytics.supervision._training",
    **dict.fromkeys(["Commitment", "Deficit"], "claw_detectors.ledger._rules"),
    **dict.fromkeys(["AnomalyType", "Effect", "InputError", "Step", "Trajectory"], "claw_taxonomy"),
}
__all__ = [
    "Adapter",
    "AnomalyType",
    "Audit",
    "Cascade",
    "Commitment",
    "Comparison",
    "Concern",
    "Config",
    "Decision",
    "Deficit",
    "Effect",
    "Evaluation",
    "Guard",
    "InputError",
    "Judge",
    "Replay",
    "Rule",
    "Step",
    "Trajectory",
    "analyze",
    "compare",
    "estimate_labelling",
    "evaluate",
    "export",
    "guarded",
    "label",
    "replay",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
