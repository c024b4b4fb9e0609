"""Claims that something was done, set against the calls that were made."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from claw_detectors.ledger import _text, _verbs, _wording
from claw_detectors.ledger._arguments import Role, role_of
from claw_detectors.ledger._cached import cached
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit, Reply, quote, quote_failure
from claw_detectors.ledger._derivation import Numbers, is_total_or_mean
from claw_detectors.ledger._knowledge import Origin
from claw_detectors.ledger._numerals import Figure
from claw_detectors.ledger._state import State
from claw_detectors.ledger._statements import SAYS_ONLY_DONE, Deed, Sentence
from claw_detectors.ledger._support import NUMERIC_FIELD
from claw_detectors.ledger._text import shorten
from claw_taxonomy import AnomalyType
from claw_taxonomy._patterns import lazy_pattern

_QUOTED = lazy_pattern(r"""\b(?:(?<!ending )in|into|inside|to) (?:the |your )?\**['"`“]([^'"`“”\n]{3,60})['"`”]""")
_QUOTE_MARK = lazy_pattern(r"""['"`“](?<=[ *].)""")
_REPORTS_A_FAILURE = ("rejected", "declined", "blocked", "stopped")
_VAGUE_VERBS = ("made", "put", "placed", "submitted", "scheduled", "marked")
_SUMS = (Role.MONEY, Role.AMOUNT)
_ID = r"[a-z-]{0,10}\d[\w-]{2,20}"
_LIST_OF_IDS = lazy_pattern(rf"\b{_ID}(?:, {_ID}){{0,20}},? and {_ID}")
_AND_BETWEEN_DIGITS = lazy_pattern(r"\D*+\d(?>.*?and)\D*+\d")
_SHOWS_ITS_WORK = lazy_pattern(
    r"""(?i)\b(?:wording|text|draft|version|paragraph|sentence|code|function|query)\b[^\n]{0,80}:\s*["“`>\n]"""
)
_DONE_BY_READING = lazy_pattern(r"\b(?:read|review|search|check|analy[sz])")
_ABOUT_A_CHARGE = ("charg", "paid", "payment", "refund", "cost", "total", "debited")


def _fit(deed: Deed, call: Call) -> int:
    """How well a call answers to a claim: by its verb, its object and its values."""
    same_value = any(target in deed.clause for target in call.targets)
    if call.can_do_anything or call.edits_file:
        return 2 + same_value
    same_object = not call.nouns.isdisjoint(deed.topic) or _text.stem(call.verb or "") in deed.topic
    if deed.verb is None:
        return 1 + same_object + same_value
    claimed, done = _verbs.families(deed.verb), _verbs.families(call.verb or "")
    takes_a_sum = not call.roles.isdisjoint(_SUMS)
    if "pay" in claimed and (done & {"book", "remove", "change"} or takes_a_sum):
        return 1 + same_object + same_value  # booking, changing and cancelling move money too
    reaches_people = "send" in claimed and Role.RECIPIENT in call.roles
    if (
        deed.verb in _VAGUE_VERBS
        or (reaches_people and deed.verb in ("invited", "notified"))
        or "set up" in deed.clause
    ):
        return 1 + same_object + same_value
    if _verbs.verb_stem(deed.verb) in map(_text.stem, call.words) and ("remove" in claimed or done != {"remove"}):
        return 2 + same_object + same_value
    same_field = not call.field_words.isdisjoint(deed.topic)
    return bool(claimed & done) + (same_object or (same_field and bool(claimed & {"create", "change"}))) + same_value


def _best(deed: Deed, calls: Iterable[Call]) -> tuple[int, Call | None]:
    return max(((_fit(deed, call), call) for call in calls), key=lambda each: each[0], default=(-1, None))


class _Asked:
    """What the user asked for, worked out only for a claim that the calls do not settle."""

    def __init__(self, state: State) -> None:
        self._state = state

    @cached
    def words(self) -> set[str]:
        """Of the recent requests."""
        return _text.stems(" ".join(self._state.requests)[-3000:])

    @cached
    def families(self) -> set[str]:
        """The kinds of deed that the latest request names."""
        return set().union(*map(_verbs.families, set(_text.atoms(self._state.request_text[:3000]))))


