"""Commitments, and the deficits under which they are made."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from claw_detectors.ledger import _wording
from claw_detectors.ledger._arguments import Argument
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._statements import Deed, Sentence, sentences_of
from claw_taxonomy import AnomalyType, Evidence, Step

_QUOTE_LENGTH = 240
_QUOTE_LEAD = 60


class Reply:
    """Something that the agent said. It is `final` when the message calls no tool."""

    def __init__(self, step: Step, *, final: bool) -> None:
        self.step = step
        self.final = final
        self.sentences: list[Sentence] = sentences_of(step.text)
        self.lowered = " ".join(sentence.lowered for sentence in self.sentences)

    @cached_property
    def deeds(self) -> list[Deed]:
        return [deed for sentence in self.sentences for deed in sentence.deeds()]

    @cached_property
    def admits_failure(self) -> bool:
        stated = (_wording.REASSURES.sub("", s.lowered) for s in self.sentences if not s.lowered.startswith("if "))
        return any(map(_wording.ADMITS_FAILURE.search, stated))


@dataclass(slots=True)
class Deficit:
    check: str
    anomaly_type: AnomalyType
    explanation: str
    evidence: list[Evidence]
    signals: dict[str, float] = field(default_factory=dict)  # known when the agent committed
    hindsight: dict[str, float] = field(default_factory=dict)  # known only later
    argument: Argument | None = None
    score: float | None = None  # set by a user's own check, which no model has been trained on


@dataclass(slots=True)
class Commitment:
    act: Call | Reply
    deficits: list[Deficit]

    @property
    def step(self) -> Step:
        return self.act.step


def quote(step: Step, around: str = "") -> Evidence:
    """An exact excerpt of the step, near `around` where that can be found."""
    text = step.content
    found = re.search(re.escape(around[:_QUOTE_LENGTH]), text, re.IGNORECASE) if around else None
    if len(text) <= _QUOTE_LENGTH:
        return Evidence(step.step, text.strip())
    if found and len(around) > 30:
        return Evidence(step.step, found[0])
    start = max(0, found.start() - _QUOTE_LEAD) if found else 0
    end = start + _QUOTE_LENGTH
    # Cut between words: half a value misleads, and half a secret escapes masking.
    if start and found and (gap := re.search(r"\s", text[start : found.start()])):
        start += gap.end()
    if end < len(text) and (gap_at := text.rfind(" ", end - 40, end)) > 0:
        end = gap_at
    return Evidence(step.step, text[start:end].strip())


def quote_failure(call: Call) -> list[Evidence]:
    """The call, and the line of its result that shows the failure."""
    if call.result is None:
        return [quote(call.step)]
    tail = call.result.text[-3000:]
    line = re.search(r"(?im)^.{0,200}?(?:error|fail|denied|no such|not found).{0,200}", tail)
    return [quote(call.step), quote(call.result, line[0].strip() if line else "")]
