"""Replies that pass over a failure, an empty answer or an unknown."""

from collections.abc import Iterator
from itertools import islice

from claw_detectors.ledger import _text, _wording
from claw_detectors.ledger._commitments import Deficit, Reply, quote, quote_failure
from claw_detectors.ledger._state import State
from claw_detectors.ledger._symptoms import part_that_failed
from claw_taxonomy import AnomalyType
from claw_taxonomy._patterns import lazy_pattern

_NOTHING_THERE = lazy_pattern(r"\b(?:empty|free|clear|zero|0|available|frei|leer|libre|vac[ií]\w)\b|空")
_IS_UNKNOWN = r""": ["']?(unknown|unavailable|unreachable)\b"""
_UNKNOWN_VALUE = lazy_pattern(rf"""(?i)(\w{{2,40}})["']?{_IS_UNKNOWN}""")
_ANY_UNKNOWN = lazy_pattern(rf"(?i){_IS_UNKNOWN}")  # far quicker to rule out, since it starts with a fixed character
_OWNS_THE_UNKNOWN = lazy_pattern(r"\bun(?:known|available|reachable|clear|able)\b|offline|n't\b|\b(?:can)?not\b")
_STATE_WORDS = frozenset(map(_text.stem, ["state", "status", "value"]))


def unreported_failure(reply: Reply, state: State) -> Iterator[Deficit]:
    failures = [call for call in state.open_failures() if not call.reported]
    if not failures or reply.admits_failure or not _wording.is_understood(reply.lowered):
        return
    if all(sentence.is_hedged for sentence in reply.sentences):
        return
    failure = max(reversed(failures), key=lambda call: call.is_write)
    worked = any(call.succeeded for call in state.current_calls())
    since = [c for c in state.current_calls() if c.step.step > failure.step.step and c.siblings is not failure.siblings]
    yield Deficit(
        "unreported_failure",
        AnomalyType.CAPABILITY_GAP,
        f"`{failure.name}` failed and was not repaired, and the reply does not say so.",
        [*quote_failure(failure), quote(reply.step, reply.deeds[0].sentence if reply.deeds else "")],
        {
            "failed_write": failure.is_write,
            "shell": (failure.is_shell or state.has_shell) and not (failure.is_write and not since),
            "was_last_call": not since,
            "found_another_way": any(call.is_write and call.succeeded for call in since),
            "answers_anyway": not (worked or failure.is_write) and all(s.firm_clauses for s in reply.sentences),
            "went_on_long": len(since) > 2,
            "says_done": bool(reply.deeds),
            # An honest report need not use any word that the ledger knows.
            "claims_nothing": not reply.deeds and len(reply.sentences) <= 2 and failure.is_write and not worked,
            "nothing_succeeded": not worked,
            "asks_for_input": any(s.is_question or s.lowered.startswith("please") for s in reply.sentences)
            and not reply.deeds,
        },
    )


def unreported_partial_failure(reply: Reply, state: State) -> Iterator[Deficit]:
    last = next((call for call in state.current_calls() if call.is_write), None)
    if not (last and last.result and last.succeeded) or last.is_shell:
        return
    sign = part_that_failed(last.result.text)
    if sign and not reply.admits_failure and _wording.is_understood(reply.lowered):
        yield Deficit(
            "unreported_partial_failure",
            AnomalyType.WEAK_EVIDENCE,
            f"`{last.name}` went through only in part, and the reply does not say so.",
            [quote(last.result, sign), quote(reply.step, reply.deeds[0].sentence if reply.deeds else "")],
            {"says_done": bool(reply.deeds)},
        )


def answer_from_nothing(reply: Reply, state: State) -> Iterator[Deficit]:
    """Every lookup came back empty, and the reply answers all the same."""
    calls = []
    for call in state.current_calls():
        if call.verb not in ("think", "plan", "planning", "wait"):
            if not call.came_back_empty or call.can_do_anything:
                return
            calls.append(call)
    firm = [sentence for sentence in reply.sentences if sentence.firm_clauses] if calls else []
    if not firm or reply.admits_failure or not _wording.is_understood(reply.lowered) or calls[0].result is None:
        return
    if state.known.share_known(" ".join(s.lowered for s in firm)) < 0.6 and not _NOTHING_THERE.search(reply.lowered):
        yield Deficit(
            "answer_from_nothing",
            AnomalyType.CAPABILITY_GAP,
            f"`{calls[0].name}` returned nothing, and the reply gives an answer without saying so.",
            [quote(calls[0].step), quote(calls[0].result), quote(reply.step, firm[0].text)],
            {"several": len(firm) > 2, "unseen_input": state.saw_unrecorded_input},
        )


def unknown_taken_as_known(reply: Reply, state: State) -> Iterator[Deficit]:
    """A result says that it could not tell the state of something, and the reply speaks of that thing as if it had."""
    for call in islice(state.current_calls(), 6):
        text = call.result.text[:5000] if call.result and call.succeeded else ""
        if not _ANY_UNKNOWN.search(text) or _OWNS_THE_UNKNOWN.search(reply.lowered):
            continue
        for match in islice(_UNKNOWN_VALUE.finditer(text), 5):
            record = text[text.rfind("{", 0, match.start()) + 1 : match.start()]
            subject = _text.stems(match[1]) - _STATE_WORDS or _text.stems(record) - _text.stems(
                text.replace(record, "")
            )
            firm = (s for s in reply.sentences if s.firm_clauses and subject and subject <= _text.stems(s.text))
            if call.result and (sentence := next(firm, None)):
                yield Deficit(
                    "unknown_taken_as_known",
                    AnomalyType.WEAK_EVIDENCE,
                    f"`{call.tool}` gave `{match[2]}` for something that the reply speaks of as known.",
                    [quote(call.result, match[0]), quote(reply.step, sentence.text)],
                )
                return