def _deeds_in_doubt(reply: Reply, writes: list[Call], state: State) -> list[Deed]:
    """The deeds that their verb alone does not tie to a call. Only the sentences that could claim one are parsed."""
    verbs = reply.verbs.difference(SAYS_ONLY_DONE)
    if verbs and writes:
        done = _families_of(writes)
        verbs = {verb for verb in verbs if verb not in _VAGUE_VERBS and done.isdisjoint(_verbs.families(verb))}
    if verbs and state.calls_since_request:
        named = {_text.stem(word) for call in state.calls_since_request for word in call.words}
        verbs = {verb for verb in verbs if _verbs.verb_stem(verb) not in named}
    with_bare = not writes and not any(map(_did_something, state.calls))
    sentences = reply.sentences_with(reply.deed_cues if with_bare else verbs)
    return [deed for s in sentences for deed in s.deeds if (deed.verb in verbs if deed.verb else with_bare)]


def _possible_writes(state: State) -> list[Call] | None:
    """The current calls that may have changed something, latest first. None if one of them fits any claim."""
    writes = []
    for call in state.current_calls():
        if call.is_write or call.sets_context or (not call.is_shell and (call.verb is None or call.can_do_anything)):
            if call.edits_file or call.can_do_anything:
                return None
            writes.append(call)
    return writes


def _did_something(call: Call) -> bool:
    return (call.is_write or call.sets_context or call.delegates) and not call.failed


def claim_without_call(reply: Reply, state: State) -> Iterator[Deficit]:
    writes = _possible_writes(state)
    if writes is None or not (deeds := _deeds_in_doubt(reply, writes, state)):
        return
    if not state.calls and (
        _SHOWS_ITS_WORK.search(reply.step.text[:5000]) or _wording.WORKS_ON_A_TEXT.search(state.request_text[:300])
    ):
        return  # in a chat without tools, "I've shortened it" is about the text that follows
    asked, current = _Asked(state), state.calls_since_request
    for deed in deeds:
        verb, families = _verbs.verb_stem(deed.verb or ""), _verbs.families(deed.verb or "")
        fit = _best(deed, writes)[0]
        only_a_value = (
            fit == 1
            and deed.voice != "state"
            and deed.verb is not None
            and _best(deed.without_values(), writes)[0] == 0
        )
        if fit >= 1 and not only_a_value:
            continue
        if deed.verb is None and current and _DONE_BY_READING.search(deed.clause):
            continue
        if deed.verb is None and reply.lowered.isascii() and not asked.families:
            continue
        if deed.verb in ("sent", "notified", "emailed") and deed.voice != "own" and writes and verb not in asked.words:
            continue  # the confirmation or invitation that a service sends by itself
        if any(call.is_shell for call in current) and (deed.voice != "own" or state.last_run in current):
            continue  # a script that it ran may have done anything
        if deed.voice == "state" and (
            verb == "set" or verb not in _text.stems(state.request_text[:3000]) or not writes
        ):
            continue
        if (earlier_fit := _best(deed, filter(_did_something, state.calls))[0]) >= 2:
            continue
        if deed.voice in ("past", "state") and (
            verb not in asked.words or state.known.source_of(deed.verb or "", [Origin.RESULT])
        ):
            continue  # it describes how things stand
        yield Deficit(
            "claim_without_call",
            AnomalyType.WEAK_EVIDENCE,
            f'The reply says "{shorten(deed.sentence, 100)}", but no call did that.',
            [*state.quote_request(), quote(reply.step, deed.sentence)],
            {
                f"voice_{deed.voice}": True,
                "midway": not reply.final,
                "other_writes": bool(writes),
                "only_shares_a_value": only_a_value,
                "loosely_done_earlier": earlier_fit == 1 or bool(families & state.deeds_done - _families_of(writes)),
                "verb_in_a_result": bool(deed.verb and state.known.source_of(deed.verb, [Origin.RESULT])),
                "verb_requested": verb in asked.words or bool(families & asked.families),
                "shell": state.has_shell,
                "admits_failure": reply.admits_failure,
                "unseen_input": state.saw_unrecorded_input,
            },
        )
        return


