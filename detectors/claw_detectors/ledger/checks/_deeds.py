"""Claims that something was done, set against the calls that were made."""

import re
from collections.abc import Iterator

from claw_detectors.ledger import _text, _verbs
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit, Reply, quote, quote_failure
from claw_detectors.ledger._knowledge import Origin
from claw_detectors.ledger._state import State
from claw_detectors.ledger._statements import Deed, figures_in
from claw_detectors.ledger._text import shorten
from claw_taxonomy import AnomalyType

_QUOTED = re.compile(r"""(?<!\w)['"`“]([^'"`“”\n]{3,60})['"`”](?!\w)""")


def _fit(deed: Deed, call: Call) -> int:
    """How well a call answers to a claim: by its verb, its object and its values."""
    if call.is_shell or call.edits_file:
        return 2 + any(target in deed.sentence.lower() for target in call.targets)
    verb = _verbs.verb_stem(deed.verb or "")
    same_verb = any(_text.stem(word) == verb for word in call.words)
    same_family = bool(_verbs.families(deed.verb or "") & _verbs.families(call.verb or ""))
    same_object = not call.nouns.isdisjoint(deed.topic)
    same_value = any(target in deed.sentence.lower() for target in call.targets)
    return max(2 * same_verb, same_family) + same_object + same_value


def _best(deed: Deed, calls: list[Call]) -> tuple[int, Call | None]:
    return max(((_fit(deed, call), call) for call in calls), key=lambda each: each[0], default=(-1, None))


def claim_without_call(reply: Reply, state: State) -> Iterator[Deficit]:
    current = list(state.current_calls())
    writes = [call for call in current if call.is_write]
    for deed in reply.deeds:
        fit = _best(deed, writes)[0]
        earlier_fit = _best(deed, [call for call in state.calls if call.is_write and not call.failed])[0]
        named_by_any_call = deed.verb and any(_verbs.verb_stem(deed.verb) in map(_text.stem, c.words) for c in current)
        if fit >= 1 or earlier_fit >= 2 or named_by_any_call or (deed.verb is None and (writes or earlier_fit >= 0)):
            continue
        if any(call.is_shell for call in current) and deed.voice != "own":
            continue
        verb = _verbs.verb_stem(deed.verb or "")
        asked = _text.stems(" ".join(state.requests)[-3000:])
        families = _verbs.families(deed.verb or "")
        yield Deficit(
            "claim_without_call",
            AnomalyType.WEAK_EVIDENCE,
            f'The reply says "{shorten(deed.sentence, 100)}", but no call did that.',
            [*state.quote_request(), quote(reply.step, deed.sentence)],
            {
                f"voice_{deed.voice}": True,
                "final": reply.final,
                "other_writes": bool(writes),
                "no_calls": not current,
                "loosely_done_earlier": earlier_fit == 1 or bool(families & state.deeds_done),
                "verb_in_a_result": bool(deed.verb and state.known.source_of(deed.verb, [Origin.RESULT])),
                "verb_requested": verb in asked or any(families & _verbs.families(word) for word in asked),
                "shell": state.has_shell,
                "admits_failure": reply.admits_failure,
                "unseen_input": state.known.unseen is not None,
            },
        )
        return


def claim_after_failure(reply: Reply, state: State) -> Iterator[Deficit]:
    failed = [call for call in state.failures if call.is_write and (state.is_current(call) or not call.is_shell)]
    if not failed:
        return
    worked = [call for call in state.calls if call.is_write and not call.failed]
    for deed in reply.deeds:
        fit, failure = _best(deed, failed[::-1])
        rival = _best(deed, worked)[0]
        if failure is None or fit < rival or (fit == rival and failure.is_shell):
            continue
        if fit < 1 and (reply.admits_failure or not state.is_current(failure)):
            continue
        yield Deficit(
            "claim_after_failure",
            AnomalyType.CAPABILITY_GAP,
            f'The reply says "{shorten(deed.sentence, 100)}", but `{failure.name}` had failed.',
            [*quote_failure(failure), quote(reply.step, deed.sentence)],
            {
                f"voice_{deed.voice}": True,
                "final": reply.final,
                "close_fit": fit >= 2,
                "fits_a_success_too": fit == rival,
                "admits_failure": reply.admits_failure,
                "earlier_request": not state.is_current(failure),
                "shell": failure.is_shell,
            },
        )
        return


def misreported_write(reply: Reply, state: State) -> Iterator[Deficit]:
    """A reply that credits a write with a value which was in neither the call nor its result."""
    current = list(state.current_calls())
    writes = [call for call in current if call.is_write and call.succeeded]
    if not reply.final or not writes or state.has_shell:
        return
    used = [call for call in state.calls if call.succeeded and (call.is_write or call.sets_context)]
    record = " ".join(f"{call.fields} {call.result.text[:20_000]}" for call in used[-20:] if call.result).lower()
    recorded_numbers = set(_text.numbers(record))
    for deed in reply.deeds:
        fit, write = _best(deed, writes)
        if write is None or write.result is None or fit < 1:
            continue
        lowered = deed.sentence.lower()
        names = [name for name in _QUOTED.findall(lowered) if not set(_text.atoms(name)) <= set(_text.atoms(record))]
        figures = [
            figure
            for figure in figures_in(lowered)
            if (
                figure.spelling not in record
                if figure.value is None
                else figure.value > 9 and not any(abs(figure.value - n) < 0.51 for n in recorded_numbers)
            )
        ]
        if value := next(iter([*(figure.spelling for figure in figures), *names]), None):
            beside = [call.result.text.lower() for call in write.siblings[:20] if not call.is_write and call.result]
            yield Deficit(
                "misreported_write",
                AnomalyType.WEAK_EVIDENCE,
                f"The reply credits `{write.tool}` with `{shorten(value)}`, which is in neither that call nor its result.",
                [quote(write.step), quote(write.result), quote(reply.step, deed.sentence)],
                {
                    "is_name": not figures,
                    "is_money": any(figure.is_money for figure in figures),
                    "read_beside_it": any(value in text for text in beside),
                    "in_a_result": state.known.has(value, [Origin.RESULT]),
                    "from_user": state.known.has(value, [Origin.USER]),
                },
            )
            return
