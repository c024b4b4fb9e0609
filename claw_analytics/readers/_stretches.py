"""A run's steps in stretches that can be stored one by one, so that a long run is never in memory twice."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from claw_taxonomy import Step

_MOST_CHARACTERS, _CHARACTERS_PER_STEP = 1_000_000, 200
_WORTH_A_COPY = 2_000  # characters


def in_stretches(steps: Iterable[Step]) -> Iterator[list[Step]]:
    stretch, size = [], 0
    for step in steps:
        stretch.append(disposable(step))
        size += len(step.content) + _CHARACTERS_PER_STEP
        if size > _MOST_CHARACTERS:
            yield stretch
            stretch, size = [], 0
    if stretch:
        yield stretch


def disposable(step: Step) -> Step:
    """Once pickle, msgspec or polars has read a string that is not ASCII, Python keeps its UTF-8 beside it for good."""
    if len(content := step.content) < _WORTH_A_COPY or content.isascii():
        return step
    return replace(step, text=f"{step.text} "[:-1], arguments=step.arguments and f"{step.arguments} "[:-1])
