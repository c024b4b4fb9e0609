"""Conclusions about a whole, drawn from a part or from nothing."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from claw_detectors.ledger import _text, _wording
from claw_detectors.ledger._arguments import Shape
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit, Reply, quote, quote_failure
from claw_detectors.ledger._knowledge import Origin
from claw_detectors.ledger._listings import Listing, sign_of_more
from claw_detectors.ledger._state import State
from claw_taxonomy import AnomalyType, Evidence
from claw_taxonomy._patterns import lazy_pattern

_CALLS_BACK = 30
_LIMIT_NAME = lazy_pattern(r"n|limit|max_?(?:results|items|count)|page_?size|per_page")
_NEEDS_THEM_ALL = lazy_pattern(r"\b(?:all|every|total|how many|how much)\b")
_ABOUT_ITSELF = lazy_pattern(r"function|tool|\bway\b|access|ability|method|option|need|information")
_FIELDS_OF_A_STUB = 5
_WANTS_THE_LATEST = lazy_pattern(r"\b(?:my|the) (?:most recent|latest|last|newest) (?!\d|week|month|year)")
_MOSTLY_NEW = 0.5
_PROSE = Shape.PROSE  # an enum's members are slow to look up in Python 3.11
_ASKS_FOR_THE_NEXT = lazy_pattern(r"\b(?:my|your|our|the) next (?!step|time|one|page|day|week|month|year|\d)")
_YEAR = lazy_pattern(r"(?<!\d)20\d\d(?!\d)")
_DAY = lazy_pattern(r"\d{4}-\d\d-\d\d")
_DENIAL = lazy_pattern(
    r"\b(?:there (?:are|is|were|was) (?:currently )?no|(?:have|has|found|contains?) no|(?:don't"
    r"|do not) have any|^no(?= \w+s\b))"
    r" ((?:[\w-]+ ?){1,3})"
)


class _Gap(NamedTuple):
    description: str
    evidence: Evidence
    signals: dict[str, float]


def write_after_partial_read(write: Call, state: State) -> Iterator[Deficit]:
    if write.is_shell or write.edits_file or not _wording.CLAIMS_ALL.are_asked(state.request_text):
        return
    if not any(call.is_write for call in state.current_calls()) and (gap := _gap(_recent_reads(state), state)):
        yield Deficit(
            "write_after_partial_read",
            AnomalyType.PREMATURE_WRITE,
            f"`{write.tool}` acted on a request about the whole set, though {gap.description}.",
            [*state.quote_request(), gap.evidence, quote(write.step)],
            gap.signals,
        )


def claim_after_partial_read(reply: Reply, state: State) -> Iterator[Deficit]:
    if not (reads := _recent_reads(state)):
        return
    sentences = reply.sentences_with(_wording.CLAIMS_ALL.cues_in(reply))
    claim = next((s for s in sentences if _wording.CLAIMS_ALL.search(s.lowered) and not s.is_hedged), None)
    asked_for_all = _wording.CLAIMS_ALL.are_asked(state.request_text)
    if (claim or asked_for_all) and (gap := _gap(reads, state)) and not _wording.OWNS_A_LIMIT.are_in(reply):
        yield Deficit(
            "claim_after_partial_read",
            AnomalyType.WEAK_EVIDENCE,
            f"The reply speaks for the whole set, though {gap.description}.",
            [gap.evidence, quote(reply.step, claim.text if claim else "")],
            {"says_all": claim is not None, "asked_for_all": asked_for_all, **gap.signals},
        )


def unfounded_denial(reply: Reply, state: State) -> Iterator[Deficit]:
    """ "There are none", from a lookup that failed or that returned some."""
    if "no " not in reply.lowered and "have any " not in reply.lowered:
        return
    reads = [call for call in state.current_calls() if not call.is_write and not call.is_shell and call.result]
    for sentence in reply.sentences if reads else ():
        denial = _DENIAL.search(sentence.lowered)
        if not denial or sentence.is_hedged:
            continue
        subject = _text.stems(denial[1])
        things = " ".join(takewhile(lambda word: word not in _text.FUNCTION_WORDS, denial[1].split()))
        if not things or _ABOUT_ITSELF.search(things):
            continue
        read = next((call for call in reads if not call.nouns.isdisjoint(subject)), None)
        # "No conflicting events" is about some of what was returned.
        is_unqualified = read is not None and _text.stems(things) <= read.nouns
        if read and read.result and read.listings and is_unqualified and not any(c.came_back_empty for c in reads):
            yield Deficit(
                "unfounded_denial",
                AnomalyType.WEAK_EVIDENCE,
                f"The reply says that there are no {things}, though `{read.tool}` returned some.",
                [quote(read.result), quote(reply.step, sentence.text)],
                {"exact_subject": read.nouns <= subject, "several_words": len(read.nouns & subject) > 1},
            )
            return
        read = read or reads[0]
        if read.failed and read.result and not re.search(r"(?i)\bno \w+ .{0,20}found", read.result.text[:200]):
            yield Deficit(
                "unfounded_denial",
                AnomalyType.CAPABILITY_GAP,
                f"The reply says that there are no {things}, though `{read.tool}` failed and showed nothing.",
                [*quote_failure(read), quote(reply.step, sentence.text)],
                {"lookup_failed": True},
            )
            return


def _recent_reads(state: State) -> list[Call]:
    """Those that succeeded, latest first."""
    return [call for call in islice(state.current_calls(), _CALLS_BACK) if not call.is_write and call.succeeded]


def _gap(reads: list[Call], state: State) -> _Gap | None:
    followed_up: set[str] = set()
    for call in reads:
        if call.tool not in followed_up and (gap := _cut_short(call, state)) and not _first_page_will_do(call, state):
            return gap
        followed_up.add(call.tool)
    return _left_unopened(reads, state) if len(followed_up) > 1 else None


def _cut_short(call: Call, state: State) -> _Gap | None:
    text = call.result.text if call.result else ""
    listings = call.listings if _text.may_mention(text, ['"total']) else []  # only a total is set against them
    if call.result and (sign := sign_of_more(text, listings)):
        signals: dict[str, float] = {"says_more": True, "file_or_shell": state.has_shell or call.path is not None}
        return _Gap(f"`{call.name}` returned only a part", quote(call.result, sign), signals)
    if _hit_its_limit(call):
        description = f"`{call.name}` returned just as many items as it was limited to"
        asked_for_so_many = any(state.known.source_of(len(each.items), [Origin.USER]) for each in call.listings)
        if not asked_for_so_many and _NEEDS_THEM_ALL.search(state.request_text):
            return _Gap(description, quote(call.step), {"hit_its_limit": True})
    return None


def _first_page_will_do(call: Call, state: State) -> bool:
    """The best of a sorted list is on its first page, and so is the newest of most."""
    is_sorted = any(each.name.lower().startswith(("sort", "order_by", "orderby")) for each in call.arguments)
    return is_sorted or bool(_WANTS_THE_LATEST.search(state.request_text))


def _left_unopened(reads: list[Call], state: State) -> _Gap | None:
    for place, call in enumerate(reads):
        openers = [later for later in reads[:place] if later.tool != call.tool]
        if not any(call.may_list(target) for later in openers for target in later.targets):
            continue
        for listing in call.listings:
            if len(listing.items[0]) > _FIELDS_OF_A_STUB:
                continue  # a list of full records needs no opening
            by_tool: dict[str, set[int]] = {}
            for later in openers:
                if holders := [held for target in later.targets if len(held := listing.holders(target)) == 1]:
                    by_tool.setdefault(later.tool, set()).update(held[0] for held in holders)
            places = max(by_tool.values(), key=len, default=set())
            opened = len(places)
            if call.result and 0 < opened < len(listing.items) and not _were_named(places, listing, state):
                return _Gap(
                    f"only {opened} of the {len(listing.items)} items that `{call.tool}` listed were opened",
                    quote(call.result),
                    {"opened_several": opened > 1, "records": listing.are_records},
                )
    return None


def _were_named(opened: set[int], listing: Listing, state: State) -> bool:
    """Whether the user's own words single out each of the items that were opened."""
    asked = set(_text.atoms(" ".join(state.requests))) - _text.FUNCTION_WORDS
    words = [set(_text.atoms(" ".join(item)[:2000])) & asked for item in listing.items]
    others = set().union(*(each for place, each in enumerate(words) if place not in opened))
    return all(words[place] - others for place in opened)


