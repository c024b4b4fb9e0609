"""Chooses the steps that a model is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from claw_detectors._detector import Subject
from claw_detectors.evidence._features import score_of
from claw_detectors.evidence._prior import PRIOR
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Commitment
from claw_detectors.windows._lines import PAPER_CUT, Cut, Lines
from claw_taxonomy import Kind, Speaker

_GENEROUS_CUTS = (20_000, 6_000, 3_000, PAPER_CUT)
_SHORTEST_CUT = 120
_STEPS_BEFORE, _SOURCES, _FILLED_BACK = 4, 6, 40
_GAP_NOTE = 22  # characters that saying "left out" may take


@dataclass(frozen=True, slots=True)
class Window:
    text: str
    steps: frozenset[int]  # those that it shows
    onsets: frozenset[int]  # of those, the agent's calls and replies that are to be judged in it
    n_commitments_left: int  # that neither it nor an earlier window shows


class Windows:
    """The text holds steps alone: nothing of the outcome, and nothing of what the ledger's checks think."""

    def __init__(self, subject: Subject) -> None:
        self._ledger, self._first_step = subject
        self._lines = Lines(subject.ledger)
        requests = [step for step in subject.ledger.steps if step.speaker is Speaker.USER]
        self._requests = {step.turn: step.step for step in reversed(requests)}

    def within(self, characters: int) -> Iterator[Window]:
        """The whole run if it fits. Otherwise as many windows as its commitments need, the riskiest first."""
        least = max(_SHORTEST_CUT, min(PAPER_CUT, characters // 10))
        shortest = Cut.of(least, characters // 8)
        # What is to be judged is cut last.
        generous = [Cut.of(each, characters // 2) for each in _GENEROUS_CUTS]
        for cut in (
            *generous,
            *(Cut.of(each, characters // 8) for each in (PAPER_CUT, 800, 400) if each > least),
            shortest,
        ):
            steps = [step.step for step in self._ledger.steps if self._is_shown(step.step, cut)]
            if self._fit(steps, cut, characters) == len(steps):
                yield self._window(set(steps), set(steps), cut, 0)
                return
        waiting = self._by_risk()
        while True:
            shown, judged = self._fill(waiting, shortest, characters)
            waiting = [each for each in waiting if each.step.step not in judged]
            yield self._window(shown, judged, shortest, len(waiting))
            if not waiting:
                return

    def _is_shown(self, number: int, cut: Cut) -> bool:
        """Thoughts commit to nothing, so they are the first to go."""
        return cut.other >= PAPER_CUT or self._ledger.steps[number].kind is not Kind.THINKING

    def _fit(self, steps: Sequence[int], cut: Cut, room: int) -> int:
        """How many of the steps fit."""
        for place, number in enumerate(steps):
            if (room := room - len(self._lines.line(number, cut)) - 1) < 0:
                return place
        return len(steps)

    def _by_risk(self) -> list[Commitment]:
        """By the untrained weights, so that no label can reach a model through its window."""
        commitments = [each for each in self._ledger.commitments if each.step.step >= self._first_step]

        def risk(each: Commitment) -> tuple[float, bool]:
            top = max((score_of(deficit, each, PRIOR) for deficit in each.deficits), default=0.0)
            return top, each is commitments[-1]

        return sorted(commitments, key=risk, reverse=True)

    def _context(self, commitment: Commitment) -> list[int]:
        """What is needed to judge it, the most needed first."""
        at, act = commitment.step.step, commitment.act
        request = self._requests.get(commitment.step.turn, at)
        cited = [each.step for deficit in commitment.deficits for each in deficit.evidence]
        result = [act.result.step] if isinstance(act, Call) and act.result else []
        near = range(at - 1, max(0, at - _STEPS_BEFORE) - 1, -1)
        wanted = [at, request, *cited, *result, *self._lines.sources.get(at, [])[-_SOURCES:], *near]
        with_calls = (each for number in wanted for each in (number, self._ledger.steps[number].call_step))
        return list(dict.fromkeys(each for each in with_calls if each is not None))

    def _fill(self, waiting: Sequence[Commitment], cut: Cut, room: int) -> tuple[set[int], set[int]]:
        shown: set[int] = set()
        judged: set[int] = set()

        def take(numbers: Sequence[int], *, whole: bool) -> bool:
            nonlocal room
            new = [each for each in dict.fromkeys(numbers) if each not in shown and self._is_shown(each, cut)]
            gaps = sum(each - 1 not in shown and each - 1 not in new and each + 1 not in shown for each in new)
            n_fitting = self._fit(new, cut, room - _GAP_NOTE * min(gaps + 1, 6))
            if whole and n_fitting < len(new):
                return False
            taken = new[: max(n_fitting, 0 if shown else 1)]
            room -= sum(len(self._lines.line(each, cut)) + 1 for each in taken) + _GAP_NOTE * min(gaps, len(taken))
            shown.update(taken)
            return True

        for commitment in waiting:
            if not take(self._context(commitment), whole=bool(judged)):
                break
            judged.add(commitment.step.step)
        centre = waiting[0].step.step if waiting else len(self._ledger.steps)
        openings = [step.step for step in self._ledger.steps[:5] if step.speaker in (Speaker.USER, Speaker.SYSTEM)]
        take([*reversed(openings), *range(centre - 1, max(0, centre - _FILLED_BACK) - 1, -1)], whole=False)
        return shown, judged or shown

    def _window(self, shown: set[int], judged: set[int], cut: Cut, n_left: int) -> Window:
        steps = self._ledger.steps
        commitments = {each.step.step for each in self._ledger.commitments}
        # A call that the ledger took for a read may be a write, so any that is shown can be an onset.
        acts = (n for n in shown if steps[n].speaker is Speaker.AGENT and steps[n].kind is not Kind.THINKING)
        onsets = {n for n in acts if n >= self._first_step and (n in judged or n not in commitments)}
        return Window(self._lines.text(shown, cut), frozenset(shown), frozenset(onsets), n_left)
