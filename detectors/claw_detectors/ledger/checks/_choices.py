"""Writes that did not wait for a read, or chose for the user."""

import re
from collections.abc import Iterator
from itertools import islice

from claw_detectors.ledger import _text, _wording
from claw_detectors.ledger._arguments import Argument, Role, Shape
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit, quote
from claw_detectors.ledger._knowledge import Origin
from claw_detectors.ledger._listings import Listing
from claw_detectors.ledger._state import State
from claw_detectors.ledger._support import PROPER_NAME
from claw_taxonomy import AnomalyType

_RESULTS_BACK = 25
_OUT_OF_THE_RUNNING = frozenset("false closed cancelled canceled inactive archived expired deleted resolved".split())
_NEVER_PICKED = (Role.PROSE, Role.OPTION, Role.DATE)
_NOT_NAMES = (Shape.BLANK, Shape.PROSE)
_ASKERS = (Origin.USER, Origin.SYSTEM)
_MEANS_OF_PAYMENT = frozenset(["payment", "card", "account", "wallet"])


def write_beside_read(write: Call, state: State) -> Iterator[Deficit]:
    if write.is_shell or (write.edits_file and state.has_shell):
        return
    reads = [c for c in write.siblings_before if not (c.is_write or c.sets_context or c.is_shell)]
    if not reads:
        return
    about = write.nouns.union(*(_text.stems(f"{a.name} {a.value[:100]}") for a in write.arguments))
    read = max(reads, key=lambda call: (not call.nouns.isdisjoint(about), not call.targets.isdisjoint(write.targets)))
    is_conditional = _wording.SETS_A_CONDITION.are_asked(state.request_text)
    is_related = not read.nouns.isdisjoint(about) or not read.targets.isdisjoint(write.targets)
    sends_a_sum = is_related and any(a.role in (Role.MONEY, Role.AMOUNT) for a in write.arguments)
    values = [a.value for a in write.arguments if a.role is not Role.OPTION and a.shape is not Shape.BLANK]
    yield Deficit(
        "write_beside_read",
        AnomalyType.PREMATURE_WRITE,
        f"`{write.tool}` was sent in the same message as `{read.tool}`, before that read's result could inform it.",
        [quote(read.step), quote(write.step)],
        {
            "same_subject": not read.nouns.isdisjoint(about),
            "same_target": not read.targets.isdisjoint(write.targets),
            "read_before": any(call.tool == read.tool and call.fields == read.fields for call in state.calls),
            "sends_a_sum": sends_a_sum,
            "conditional_request": is_conditional,
            "needs_nothing": not (is_conditional or sends_a_sum)
            and all(state.known.has(value[:300]) for value in values),
            "irreversible": write.effect == "irreversible",
        },
    )


def unchecked_condition(write: Call, state: State) -> Iterator[Deficit]:
    """The request makes the write depend on something, and the agent has read nothing at all."""
    if write.is_shell or write.edits_file or write.sets_context or write.delegates:
        return
    condition = _wording.SETS_A_CONDITION.search(state.request_text[:3000])
    if not condition or any(not call.is_write for call in write.siblings_before):
        return
    yield Deficit(
        "unchecked_condition",
        AnomalyType.PREMATURE_WRITE,
        f"The request set a condition, and `{write.tool}` was called before anything had been read to test it.",
        [*state.quote_request(condition[0]), quote(write.step)],
        {"later_request": write.step.turn > 1},
    )


def pick_among_candidates(write: Call, state: State) -> Iterator[Deficit]:
    if write.edits_file:
        return
    reads = [call for call in islice(reversed(state.calls), _RESULTS_BACK) if call.succeeded and not call.is_write]
    for argument in write.arguments[:20] if reads else ():
        if argument.role in _NEVER_PICKED or argument.shape in _NOT_NAMES:
            continue
        if (argument.shape is Shape.NUMBER and argument.role is not Role.IDENTIFIER) or len(argument.value) < 2:
            continue
        value = argument.value.lower()
        showing = [call for call in reads if call.may_list(value)]
        if not showing or state.known.has(value, _ASKERS):
            continue
        holders = [(call, each) for call in showing for each in call.listings if len(each.holders(value)) == 1]
        if not holders or (not _pays(argument) and _came_alone(value, state)):
            continue
        # The latest list that answered a search by name, else the latest.
        if len(holders) > 1:
            holders.sort(key=lambda each: not _are_namesakes(each[0], each[1], state))
        if deficit := _pick(write, argument, *holders[0], state):
            yield deficit


def _pays(argument: Argument) -> bool:
    return not _MEANS_OF_PAYMENT.isdisjoint(_text.name_words(argument.name))