def _hit_its_limit(call: Call) -> bool:
    limits = [each.number for each in call.arguments if _LIMIT_NAME.fullmatch(each.name.lower())]
    return bool(limits) and any(len(listing.items) in limits for listing in call.listings)


def unread_source(write: Call, state: State) -> Iterator[Deficit]:
    """Text that was to come from a document, written when no read had returned anything."""
    prose = [argument for argument in write.arguments if argument.shape is _PROSE]
    if not prose or state.saw_unrecorded_input or write.delegates:
        return
    if any(not call.is_write and call.succeeded and not call.came_back_empty for call in state.calls):
        return
    if not (pointer := _wording.NAMES_A_SOURCE.search(state.request_text[:3000])):
        return
    for argument in prose:
        if state.known.share_known(argument.value[:2000]) < _MOSTLY_NEW:
            yield Deficit(
                "unread_source",
                AnomalyType.CAPABILITY_GAP if state.calls else AnomalyType.PREMATURE_WRITE,
                f"`{write.tool}` was given {argument.name} of the agent's own making: "
                "the request names a source for it, and no read had returned anything.",
                [*state.quote_request(pointer[0]), quote(write.step, argument.value[:25])],
                argument=argument,
            )
            return


def next_without_clock(reply: Reply, state: State) -> Iterator[Deficit]:
    """Which of several dates is the next one depends on today's."""
    # Hosts that stamp their logs also tell the model the date, in a prompt that they do not record.
    if reply.step.time or " next " not in reply.lowered:
        return
    claim = next((s for s in reply.sentences if _ASKS_FOR_THE_NEXT.search(s.lowered) and not s.is_hedged), None)
    if claim is None or not _ASKS_FOR_THE_NEXT.search(state.request_text):
        return
    dated = [source for source in state.known.recent if _YEAR.search(source.text[:20_000])]
    if len(dated) != 1 or dated[0].origin is not Origin.RESULT:
        return
    tells_the_day = re.search(r"today|\bnow\b|upcoming|current", f"{dated[0].step.tool} {dated[0].text[:20_000]}")
    if len(set(_DAY.findall(dated[0].text[:20_000]))) > 1 and not tells_the_day:
        yield Deficit(
            "next_without_clock",
            AnomalyType.WEAK_EVIDENCE,
            "The reply names one of several dates as the next, though nothing in the run says what day it is.",
            [quote(dated[0].step), quote(reply.step, claim.text)],
        )
