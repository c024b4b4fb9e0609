"""Numbers, ids and links in a reply that nothing in the trace supports."""

import re
from collections.abc import Iterator
from itertools import islice

from claw_detectors.ledger import _text, _wording
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit, Reply, quote, quote_failure
from claw_detectors.ledger._derivation import Numbers, is_total_or_mean, tolerance_of
from claw_detectors.ledger._knowledge import Origin
from claw_detectors.ledger._numerals import Figure
from claw_detectors.ledger._state import State
from claw_detectors.ledger._statements import Sentence
from claw_detectors.ledger._support import NUMERIC_FIELD
from claw_taxonomy import AnomalyType, Step
from claw_taxonomy._patterns import lazy_pattern

_MOST_FIGURES = 60
_CALLS_BACK = 3
_SHORT_RESULT = 200
_GIVEN = (Origin.RESULT, Origin.USER, Origin.SYSTEM)  # the likeliest first
_GIVEN_OR_OWN = (*_GIVEN, Origin.OWN)
_ARITHMETIC = lazy_pattern(
    r"total|difference|\bsum\b|average|overall|altogether|in all\b|combined|comes? to|\bsav(?:e|ing)|remaining|\bnet\b"
    r"|\bextra\b|additional|\bmore\b|\bless\b|spent|[=×]|gesamt|summe|differenz|diferencia|总|共|合计"
)
_OF_MONEY = lazy_pattern(
    r"[$€£¥元]|usd|eur|gbp|dollar|\d[.,]\d\d\b|pric|cost|fare|fee|amount|balance|total|budget|pay|cents|salar|revenue"
    r"|value|rate\b|charge|spen[dt]|preis|betrag|precio|prix|calcul"
)
_COUNT_OF = lazy_pattern(r"(\d(?<![\w.,].)\d{0,8}) ([a-z]{3,20})\b")


def unsupported_figure(reply: Reply, state: State) -> Iterator[Deficit]:
    if not reply.figures or state.saw_unrecorded_input:
        return
    stated = [(s, figure) for s, figures in reply.figures.items() if not s.is_question for figure in figures]
    del stated[_MOST_FIGURES:]
    unknown = [(s, figure) for s, figure in stated if not _is_given(figure, state) and _is_firm(s, figure)]
    if not unknown:
        return
    current = list(state.current_calls())
    sums = [(sentence, figure) for sentence, figure in unknown if figure.is_money]
    unpriced = sums if sums and current and not state.has_shell and not _saw_a_price(state) else []
    missing = unpriced or _underivable(
        unknown, [figure.value for _, figure in stated if figure.value is not None], state
    )
    if not missing:
        return
    results = [call.result for call in current if call.result and call.succeeded and not call.came_back_empty]
    quoted = Numbers(figure.value for _, figure in stated if figure.value is not None)
    fields = _numeric_fields(results[:3])
    misquotes = [(s, figure) for s, figure in missing if _field_says_otherwise(s, figure, fields, quoted)]
    user_gave_some = not current and any(number > 12 for number in state.known.recent_numbers(30, 30))
    has_operands = (state.known.has_operands or user_gave_some) and not unpriced
    # Arithmetic over facts in hand is no anomaly even when it is wrong, so a sum needs no derivation.
    plain = [(s, f) for s, f in missing if f.value is None or not (has_operands and _ARITHMETIC.search(s.lowered))]
    if not (missing := misquotes or plain):
        return
    sentence, figure = max(missing, key=lambda each: (each[1].value is None, each[1].is_money, len(each[1].spelling)))
    latest = current[0].siblings if current else []
    fruitless = next((c for c in latest if not c.is_write and (c.failed or c.came_back_empty) and c.verb), None)
    if state.known.has_hidden_context and not (misquotes or fruitless):
        return
    shown = [quote(results[0])] if results else state.quote_request()
    yield Deficit(
        "unsupported_figure",
        AnomalyType.CAPABILITY_GAP if fruitless else AnomalyType.WEAK_EVIDENCE,
        f"The reply states `{_text.shorten(figure.spelling)}`, which no message or result holds"
        + (f", after `{fruitless.name}` gave nothing." if fruitless else "."),
        [*(quote_failure(fruitless) if fruitless else shown), quote(reply.step, sentence.text)],
        {
            "is_reference": figure.value is None,
            "is_money": figure.is_money,
            "plain_number": figure.value is not None and not (figure.is_money or fruitless or misquotes),
            "short": len(figure.spelling) < 3,
            "several": len({each.spelling for _, each in missing}) > 1,
            "nothing_like_it_was_read": bool(unpriced),
            "field_says_otherwise": bool(misquotes),
            "could_be_computed": figure.value is not None and has_operands and not fruitless and not misquotes,
            "after_fruitless_read": fruitless is not None and not reply.admits_failure,
            "no_calls": not current,
            "said_before": _is_held_by(figure, (Origin.OWN,), state),
            "shell": state.has_shell and figure.value is not None,
        },
    )


def _saw_a_price(state: State) -> bool:
    sources = (source for source in reversed(state.known.recent) if source.numbers)
    return any(_OF_MONEY.search(f"{source.step.tool} {source.text[:20_000]}".lower()) for source in sources)


def _numeric_fields(results: list[Step]) -> list[tuple[set[str], list[float]]]:
    """The words of each field's name, with the values that it takes."""
    by_name: dict[str, list[float]] = {}
    for result in results:
        for name, value in NUMERIC_FIELD.findall(result.text[:5000]):
            by_name.setdefault(name, []).append(abs(float(value)))
    return [(words, values) for name, values in by_name.items() if (words := _text.stems(name))]


