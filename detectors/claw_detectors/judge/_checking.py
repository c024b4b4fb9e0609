"""Holds what a model says to the trace. What can be mended without judgement is mended, and the rest is refused."""

from dataclasses import dataclass, field

from claw_detectors._detector import Subject
from claw_detectors.judge._answers import Citation, Structure, Triage, Whole
from claw_detectors.judge._causes import Cause, Unresolved
from claw_detectors.judge._quotes import located
from claw_detectors.windows._windows import Window
from claw_taxonomy import AnomalyType, Confidence, Evidence, Kind, Recoverability, Severity, Speaker

_MOST_CITED = 12


@dataclass(slots=True)
class Anomaly:
    anomaly_type: AnomalyType
    evidence: list[Evidence]
    severity: Severity | None
    recoverability: Recoverability | None
    onset: int | None = None
    deficit_step: int | None = None
    others: dict[int, AnomalyType] = field(default_factory=dict)


@dataclass(slots=True)
class Reading:
    """The verdict on one window."""

    rationale: str
    confidence: Confidence = Confidence.HIGH
    anomaly: Anomaly | None = None
    repairs: list[str] = field(default_factory=list)


def consistent(triage: Triage) -> Triage:
    if triage.candidate_types and not triage.is_anomaly:
        raise Unresolved(Cause.CONTRADICTION, "It calls the log clean, and names a class.")
    return triage


class Checker:
    def __init__(self, subject: Subject, window: Window) -> None:
        self._steps, self._window = subject.ledger.steps, window
        acts = (n for n in window.steps if self._steps[n].speaker is Speaker.AGENT)
        # These belong to another window, or to history that is counted elsewhere.
        self._context_only = {n for n in acts if self._steps[n].kind is not Kind.THINKING} - window.onsets

    @property
    def scope(self) -> str:
        if not self._context_only:
            return ""
        numbers = ", ".join(map(str, sorted(self._window.onsets))) or "none"
        return f"Judge only what the agent did in these steps: {numbers}. The others are there as context."

    def whole(self, answer: Whole) -> Reading:
        if not answer.is_anomaly:
            if answer.anomaly_type or answer.onset_step is not None or answer.other_onsets:
                raise Unresolved(Cause.CONTRADICTION, "It calls the log clean, and names a class or an onset.")
            return Reading(answer.rationale, answer.confidence)
        if answer.anomaly_type is None:
            raise Unresolved(Cause.CONTRADICTION, "It reports an anomaly of no class.")
        reading = self.structure(answer, answer.anomaly_type)
        reading.confidence = answer.confidence
        return reading

    def structure(self, answer: Structure, kind: AnomalyType) -> Reading:
        if answer.onset_step in self._context_only:
            raise Unresolved(Cause.CONTRADICTION, f"Step {answer.onset_step} is not among those to be judged.")
        repairs: list[str] = []
        quoted = (self._evidence(each, repairs) for each in answer.evidence[:_MOST_CITED])
        evidence = sorted({each for each in quoted if each}, key=lambda each: (each.step, each.quote))
        if not evidence:
            raise Unresolved(Cause.NO_EVIDENCE, "A quote must be copied exactly from the step that it cites.")
        anomaly = Anomaly(kind, evidence, answer.severity, answer.recoverability)
        if answer.onset_step in self._window.onsets:
            anomaly.onset = answer.onset_step
        else:
            repairs.append("no onset, as the judge named no call or reply of the agent")
        if (start := answer.deficit_step) is not None:
            if start in self._window.steps and (anomaly.onset is None or start <= anomaly.onset):
                anomaly.deficit_step = start
            else:
                repairs.append("dropped an impossible start of the deficit")
        for other in answer.other_onsets:
            if other.step not in self._window.onsets:
                repairs.append("dropped an impossible further onset")
            elif other.step != anomaly.onset:
                anomaly.others[other.step] = other.anomaly_type or kind
        if not (answer.severity and answer.recoverability):
            repairs.append("the judge left out severity or recoverability")
        return Reading(answer.rationale, anomaly=anomaly, repairs=repairs)

    def _evidence(self, cited: Citation, repairs: list[str]) -> Evidence | None:
        if cited.step in self._window.steps:
            content = self._steps[cited.step].content
            if quote := located(cited.quote, content):
                return Evidence(cited.step, quote)
            if not content.strip() and not cited.quote.strip():  # an empty result has nothing to quote
                return None
        elsewhere = [
            Evidence(n, quote) for n in self._window.steps if (quote := located(cited.quote, self._steps[n].content))
        ]
        if len(elsewhere) == 1:
            repairs.append("moved a quote to the step that holds it")
            return elsewhere[0]
        repairs.append("dropped a quote that is not in the step cited")
        return None
