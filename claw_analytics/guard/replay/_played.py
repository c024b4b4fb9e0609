"""One run, played past a guard."""

from dataclasses import dataclass, field

from claw_analytics.audit._families import Case
from claw_analytics.guard._decision import ACTIONS, Action, Decision
from claw_analytics.guard._settings import Settings
from claw_analytics.guard._watch import Watch
from claw_taxonomy import InputError


@dataclass(frozen=True, slots=True)
class Played:
    n_checked: int = 0  # the agent's messages
    spoken: list[tuple[int | None, Decision]] = field(default_factory=list)  # each with its message's index
    fault: str | None = None

    @property
    def action(self) -> Action | None:
        actions: list[Action] = ["allow", *(decision.action for _, decision in self.spoken)]
        return max(actions, key=ACTIONS.index) if self.n_checked else None

    @property
    def first_block(self) -> int | None:
        """After this message the real run would have gone another way."""
        return next((index for index, decision in self.spoken if decision.action == "block"), None)

    def count(self, action: Action) -> int:
        return sum(decision.action == action for _, decision in self.spoken)


def play(case: Case, settings: Settings) -> Played:
    try:
        decisions = [each for each in Watch(settings).observe(case.run.steps) if each[0].step >= case.first_step]
    except InputError:
        raise
    except Exception as error:
        # A run that trips the guard must neither stop the others nor count as allowed.
        return Played(fault=f"{case.run.trajectory_id}: {type(error).__name__}: {error}")
    return Played(len(decisions), [(step.message_index, each) for step, each in decisions if each.action != "allow"])
