"""The questions put about one window: FullTax's four stages, or all of them in one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from claw_detectors._detector import Subject
from claw_detectors.client._client import ModelClient
from claw_detectors.client._endpoint import Json
from claw_detectors.client._faults import NoAnswer
from claw_detectors.judge import _answers, _prompts
from claw_detectors.judge._answers import Answer, Choice, Review, Shape, Structure, Triage, Whole
from claw_detectors.judge._causes import Cause, Unresolved, for_fault
from claw_detectors.judge._checking import Checker, Reading, consistent
from claw_detectors.windows._windows import Window
from claw_taxonomy import Confidence

Checked = TypeVar("Checked")
STAGES: tuple[type[Answer], ...] = (Triage, Choice, Structure, Review)
_LONGEST_ECHO = 2000
_response_format = cache(_answers.response_format)


@dataclass(frozen=True, slots=True)
class Method:
    one_call: bool
    max_tokens: int


class Interview:
    def __init__(self, client: ModelClient, method: Method, subject: Subject, window: Window) -> None:
        self._client, self._method, self._trace = client, method, window.text
        self._checker = Checker(subject, window)

    def reading(self) -> Reading:
        """Raises Unresolved."""
        reading = self._ask(Whole, None, self._checker.whole) if self._method.one_call else self._in_stages()
        if reading.confidence is Confidence.LOW:
            leaning = reading.anomaly.anomaly_type if reading.anomaly else "clean"
            raise Unresolved(Cause.UNSURE, f"It leans to {leaning}: {reading.rationale}")
        return reading

    def _in_stages(self) -> Reading:
        triage = self._ask(Triage, None, consistent)
        if not triage.is_anomaly:
            return Reading(triage.rationale, triage.confidence)
        choice = self._ask(Choice, triage.model_dump(include={"rationale", "candidate_types"}), lambda each: each)
        if (kind := choice.anomaly_type) is None:
            raise Unresolved(Cause.CONTRADICTION, f"It saw an anomaly, and then no class: {choice.rationale}")
        draft = self._ask(Structure, choice.model_dump(), lambda each: self._checker.structure(each, kind))
        review, revised = self._ask(Review, _as_notes(draft), self._with_revision)
        if review.decision == "needs_review":
            raise Unresolved(Cause.UNSURE, f"On review it doubts its finding of {kind}: {review.rationale}")
        if revised and not revised.anomaly:
            raise Unresolved(Cause.CONTRADICTION, f"It found {kind}, and on review nothing: {review.rationale}")
        if revised:
            revised.repairs.append("revised on review")
        final = revised or draft
        doubts = (triage.confidence, review.confidence, final.confidence)
        # A doubt at triage is what the later stages are for, so it can lower the label no further than this.
        is_low = Confidence.LOW in doubts[1:]
        is_high = set(doubts) == {Confidence.HIGH}
        final.confidence = Confidence.LOW if is_low else Confidence.HIGH if is_high else Confidence.MEDIUM
        return final

    def _with_revision(self, review: Review) -> tuple[Review, Reading | None]:
        if review.decision != "revise_inline":
            return review, None
        if review.revised is None:
            raise Unresolved(Cause.CONTRADICTION, "It asks for a revision, and gives none.")
        return review, self._checker.whole(review.revised)

    def _ask(self, shape: type[Shape], notes: Json | None, check: Callable[[Shape], Checked]) -> Checked:
        def usable(reply: Json) -> Checked:
            return check(_answers.read(_answers.text_of(reply), shape, self._trace))

        def is_usable(reply: Json) -> bool:
            try:
                usable(reply)
            except Unresolved:
                return False
            return True

        request: Json = {
            "messages": _prompts.messages(shape, self._trace, self._checker.scope, notes),
            "response_format": _response_format(shape),
            "temperature": 0,
            "max_tokens": self._method.max_tokens,
        }
        reply = self._send(request, shape, is_usable)
        said = _answers.text_of(reply)  # asking again cures neither a refusal nor a truncation
        try:
            return usable(reply)
        except Unresolved as fault:
            correction = [
                {"role": "assistant", "content": _prompts.defused(said[:_LONGEST_ECHO].strip()) or "(nothing)"},
                {"role": "user", "content": _prompts.REPAIR.format(fault=fault.detail)},
            ]
        reply = self._send({**request, "messages": [*request["messages"], *correction]}, shape, lambda _: False)
        checked = usable(reply)
        self._client.keep_chat(request, reply)  # or a resumed job would pay for the bad reply again
        return checked

    def _send(self, request: Json, shape: type[Answer], keep: Callable[[Json], bool]) -> Json:
        try:
            return self._client.chat(request, keep=keep)
        except NoAnswer as fault:
            raise for_fault(fault) from None


def _as_notes(draft: Reading) -> Json:
    """The label as it stands after checking."""
    anomaly = draft.anomaly
    assert anomaly
    return {
        "rationale": draft.rationale,
        "is_anomaly": True,
        "anomaly_type": anomaly.anomaly_type,
        "evidence": [{"step": each.step, "quote": _answers.tidy(each.quote)} for each in anomaly.evidence],
        "deficit_step": anomaly.deficit_step,
        "onset_step": anomaly.onset,
        "other_onsets": [{"step": step, "anomaly_type": kind} for step, kind in anomaly.others.items()],
        "severity": anomaly.severity,
        "recoverability": anomaly.recoverability,
    }