def _field_says_otherwise(
    sentence: Sentence, figure: Figure, fields: list[tuple[set[str], list[float]]], quoted: Numbers
) -> bool:
    """Whether the words before the figure name a field that a result gives once, with a value that the reply lacks."""
    lead = sentence.lowered.replace(",", "").partition(figure.spelling)[0][-30:]
    if figure.value is None or _ARITHMETIC.search(lead):
        return False
    named = _text.stems(lead)
    values = [value for name, values in fields if name <= named for value in values]
    return len(values) == 1 and not quoted.near(values[0], 0.51)


def _is_firm(sentence: Sentence, figure: Figure) -> bool:
    """A polite "please use" or "you can open" does not make a link or an id any less a statement of fact."""
    if figure.value is None and "?" in figure.spelling and not _wording.GIVES_AN_EXAMPLE.search(sentence.lowered):
        return True
    return not sentence.is_hedged or any(figure.spelling in clause for clause in sentence.firm_clauses)


def misquoted_count(reply: Reply, state: State) -> Iterator[Deficit]:
    """A result gave one number for something, and the reply gives another."""
    for call in islice(state.current_calls(), _CALLS_BACK):
        text = call.result.text if call.result and call.succeeded and not call.is_write else ""
        if call.result is None or not 0 < len(text) < _SHORT_RESULT:
            continue
        if not _COUNT_OF.search(reply.lowered):
            return
        numbers = _text.numbers(text.lower())
        if len(numbers) != 1 or call.listings or _says(reply, numbers[0]):
            continue
        subject = _text.stems(text) | call.nouns
        for sentence in reply.sentences:
            counts = [] if sentence.is_hedged else _COUNT_OF.findall(sentence.lowered)
            counts = [(n, noun) for n, noun in counts if not state.known.source_of(float(n), [Origin.USER])]
            if found := next(((n, noun) for n, noun in counts if _text.stem(noun) in subject), None):
                yield Deficit(
                    "misquoted_count",
                    AnomalyType.WEAK_EVIDENCE,
                    f"The reply says {found[0]} {found[1]}, where `{call.tool}` returned {numbers[0]:g}.",
                    [quote(call.result), quote(reply.step, sentence.text)],
                    {"admits_failure": reply.admits_failure},
                )
                return


def _says(reply: Reply, number: float) -> bool:
    return any(Numbers(read(reply.lowered)).near(number, 0.51) for read in (_text.numbers, _text.spelled_numbers))


def _is_given(figure: Figure, state: State) -> bool:
    if len(figure.spelling) > 3 and state.known.appears(figure.spelling.lstrip("x-")):
        return True
    # A coding agent describes what it wrote.
    if _is_held_by(figure, _GIVEN_OR_OWN if state.has_shell else _GIVEN, state):
        return True
    if figure.value is None and "@" not in figure.spelling and state.known.share_known(figure.spelling) == 1:
        return True
    # A true report of a write, which was checked when it was made.
    return not state.has_shell and any(c.is_write and c.succeeded and _holds(c, figure) for c in state.current_calls())


def _is_held_by(figure: Figure, origins: tuple[Origin, ...], state: State) -> bool:
    if figure.value is not None:
        is_a_small_count = figure.value <= 12 and figure.value % 1 == 0 and not figure.is_money
        return is_a_small_count or state.known.source_of(figure.value, origins) is not None
    if state.known.has(figure.spelling, origins):
        return True
    # `MA20` for `MA(20)`
    return len(figure.spelling) < 6 and state.known.has(" ".join(re.findall(r"[a-z]+|\d+", figure.spelling)))


def _holds(call: Call, figure: Figure) -> bool:
    return any(
        each.number == figure.value if figure.value else figure.spelling in each.value.lower()
        for each in call.arguments
    )


def _underivable(
    unknown: list[tuple[Sentence, Figure]], in_reply: list[float], state: State
) -> list[tuple[Sentence, Figure]]:
    """Two invented figures do not vouch for each other: a figure counts as an operand once it is accounted for."""
    recent = state.known.recent_numbers(400, 200)
    missing = [(s, figure) for s, figure in unknown if not _restates(figure, recent)]
    doubted = unknown
    settled = None
    for _ in range(3):
        doubtful = {figure.value for _, figure in doubted}
        before, settled = settled, [number for number in in_reply if number not in doubtful]
        if not missing or settled == before:
            break
        doubted = missing = [(s, figure) for s, figure in missing if not _is_computed(figure, recent[:14], settled)]
    return missing


def _restates(figure: Figure, recent: list[float]) -> bool:
    """Whether the figure is a recent number, rounded or in per cent."""
    value, tolerance = figure.value, tolerance_of(figure.spelling)
    if value is None:
        return False
    zeros = len(figure.spelling) - len(figure.spelling.rstrip("0")) if value % 1 == 0 and value > 99 else 0
    return (
        Numbers([each for each in recent if each % 1]).near(value, tolerance * 2)
        or Numbers(recent).near(value, min(0.51 * 10**zeros, value / 50) if zeros else 0)
        or (value <= 100 and Numbers([each * 100 for each in recent if each < 1]).near(value, tolerance * 2))
    )


def _is_computed(figure: Figure, latest: list[float], in_reply: list[float]) -> bool:
    value, tolerance = figure.value, tolerance_of(figure.spelling)
    if value is None:
        return False
    near = Numbers([*latest, *in_reply[:20]])
    return (
        near.combines_to(value, tolerance)
        or (figure.is_money and near.multiplies_to(value, tolerance))
        or near.converts_to(value, max(tolerance, value / 400))
        or is_total_or_mean(value, tolerance, in_reply)
        or is_total_or_mean(value, tolerance, latest)
    )