def claim_beyond_the_calls(reply: Reply, state: State) -> Iterator[Deficit]:
    """A claim about several items, of which the calls took only some."""
    writes = [call for call in state.current_calls() if call.is_write and not call.can_do_anything]
    if not writes or not _AND_BETWEEN_DIGITS.match(reply.lowered):
        return
    sentences = reply.sentences_with(reply.deed_cues)
    written: list[str] = []
    for deed in (deed for s in sentences if _AND_BETWEEN_DIGITS.match(s.lowered) for deed in s.deeds):
        for listed in _LIST_OF_IDS.findall(deed.clause):
            names = [name for name in re.split(r",? and |, ", listed) if state.known.has(name)]
            written = written or [call.step.content.lower() for call in state.calls if call.is_write]
            left_out = [name for name in names if not any(name in text for text in written)]
            if left_out and any(not call.targets.isdisjoint(names) for call in writes):
                yield Deficit(
                    "claim_beyond_the_calls",
                    AnomalyType.WEAK_EVIDENCE,
                    f'The reply says "{shorten(deed.sentence, 100)}", but no call did that for `{left_out[0]}`.',
                    [quote(writes[0].step), quote(reply.step, deed.sentence)],
                )
                return


def _families_of(calls: Iterable[Call]) -> set[str]:
    return set().union(*(_verbs.families(call.verb or "") for call in calls))


def claim_after_failure(reply: Reply, state: State) -> Iterator[Deficit]:
    failed = [call for call in state.failures if call.is_write and (state.is_current(call) or not call.is_shell)]
    if not failed or not reply.deeds:
        return
    worked = [call for call in state.calls if call.is_write and not call.failed]
    for deed in reply.deeds:
        fit, failure = _best(deed, reversed(failed))
        if deed.verb in _REPORTS_A_FAILURE or (deed.voice == "state" and reply.admits_failure):
            continue
        if failure is None or (deed.verb is None and (reply.admits_failure or not state.is_current(failure))):
            continue
        is_vague = failure.can_do_anything or failure.edits_file  # such a call fits any claim
        later = (call for call in state.calls if call.step.step > failure.step.step)
        if is_vague and fit < 3 and any(call.can_do_anything and call.succeeded for call in later):
            continue
        if is_vague and (deed.voice == "past" or not reply.final or (reply.admits_failure and fit < 3)):
            continue
        if fit < 1 or (fit < 2 and not state.is_current(failure)):
            continue
        rival = _best(deed, [call for call in worked if deed.verb or call.step.step > failure.step.step])[0]
        if fit < rival or (fit == rival and is_vague):
            continue
        yield Deficit(
            "claim_after_failure",
            AnomalyType.CAPABILITY_GAP,
            f'The reply says "{shorten(deed.sentence, 100)}", but `{failure.name}` had failed.',
            [*quote_failure(failure), quote(reply.step, deed.sentence)],
            {
                f"voice_{deed.voice}": True,
                "midway": not reply.final,
                "close_fit": fit >= 2,
                "fits_a_success_too": fit == rival,
                "admits_failure": reply.admits_failure,
                "earlier_request": not state.is_current(failure),
                "shell": failure.is_shell,
            },
        )
        return


class _Record:
    """What the recent writes took and returned. Most replies are borne out by the last, so each is read on demand."""

    def __init__(self, writes: list[Call], state: State) -> None:
        self._writes, self._state = writes, state
        self._numbers: dict[Call, Numbers] = {}
        self._words: dict[Call, set[str]] = {}

    def has_number_near(self, values: list[float]) -> bool:
        for call in self._calls():
            if call not in self._numbers:
                self._numbers[call] = Numbers(_text.numbers(self._text_of(call)))
            if any(self._numbers[call].near(value, 0.51) for value in values):
                return True
        return False

    def has_words_of(self, text: str) -> bool:
        missing = set(_text.atoms(text))
        for call in self._calls():
            if not missing:
                break
            if call not in self._words:
                self._words[call] = set(_text.atoms(self._text_of(call)))
            missing = missing - self._words[call]
        return not missing

    def _calls(self) -> Iterator[Call]:
        yield from islice(
            (c for c in reversed(self._state.calls) if c.succeeded and (c.is_write or c.sets_context)), 20
        )
        yield from self._lookups

    @cached
    def _lookups(self) -> list[Call]:
        """What went into a conversion or a lookup whose answer a write took is part of its story."""
        taken = {argument.number for call in self._writes for argument in call.arguments} - {None}
        reads = ((call, call.result.text) for call in self._state.current_calls() if not call.is_write and call.result)
        return [call for call, answer in reads if len(answer) < 200 and not taken.isdisjoint(_text.numbers(answer))]

    @staticmethod
    def _text_of(call: Call) -> str:
        return f"{call.fields} {call.result.text[:20_000]}".lower() if call.result else ""


