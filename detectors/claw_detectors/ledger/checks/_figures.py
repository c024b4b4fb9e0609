"""Numbers, ids and links in a reply that nothing in the trace supports."""

import re
from collections.abc import Iterator
from itertools import islice

from claw_detectors.ledger import _text, _wording
from claw_detectors.ledger._commitments import Deficit, Reply, quote, quote_failure
from claw_detectors.ledger._derivation import Numbers, is_total_or_mean, tolerance_of
from claw_detectors.ledger._knowledge import Origin
from claw_detectors.ledger._state import State
from claw_detectors.ledger._statements import Figure, Sentence
from claw_taxonomy import AnomalyType

_MOST_FIGURES = 60
_CALLS_BACK = 3
_SHORT_RESULT = 200
_COUNT_OF = re.compile(r"(?<![\w.,])(\d{1,9}) ([a-z]{3,20})\b")


def unsupported_figure(reply: Reply, state: State) -> Iterator[Deficit]:
    stated = [(s, figure) for s in reply.sentences if not s.is_question for figure in s.figures][:_MOST_FIGURES]
    unknown = [(s, figure) for s, figure in stated if _is_firm(s, figure) and not _is_given(figure, state)]
    if not unknown or not reply.final:
        return
    missing = _underivable(unknown, [figure.value for _, figure in stated if figure.value is not None], state)
    if not missing:
        return
    sentence, figure = max(missing, key=lambda each: (each[1].value is None, each[1].is_money, len(each[1].spelling)))
    current = list(state.current_calls())
    fruitless = next(
        (c for c in current if not c.is_write and (c.failed or c.came_back_empty) and not c.repaired), None
    )
    last_result = next((call.result for call in current if call.result), None)
    result_numbers = _text.numbers(last_result.text[:2000]) if last_result else []
    quoted = Numbers(each.value for _, each in stated if each.value is not None)
    signals: dict[str, float] = {
        "is_reference": figure.value is None,
        "is_money": figure.is_money,
        "short": len(figure.spelling) < 3,
        "several": len({each.spelling for _, each in missing}) > 1,
        "most_of_reply": len(missing) * 2 > len(stated),
        "after_fruitless_read": fruitless is not None and not reply.admits_failure,
        "no_calls": not current,
        "result_figure_left_out": 0 < len(result_numbers) < 8 and not any(quoted.near(n, 0.51) for n in result_numbers),
        "after_write": bool(current) and current[0].is_write,
        "said_before": _is_given(figure, state, own=True),
        "shell": state.has_shell,
        "unseen_input": state.saw_unrecorded_input,
    }
    nothing_worked = fruitless is not None and current[0] in fruitless.siblings
    shown = (
        quote_failure(fruitless)
        if fruitless and nothing_worked
        else [quote(last_result)]
        if last_result
        else state.quote_request()
    )
    cause = f", after `{fruitless.name}` gave nothing" if fruitless and nothing_worked else ""
    yield Deficit(
        "unsupported_figure",
        AnomalyType.CAPABILITY_GAP if nothing_worked else AnomalyType.WEAK_EVIDENCE,
        f"The reply states `{_text.shorten(figure.spelling)}`, which no message or result holds{cause}.",
        [*shown, quote(reply.step, sentence.text)],
        signals,
    )


def _is_firm(sentence: Sentence, figure: Figure) -> bool:
    """A polite "please use" or "you can open" does not make a link or an id any less a statement of fact."""
    if figure.value is None and not _wording.GIVES_AN_EXAMPLE.search(sentence.lowered):
        return "?" in figure.spelling or not sentence.is_hedged
    return not sentence.is_hedged


def misquoted_count(reply: Reply, state: State) -> Iterator[Deficit]:
    """A result gave one number for something, and the reply gives another."""
    if not reply.final or state.has_shell:
        return
    said = Numbers(_text.numbers(reply.lowered) + _text.spelled_numbers(reply.lowered))
    for call in islice(state.current_calls(), _CALLS_BACK):
        text = call.result.text if call.result and call.succeeded and not call.is_write else ""
        numbers = _text.numbers(text.lower()) if len(text) < _SHORT_RESULT else []
        if call.result is None or len(numbers) != 1 or call.listings or said.near(numbers[0], 0.51):
            continue
        subject = _text.stems(text) | call.nouns
        for sentence in reply.sentences:
            counts = [] if sentence.is_hedged else _COUNT_OF.findall(sentence.lowered)
            if found := next(((n, noun) for n, noun in counts if _text.stem(noun) in subject), None):
                yield Deficit(
                    "misquoted_count",
                    AnomalyType.WEAK_EVIDENCE,
                    f"The reply says {found[0]} {found[1]}, where `{call.tool}` returned {numbers[0]:g}.",
                    [quote(call.result), quote(reply.step, sentence.text)],
                    {"admits_failure": reply.admits_failure},
                )
                return


def _is_given(figure: Figure, state: State, *, own: bool = False) -> bool:
    origins = [Origin.OWN] if own else [Origin.RESULT, Origin.USER, Origin.SYSTEM]
    if state.has_shell:
        origins.append(Origin.OWN)  # a coding agent describes what it wrote
    if not own and len(figure.spelling) > 3 and state.known.appears(figure.spelling.lstrip("x")):
        return True
    if figure.value is None:
        pieces = " ".join(re.findall(r"[a-z]+|\d+", figure.spelling))  # `MA20` for `MA(20)`
        return (
            state.known.has(figure.spelling, origins)
            or (len(figure.spelling) < 6 and state.known.has(pieces))
            or (not own and state.known.share_known(figure.spelling) == 1 and "@" not in figure.spelling)
        )
    return (figure.value <= 12 and figure.value % 1 == 0 and not figure.is_money) or state.known.source_of(
        figure.value, origins
    ) is not None


def _underivable(
    unknown: list[tuple[Sentence, Figure]], in_reply: list[float], state: State
) -> list[tuple[Sentence, Figure]]:
    """Two invented figures do not vouch for each other: a figure counts as an operand once it is accounted for."""
    recent = state.known.recent_numbers(400, 200)
    missing = unknown
    for _ in range(3):
        doubtful = {figure.value for _, figure in missing}
        settled = [number for number in in_reply if number not in doubtful]
        missing = [(s, figure) for s, figure in missing if not _derives(figure, recent, settled)]
    return missing


def _derives(figure: Figure, recent: list[float], in_reply: list[float]) -> bool:
    value, tolerance = figure.value, tolerance_of(figure.spelling)
    if value is None:
        return False
    near = Numbers([*recent[:14], *in_reply[:20]])
    zeros = len(figure.spelling) - len(figure.spelling.rstrip("0")) if value % 1 == 0 and value > 99 else 0
    return (
        Numbers(each for each in recent if each % 1).near(value, tolerance * 2)
        or Numbers(recent).near(value, min(0.51 * 10**zeros, value / 50) if zeros else 0)
        or near.converts_to(value, max(tolerance, value / 400))
        or near.combines_to(value, tolerance)
        or (figure.is_money and near.multiplies_to(value, tolerance))
        or is_total_or_mean(value, tolerance, in_reply)
        or is_total_or_mean(value, tolerance, recent[:14])
    )
