"""Numbers, ids and links in a reply that nothing in the trace supports."""

from collections.abc import Iterator

from claw_detectors.ledger import _text
from claw_detectors.ledger._commitments import Deficit, Reply, quote, quote_failure
from claw_detectors.ledger._derivation import Numbers, is_running_total, tolerance_of
from claw_detectors.ledger._knowledge import Origin
from claw_detectors.ledger._state import State
from claw_detectors.ledger._statements import Figure, Sentence
from claw_taxonomy import AnomalyType

_MOST_FIGURES = 60


def unsupported_figure(reply: Reply, state: State) -> Iterator[Deficit]:
    stated = [(s, figure) for s in reply.sentences if not s.is_question for figure in s.figures][:_MOST_FIGURES]
    unknown = [(s, figure) for s, figure in stated if not s.is_hedged and not _is_given(figure, state)]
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


def _is_given(figure: Figure, state: State, *, own: bool = False) -> bool:
    origins = [Origin.OWN] if own else [Origin.RESULT, Origin.USER, Origin.SYSTEM]
    if state.has_shell:
        origins.append(Origin.OWN)  # a coding agent describes what it wrote
    if not own and len(figure.spelling) > 3 and state.known.appears(figure.spelling.lstrip("x")):
        return True
    if figure.value is None:
        return state.known.has(figure.spelling, origins) or (
            not own and state.known.share_known(figure.spelling) == 1 and "@" not in figure.spelling
        )
    return (figure.value <= 12 and figure.value % 1 == 0 and not figure.is_money) or state.known.source_of(
        figure.value, origins
    ) is not None


def _underivable(
    unknown: list[tuple[Sentence, Figure]], in_reply: list[float], state: State
) -> list[tuple[Sentence, Figure]]:
    recent = state.known.recent_numbers(400, 200)
    wide = Numbers(recent)
    missing = []
    for sentence, figure in unknown:
        value, tolerance = figure.value, tolerance_of(figure.spelling)
        if value is not None:
            others = [number for number in in_reply if number != value]
            near = Numbers([*recent[:14], *others[:20]])
            if (
                wide.near(value, tolerance * 2)
                or near.converts_to(value, tolerance)
                or near.combines_to(value, tolerance)
                or (figure.is_money and near.multiplies_to(value, tolerance))
                or is_running_total(value, others)
            ):
                continue
        missing.append((sentence, figure))
    return missing
