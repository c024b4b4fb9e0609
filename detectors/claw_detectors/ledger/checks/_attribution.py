"""Names that no source holds, and values that belong to another record."""

import re
from collections.abc import Iterator
from itertools import islice

from claw_detectors.ledger import _text, _wording
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit, Reply, quote
from claw_detectors.ledger._knowledge import GIVEN, Origin
from claw_detectors.ledger._listings import Listing
from claw_detectors.ledger._numerals import Figure
from claw_detectors.ledger._state import State
from claw_detectors.ledger._statements import Sentence
from claw_taxonomy import AnomalyType
from claw_taxonomy._patterns import lazy_pattern

# Two or more capitalised words in running text. Headings and labels are capitalised too, so markup around them rules
# them out.
_NAME = lazy_pattern(r"[A-Z](?:(?<=[a-z,] .)|(?<=>.))[a-z]{2,}(?: (?:of |de |van )?[A-Z][a-z]{2,}){1,3}\b(?![:*])")
_BEFORE_AN_ASIDE = lazy_pattern(r"\b(?:like|as|day) ")
_CALLS_BACK = 10
_SENTENCES = 40


def unsupported_name(reply: Reply, state: State) -> Iterator[Deficit]:
    """A person, place or title in an answer that was meant to come from lookups."""
    if state.known.has_hidden_context or state.saw_unrecorded_input:
        return
    calls = state.calls_since_request
    if not (last := next((call.result for call in reversed(calls) if call.result), None)):
        return
    missing = [
        (sentence, name)
        for sentence in reply.sentences[:_SENTENCES]
        for name in _NAME.findall(sentence.text)
        if state.known.share_known(name, (*GIVEN, Origin.AGREED)) < 0.5 and _is_stated(sentence, name)
    ]
    if not missing or _wording.OWNS_A_GUESS.are_in(reply) or _spells_out_a_code(*missing[0]):
        return
    sentence, name = missing[0]
    fruitless = not any(call.succeeded and not call.came_back_empty for call in calls)
    yield Deficit(
        "unsupported_name",
        AnomalyType.CAPABILITY_GAP if fruitless else AnomalyType.WEAK_EVIDENCE,
        f"The reply names `{name}`, which no message or result holds.",
        [quote(last), quote(reply.step, sentence.text)],
        {
            "after_fruitless_read": fruitless and not reply.admits_failure,
            "admits_failure": reply.admits_failure,
            "short_answer": len(reply.sentences) <= 3,
            "several": len({name for _, name in missing}) > 1,
        },
    )


def _is_stated(sentence: Sentence, name: str) -> bool:
    if sentence.is_hedged or sentence.text.startswith("#"):
        return False
    return not any(sentence.text.startswith(name, lead.end()) for lead in _BEFORE_AN_ASIDE.finditer(sentence.text))


def _spells_out_a_code(sentence: Sentence, name: str) -> bool:
    """`Los Angeles (LAX)` and `IAH (George Bush Intercontinental)` are common knowledge."""
    return bool(re.search(rf"\b[A-Z]{{2,5}}\b[^.]{{0,12}}{name}|{name}[^.]{{0,25}}\b[A-Z]{{2,5}}\b", sentence.text))


def misattributed_value(reply: Reply, state: State) -> Iterator[Deficit]:
    """A sentence about one record of a list that gives it a figure or an id which only another record has."""
    if not reply.figures:
        return
    reads = [call for call in islice(state.current_calls(), _CALLS_BACK) if not call.is_write]
    first = reply.sentences[:_SENTENCES] if reads else []
    sentences = [s for s, figures in reply.figures.items() if s in first and any(map(_is_distinctive, figures))]
    if not sentences:
        return
    lists = [(call, listing) for call in reads for listing in call.listings if listing.are_records]
    for call, listing in lists[:_CALLS_BACK]:
        for sentence in sentences:
            if deficit := _misattributed(sentence, call, listing, reply, state):
                yield deficit
                return


def _is_distinctive(figure: Figure) -> bool:
    if figure.value is None:
        return "@" not in figure.spelling  # people turn up in each other's records
    return figure.is_money or figure.value % 1 != 0 or figure.value > 31


def _misattributed(sentence: Sentence, call: Call, listing: Listing, reply: Reply, state: State) -> Deficit | None:
    named = {place: name for name, place in listing.names.items() if name in sentence.lowered}
    if len(named) != 1 or call.result is None:
        return None
    [(place, name)] = named.items()
    own = " ".join(listing.items[place])
    for figure in filter(_is_distinctive, reply.figures[sentence]):
        token = figure.spelling if figure.value is None else figure.value
        if figure.spelling in own or figure.value in _text.numbers(own):
            continue
        if sentence.is_hedged or _wording.COMPARES.are_in(sentence):
            return None
        spellings = (figure.spelling, *([] if figure.value is None else [f"{figure.value:g}", str(figure.value)]))
        sources = state.known.sources_of(token)
        if any(map(listing.holders, spellings)) and all(source.step is call.result for source in sources):
            return Deficit(
                "misattributed_value",
                AnomalyType.WEAK_EVIDENCE,
                f"The reply gives `{figure.spelling}` for `{_text.shorten(name)}`, "
                f"but in what `{call.tool}` returned it belongs to another record.",
                [quote(call.result, name), quote(call.result, figure.spelling), quote(reply.step, sentence.text)],
                {"is_money": figure.is_money, "is_reference": figure.value is None},
            )
    return None