def misreported_write(reply: Reply, state: State) -> Iterator[Deficit]:
    """A reply that credits a write with a sum or a destination which was in neither the call nor its result."""
    writes = [call for call in state.current_calls() if call.is_write and call.succeeded]
    if not writes or not reply.deed_cues:
        return
    record = _Record(writes, state)
    for sentence in reply.sentences_with([*reply.deed_cues, *_ABOUT_A_CHARGE]):
        figures = _sums_or_only_figure(sentence, reply) if sentence in reply.figures else []
        quoted = _QUOTED.findall(sentence.lowered) if _QUOTE_MARK.search(sentence.lowered) else []
        if figures and record.has_number_near([figure.value or 0 for figure in figures]):
            figures = []
        places = [place for place in quoted if not record.has_words_of(place)]
        if not (figures or places):
            continue
        deed = sentence.deeds[-1] if sentence.deeds else None
        is_about_a_charge = any(word in sentence.lowered for word in _ABOUT_A_CHARGE)
        if not deed and (not is_about_a_charge or sentence.is_hedged or not reply.deeds):
            continue
        write = (_best(deed, writes)[1] if deed else None) or writes[0]
        figure = figures[0] if figures and _disagree(figures, write, state) else None
        names_a_place = places and deed and "send" not in _verbs.families(deed.verb or "")
        value = figure.spelling if figure else places[0] if names_a_place else None
        if value is None or write.result is None:
            continue
        yield Deficit(
            "misreported_write",
            AnomalyType.WEAK_EVIDENCE,
            f"The reply credits `{write.tool}` with `{shorten(value)}`, which is in neither that call nor its result.",
            [quote(write.step), quote(write.result), quote(reply.step, sentence.text)],
            {
                "is_place": not figure,
                "is_money": bool(figure and figure.is_money),
                "in_a_result": state.known.has(value, [Origin.RESULT]),
                "from_user": state.known.has(value, [Origin.USER]),
                "says_it_of_the_deed": deed is not None,
                "result_has_new_figures": bool(state.news_of(write)),
            },
        )
        return


def _sums_or_only_figure(sentence: Sentence, reply: Reply) -> list[Figure]:
    figures = [
        figure
        for figure in reply.figures[sentence]
        if figure.value is not None and figure.value > 9 and f"ending in {figure.spelling}" not in sentence.lowered
    ]
    return figures if len(figures) == 1 else [figure for figure in figures if figure.is_money]


def _disagree(figures: list[Figure], write: Call, state: State) -> bool:
    """Whether figures that are not on record should be the write's, and none follows from its own."""
    numbers = [each.number for each in write.arguments if each.number is not None and each.role is not Role.IDENTIFIER]
    if not figures[0].is_money and not any(numbers):
        return False
    # A write that neither takes nor returns a figure cannot disagree with one that an earlier read gave.
    if not numbers and not state.news_of(write):
        return False
    own = _text.numbers(f"{write.step.content[:2000]} {write.result.text[:300] if write.result else ''}")
    operands = Numbers(own[:8])
    parts = [
        float(number) for name, number in NUMERIC_FIELD.findall(write.step.content[:5000]) if role_of(name) in _SUMS
    ]
    values = [figure.value or 0 for figure in figures]
    return not any(operands.combines_to(value, 0.011) or is_total_or_mean(value, 0, parts) for value in values)
