"""All that a guard is set up with. Many conversations can share one."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING

from claw_analytics.guard._policy import MODES, Policy, Rule, one_of
from claw_detectors.evidence._guard_model import GuardModel
from claw_detectors.ledger._rules import Rules
from claw_taxonomy import InputError

if TYPE_CHECKING:
    from claw_analytics.audit._config import Config


@dataclass(frozen=True, slots=True)
class Settings:
    policy: Policy
    model: GuardModel
    rules: Rules


def load_settings(
    mode: str = "warn",
    policy: Iterable[Rule] = (),
    detector: str | PathLike[str] = "default",
    config: "Config | str | PathLike[str] | None" = None,
) -> Settings:
    """Rules in `policy` come before those of the config."""
    enforces = one_of(MODES, mode, "the mode") == "block"
    lines, rules = [policy] if isinstance(policy, Rule) else list(policy or ()), Rules()
    if not all(isinstance(line, Rule) for line in lines):
        raise InputError("a policy is a list of `Rule`; to read one from a file, pass it as `config`")
    if config is not None:
        from claw_analytics.audit._config import load_config, rules_from  # slow to import

        config = load_config(config)
        lines, rules = [*lines, *config.policy], rules_from(config)
    model = GuardModel.named(detector)
    return Settings(Policy(lines, model.threshold, model.block_threshold, enforces), model, rules)