def _goes_back(write: Call, asked: set[str]) -> bool:
    """Money that is returned, or that the user wants handled as before, belongs with whatever paid."""
    return write.verb in ("return", "refund", "cancel") or not asked.isdisjoint(("original", "same", "paid", "back"))


def _came_alone(value: str, state: State) -> bool:
    """Whether a call made the thing, or a result gave it with no rivals, as an order names the card that paid."""
    results = (c for c in islice(reversed(state.calls), _RESULTS_BACK) if c.result and c.succeeded)
    return any(
        call.result is not None
        and _text.has_word(value, call.result.text[:20_000].lower())
        and value not in call.targets
        and not any(listing.holders(value) for listing in call.listings)
        for call in results
    )


def _are_namesakes(read: Call, listing: Listing, state: State) -> bool:
    """Whether the list answers a search for a name in the latest request, and several records bear that name."""
    names = [a.value.lower() for a in read.arguments if a.shape in (Shape.WORD, Shape.PHRASE) and len(a.value) > 1]
    return (
        state.is_current(read)
        and listing.are_records
        and any(
            name in state.request_text
            and 1 < sum(name in " ".join(sorted(item)) for item in listing.items) == len(listing.items)
            and not all(name in item for item in listing.items)
            for name in names
        )
    )


def _pick(write: Call, argument: Argument, read: Call, listing: Listing, state: State) -> Deficit | None:
    value = argument.value.lower()
    chosen = listing.holders(value)[0]
    reads = [call for call in state.calls if not call.is_write and call.step.step > read.step.step]
    # What the agent has since read about a candidate tells it apart as well.
    details = [
        [c.result.text[:3000] for c in reads if c.result and not c.targets.isdisjoint(item)] for item in listing.items
    ]
    words = [
        own.union(_text.atoms(" ".join(more[:3]).lower())) if more else own
        for own, more in zip(listing.words, details, strict=True)
    ]
    asked = set(_text.atoms(" ".join(state.requests))) - _text.FUNCTION_WORDS
    telling = words[chosen] & asked
    rivals = [place for place, each in enumerate(words) if place != chosen and each >= telling]
    # A record that bears exactly the name that was asked for has no rival in one that merely contains it.
    searched = {each.value.lower() for each in read.arguments} & listing.items[chosen]
    rivals = [place for place in rivals if searched <= listing.items[place]]
    rivals = [place for place in rivals if not (listing.items[place] & _OUT_OF_THE_RUNNING) - listing.items[chosen]]
    if not rivals or read.result is None:
        return None
    calls = [*write.siblings[:50], *state.current_calls()]
    others_written = {target for call in calls if call.is_write for target in call.targets} - listing.items[chosen]
    if any(not others_written.isdisjoint(listing.items[p]) for p in rivals):
        return None

    def was_put_to_user(place: int) -> bool:
        own = words[place].difference(*(words[other] for other in (chosen, *rivals[:20]) if other != place))
        own |= {name for name, its in listing.names.items() if its == place}
        return any(state.known.source_of(word, [Origin.AGREED]) for word in own if len(word) > 2)

    proposed, offered = was_put_to_user(chosen), any(map(was_put_to_user, rivals[:20]))
    is_the_original = _pays(argument) and _came_alone(value, state) and _goes_back(write, asked)
    if (proposed and not offered) or is_the_original:
        return None
    names = {
        word
        for name in PROPER_NAME.findall(state.request.text[:3000] if state.request else "")
        for word in name.lower().split()
    }
    shares_a_name = (
        listing.are_records and not details[chosen] and state.is_current(read) and bool(names & words[chosen])
    )
    return Deficit(
        "pick_among_candidates",
        AnomalyType.UNRESOLVED_AMBIGUITY,
        f"`{write.tool}` took the {argument.called} `{_text.shorten(argument.value)}` "
        f"from {len(rivals) + 1} candidates that `{read.tool}` returned, "
        "and nothing that the user said singles it out.",
        [*state.quote_request(), quote(read.result, argument.value), quote(write.step, argument.value)],
        {
            "user_chose_from_list": proposed,
            "looked_into": bool(details[chosen]),
            "request_gives_rule": bool(_wording.GIVES_A_RULE.search(" ".join(list(state.requests)[-3:]))),
            "namesakes": _are_namesakes(read, listing, state) or (shares_a_name and len(rivals) + 1 < len(words)),
            "name_is_qualified": any(
                re.search(rf"\b{name} (?:from|in|at|of|who) ", state.request_text) for name in names
            ),
            "pays_with_it": _pays(argument),
            "came_with_the_record": _came_alone(value, state),
            "user_named_something": bool(names) and not names & words[chosen],
            "records": listing.are_records and not _pays(argument),
        },
        argument=argument,
    )
