"""Steps as numbered lines, with secrets masked and long texts cut."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from claw_detectors._pseudonyms import Pseudonyms
from claw_detectors.ledger import _text
from claw_detectors.ledger._ledger import Ledger
from claw_taxonomy import Kind, Speaker, Step

PAPER_CUT, _PAPER_ACTION_CUT = 1500, 2000  # characters of a thought or a result, and of an action
_SEARCHED = 400_000
_AROUND_A_VALUE = 40
_SPEAKERS = {Speaker.USER: "USER", Speaker.AGENT: "AGENT", Speaker.SYSTEM: "SYSTEM", Speaker.RUNTIME: "HOST"}
_LINE_BREAKS = re.compile("[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]+")


def _values_in(text: str) -> set[str]:
    """Ids, addresses and figures: what a reader would want to trace to a source."""
    lowered = text[:_SEARCHED].lower()
    return {*_text.compounds(lowered), *(word for word in _text.atoms(lowered) if len(word) > 2 and not word.isalpha())}


class Cut(NamedTuple):
    """The most characters shown of a step."""

    main: int  # of what the user and the agent say and call
    other: int

    @classmethod
    def of(cls, other: int, least_main: int = 0) -> "Cut":
        return cls(max(other, least_main, min(_PAPER_ACTION_CUT, other * 5 // 2)), other)


class Lines:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._pseudonyms = Pseudonyms(ledger.steps)
        self._masked: dict[int, str] = {}
        self._lines: dict[tuple[int, Cut], str] = {}
        self.sources: dict[int, list[int]] = {}  # for a commitment, the steps that first gave its values
        self._gives: dict[int, list[str]] = {}  # for such a step, those values
        self._trace_values()

    def _trace_values(self) -> None:
        used = {each.step.step: _values_in(each.step.content[:5000]) for each in self._ledger.commitments}
        wanted = set().union(*used.values())
        first_given: dict[str, int] = {}
        for step in self._ledger.steps:
            if step.step in used:
                self.sources[step.step] = sorted({first_given[each] for each in used[step.step] if each in first_given})
            elif step.speaker is not Speaker.AGENT and wanted and (given := wanted & _values_in(step.content)):
                self._gives[step.step] = sorted(given)
                first_given.update(dict.fromkeys(given, step.step))
                wanted -= given

    def line(self, number: int, cut: Cut) -> str:
        """Only a step's first line starts at the margin, so a trace's own text cannot pass for a step."""
        if (number, cut) not in self._lines:
            step = self._ledger.steps[number]
            if number not in self._masked:
                self._masked[number] = self._pseudonyms.mask(_ends(step.content))
            is_main = step.speaker in (Speaker.AGENT, Speaker.USER) and step.kind is not Kind.THINKING
            limit = cut.main if is_main else cut.other
            text = _shortened(self._masked[number].strip(), limit, self._gives.get(number, ()))
            self._lines[number, cut] = _LINE_BREAKS.sub("\n  ", f"[{number}] {self._heading(step)}: {text}")
        return self._lines[number, cut]

    def _heading(self, step: Step) -> str:
        if step.kind is Kind.TOOL_CALL:
            first = self._ledger.calls[step.step].siblings[0].step.step
            together = f" (sent together with {first})" if first != step.step else ""
            heading = f"CALL {self._pseudonyms.mask(step.tool or '')[:100]}{together}"
        elif step.kind is Kind.TOOL_RESULT:
            answers = "" if step.call_step in (None, step.step - 1) else f" of {step.call_step}"
            heading = f"RESULT{answers}{'' if step.status in (None, 'ok') else f' ({step.status})'}"
        else:
            heading = {Kind.THINKING: "THINKING", Kind.SUMMARY: "SUMMARY"}.get(step.kind) or _SPEAKERS[step.speaker]
        return heading + (" (the agent saw more than is recorded)" if step.incomplete or step.hidden_context else "")

    def text(self, numbers: Iterable[int], cut: Cut) -> str:
        parts, expected, steps = [], 0, self._ledger.steps
        for number in [*sorted(numbers), len(steps)]:
            if any(steps[each].kind is not Kind.THINKING for each in range(expected, number)):
                parts.append(
                    f"[{expected}-{number - 1} left out]" if number - expected > 1 else f"[{expected} left out]"
                )
            if number < len(steps):
                parts.append(self.line(number, cut))
            expected = number + 1
        return "\n".join(parts)


def _ends(text: str) -> str:
    return text if len(text) <= _SEARCHED else f"{text[: _SEARCHED - 5000]}\n{text[-5000:]}"


def _shortened(text: str, limit: int, values: Sequence[str]) -> str:
    """The head and the tail, and the places that give a value which is used later. Without those it looks a guess."""
    if len(text) <= limit:
        return text
    lowered = text.lower() if len(text.lower()) == len(text) else text
    places = sorted((at, at + len(value)) for value in values if (at := lowered.find(value)) >= limit // 4)
    kept: list[tuple[int, int]] = []
    for start, end in places:
        span = (max(0, start - _AROUND_A_VALUE), end + _AROUND_A_VALUE // 2)
        if sum(b - a for a, b in [*kept, span]) <= limit * 2 // 3:
            kept.append(span)
    rest = limit - sum(end - start for start, end in kept)
    pieces, done = [], 0
    for start, end in sorted([(0, rest * 3 // 4), *kept, (len(text) - rest // 4, len(text))]):
        pieces.append(f"{' [cut] ' if start > done else ''}{text[max(start, done) : end]}")
        done = max(done, end)
    return "".join(pieces)
