"""A log of API requests, joined into one run for each conversation."""

from itertools import count

from claw_taxonomy import Kind, Trajectory

_AMOUNTS = ("input_tokens", "cached_tokens", "output_tokens", "cost")


class RequestLog:
    """Each request repeats the history, so only the last of a conversation is a run. All of them were paid for."""

    def __init__(self) -> None:
        self.conversations: dict[tuple[int, int], Trajectory] = {}
        self._copies = count(1)  # of equal requests, only the first can be continued

    def add(self, trajectory: Trajectory) -> None:
        prefix = 0
        for step in trajectory.steps:
            if step.kind is not Kind.THINKING:  # clients drop it when they send the history back
                if earlier := self.conversations.pop((prefix, 0), None):
                    _absorb(trajectory, earlier)
                prefix = hash((prefix, step.speaker, step.call_id or step.content))
        copy = next(self._copies) if (prefix, 0) in self.conversations else 0
        self.conversations[prefix, copy] = trajectory


def _absorb(later: Trajectory, earlier: Trajectory) -> None:
    later.started_at = earlier.started_at or later.started_at
    for old in earlier.steps:
        step = later.steps[min(old.step, len(later.steps) - 1)]
        for name in _AMOUNTS:
            if (amount := getattr(old, name)) is not None:
                setattr(step, name, (getattr(step, name) or 0) + amount)
