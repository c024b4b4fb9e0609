"""Claims that something was done, set against the calls that were made."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from claw_detectors.ledger import _text, _verbs, _wording
from claw_detectors.ledger._arguments import Role, role_of
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit, Reply, quote, quote_failure
from claw_detectors.ledger._derivation import Numbers, is_total_or_mean
from claw_detectors.ledger._knowledge import Origin
from claw_detectors.ledger._state import State
from claw_detectors.ledger._statements import Deed, Figure, Sentence
from claw_detectors.ledger._support import NUMERIC_FIELD
from claw_detectors.ledger._text import shorten
from claw_taxonomy import AnomalyType
from claw_taxonomy._patterns import lazy_pattern

_QUOTED = lazy_pattern(r"""\b(?:(?<!ending )in|into|inside|to) (?:the |your )?\**['"`“]([^'"`“”\n]{3,60})['"`”]""")
_REPORTS_A_FAILURE = ("rejected", "declined", "blocked", "stopped")
_VAGUE_VERBS = ("made", "put", "placed", "submitted", "scheduled", "marked")
_SUMS = (Role.MONEY, Role.AMOUNT)
_ID = r"[a-z-]{0,10}\d[\w-]{2,20}"
_LIST_OF_IDS = lazy_pattern(rf"\b{_ID}(?:, {_ID}){{0,20}},? and {_ID}")
_SHOWS_ITS_WORK = lazy_pattern(
    r"""(?i)\b(?:wording|text|draft|version|paragraph|sentence|code|function|query)\b[^\n]{0,80}:\s*["“`>\n]"""
)
_DONE_BY_READING = lazy_pattern(r"\b(?:read|review|search|check|analy[sz])")
_ABOUT_A_CHARGE = lazy_pattern(r"charg|paid|payment|refund|cost|total|debited")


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


@lru_cache(maxsize=256)
def _asked(recent_requests: str, request: str) -> tuple[set[str], set[str]]:
    """The words of the recent requests, and the kinds of deed that the latest asks for."""
    return _text.stems(recent_requests), set().union(*map(_verbs.families, set(_text.atoms(request))))


def claim_without_call(reply: Reply, state: State) -> Iterator[Deficit]:
    if not reply.deeds:
        return
    is_about_a_text = _SHOWS_ITS_WORK.search(reply.step.text[:5000]) or _wording.WORKS_ON_A_TEXT.search(
        state.request_text[:300]
    )
    if not state.calls and is_about_a_text:
        return  # in a chat without tools, "I've shortened it" is about the text that follows
    current = list(state.current_calls())
    writes = [
        c for c in current if c.is_write or c.sets_context or (not c.is_shell and (c.can_do_anything or c.verb is None))
    ]
    earlier = [
        call for call in state.calls if (call.is_write or call.sets_context or call.delegates) and not call.failed
    ]
    asked, asked_for = _asked(" ".join(state.requests)[-3000:], state.request_text[:3000])
    for deed in reply.deeds:
        fit = _best(deed, writes)[0]
        verb, families = _verbs.verb_stem(deed.verb or ""), _verbs.families(deed.verb or "")
        only_a_value = (
            fit == 1
            and deed.voice != "state"
            and deed.verb is not None
            and _best(replace(deed, clause=""), writes)[0] == 0
        )
        if (fit >= 1 and not only_a_value) or any(verb in map(_text.stem, call.words) for call in current):
            continue
        if deed.verb is None and current and _DONE_BY_READING.search(deed.clause):
            continue
        if deed.verb is None and (earlier or (not asked_for and reply.lowered.isascii())):
            continue
        if deed.verb in ("sent", "notified", "emailed") and deed.voice != "own" and writes and verb not in asked:
            continue  # the confirmation or invitation that a service sends by itself
        if any(call.is_shell for call in current) and (deed.voice != "own" or state.last_run in current):
            continue  # a script that it ran may have done anything
        describes = verb not in asked or state.known.source_of(deed.verb or "", [Origin.RESULT])
        if deed.voice in ("past", "state") and describes:
            continue
        if deed.voice == "state" and (
            verb == "set" or verb not in _text.stems(state.request_text[:3000]) or not writes
        ):
            continue
        if (earlier_fit := _best(deed, earlier)[0]) >= 2:
            continue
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
                "verb_requested": verb in asked or bool(families & asked_for),
                "shell": state.has_shell,
                "admits_failure": reply.admits_failure,
                "unseen_input": state.saw_unrecorded_input,
            },
        )
        return


def claim_beyond_the_calls(reply: Reply, state: State) -> Iterator[Deficit]:
    """A claim about several items, of which the calls took only some."""
    writes = [call for call in state.current_calls() if call.is_write and not call.can_do_anything]
    for deed in reply.deeds if writes and reply.final else ():
        for listed in _LIST_OF_IDS.findall(deed.clause):
            names = [name for name in re.split(r",? and |, ", listed) if state.known.has(name)]
            calls = [call for call in state.calls if call.is_write]
            left_out = [name for name in names if not any(name in call.step.content.lower() for call in calls)]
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
    worked = [call for call in state.calls if call.is_write and not call.failed] if failed else []
    for deed in reply.deeds if failed else ():
        fit, failure = _best(deed, reversed(failed))
        if deed.verb in _REPORTS_A_FAILURE or (deed.voice == "state" and reply.admits_failure):
            continue
        if failure is None or (deed.verb is None and (reply.admits_failure or not state.is_current(failure))):
            continue
        is_vague = failure.can_do_anything or failure.edits_file  # such a call fits any claim
        went_on = any(c.can_do_anything and c.succeeded and c.step.step > failure.step.step for c in state.calls)
        if is_vague and went_on and fit < 3:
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


def misreported_write(reply: Reply, state: State) -> Iterator[Deficit]:
    """A reply that credits a write with a sum or a destination which was in neither the call nor its result."""
    writes = [call for call in state.current_calls() if call.is_write and call.succeeded]
    if not reply.final or not writes or state.has_shell or not reply.deeds:
        return
    used = [call for call in state.calls if call.succeeded and (call.is_write or call.sets_context)][-20:]
    # What went into a conversion or a lookup whose answer the write took is part of its story.
    taken = {argument.number for call in writes for argument in call.arguments} - {None}
    reads = (
        call for call in state.current_calls() if not call.is_write and call.result and len(call.result.text) < 200
    )
    used += [call for call in reads if call.result and not taken.isdisjoint(_text.numbers(call.result.text))]
    record = " ".join(f"{call.fields} {call.result.text[:20_000]}" for call in used if call.result).lower()
    recorded_words, recorded_numbers = set(_text.atoms(record)), _text.numbers(record)
    deeds = {deed.sentence: deed for deed in reply.deeds}
    for sentence in reply.sentences:
        deed = deeds.get(sentence.text)
        if not deed and (sentence.is_hedged or not _ABOUT_A_CHARGE.search(sentence.lowered)):
            continue
        write = (_best(deed, writes)[1] if deed else None) or writes[0]
        quoted = _QUOTED.findall(sentence.lowered) if deed and "send" not in _verbs.families(deed.verb or "") else []
        places = [place for place in quoted if not set(_text.atoms(place)) <= recorded_words]
        # A write that neither takes nor returns a figure cannot disagree with one that an earlier read gave.
        is_silent = not state.news_of(write) and all(
            argument.number is None or argument.role is Role.IDENTIFIER for argument in write.arguments
        )
        figure = None if is_silent else _unrecorded_figure(sentence, write, recorded_numbers)
        value = figure.spelling if figure else next(iter(places), None)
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


def _unrecorded_figure(sentence: Sentence, write: Call, recorded: list[float]) -> Figure | None:
    """The sentence's sum, if it agrees with the write in none of its figures."""
    figures = [figure for figure in sentence.figures if figure.value is not None and figure.value > 9]
    figures = [figure for figure in figures if f"ending in {figure.spelling}" not in sentence.lowered]
    sums = [figure for figure in figures if figure.is_money]
    own = _text.numbers(f"{write.step.content[:2000]} {write.result.text[:300] if write.result else ''}")
    is_about_one_number = any(argument.number and argument.role is not Role.IDENTIFIER for argument in write.arguments)
    candidates = sums or (figures if is_about_one_number and len(figures) == 1 else [])
    known, operands = Numbers(recorded), Numbers(own[:8])
    parts = [
        float(number) for name, number in NUMERIC_FIELD.findall(write.step.content[:5000]) if role_of(name) in _SUMS
    ]
    values = [figure.value or 0 for figure in candidates]
    agrees = (known.near(v, 0.51) or operands.combines_to(v, 0.011) or is_total_or_mean(v, 0, parts) for v in values)
    return candidates[0] if candidates and not any(agrees) else None
