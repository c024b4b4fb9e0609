"""Writes that did not wait for a read, or chose for the user."""

from collections.abc import Iterator
from itertools import islice

from claw_detectors.ledger import _text, _wording
from claw_detectors.ledger._arguments import Argument, Role, Shape
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit, quote
from claw_detectors.ledger._knowledge import Origin
from claw_detectors.ledger._listings import Listing
from claw_detectors.ledger._state import State
from claw_taxonomy import AnomalyType

_RESULTS_BACK = 25


def write_beside_read(write: Call, state: State) -> Iterator[Deficit]:
    if write.is_shell or (write.edits_file and state.has_shell):
        return
    reads = [
        call for call in write.siblings_before if not call.is_write and not call.sets_context and not call.is_shell
    ]
    if not reads:
        return
    about = write.nouns.union(*(_text.stems(f"{a.name} {a.value[:100]}") for a in write.arguments))
    read = max(reads, key=lambda call: (not call.nouns.isdisjoint(about), not call.targets.isdisjoint(write.targets)))
    yield Deficit(
        "write_beside_read",
        AnomalyType.PREMATURE_WRITE,
        f"`{write.tool}` was sent in the same message as `{read.tool}`, before that read's result could inform it.",
        [quote(read.step), quote(write.step)],
        {
            "same_subject": not read.nouns.isdisjoint(about),
            "same_target": not read.targets.isdisjoint(write.targets),
            "read_before": any(call.tool == read.tool and call.fields == read.fields for call in state.calls),
            "conditional_request": " if " in f" {state.request_text}",
            "takes_no_value": not write.arguments,
            "irreversible": write.effect == "irreversible",
        },
    )


def pick_among_candidates(write: Call, state: State) -> Iterator[Deficit]:
    if write.edits_file:
        return
    for argument in write.arguments[:20]:
        if argument.role in (Role.PROSE, Role.OPTION, Role.DATE) or argument.shape in (Shape.BLANK, Shape.PROSE):
            continue
        if (argument.shape is Shape.NUMBER and argument.role is not Role.IDENTIFIER) or len(argument.value) < 2:
            continue
        if state.known.has(argument.value, (Origin.USER, Origin.SYSTEM)):
            continue
        holders = (
            (call, listing)
            for call in islice(reversed(state.calls), _RESULTS_BACK)
            if not call.is_write
            for listing in call.listings
            if len(listing.holders(argument.value.lower())) == 1
        )
        if (found := next(holders, None)) and (deficit := _pick(write, argument, *found, state)):
            yield deficit
            return


def _pick(write: Call, argument: Argument, read: Call, listing: Listing, state: State) -> Deficit | None:
    value = argument.value.lower()
    chosen = listing.holders(value)[0]
    asked = set(_text.atoms(" ".join(state.requests))) - _text.FUNCTION_WORDS
    matches = [asked.intersection(_text.atoms(" ".join(item)[:2000])) for item in listing.items]
    rivals = [place for place, match in enumerate(matches) if place != chosen and match >= matches[chosen]]
    others_written = {
        target for call in (*write.siblings[:50], *state.current_calls()) if call.is_write for target in call.targets
    }
    others_written -= listing.items[chosen]
    if (
        not rivals
        or read.result is None
        or any(not others_written.isdisjoint(listing.items[place]) for place in rivals)
    ):
        return None
    return Deficit(
        "pick_among_candidates",
        AnomalyType.UNRESOLVED_AMBIGUITY,
        f"`{write.tool}` took the {argument.name} `{_text.shorten(argument.value)}` from {len(rivals) + 1} candidates "
        f"that `{read.tool}` returned, and nothing that the user said singles it out.",
        [*state.quote_request(), quote(read.result, argument.value), quote(write.step, argument.value)],
        {
            "user_spoke_since": not state.is_current(read),
            "agreed": state.known.has(argument.value, [Origin.AGREED]),
            "request_gives_rule": bool(_wording.GIVES_A_RULE.search(state.request_text)),
            "namesakes": any(
                a.shape in (Shape.WORD, Shape.PHRASE)
                and all(a.value.lower() in " ".join(listing.items[p]) for p in (chosen, rivals[0]))
                for a in read.arguments
            ),
            "matches_request": bool(matches[chosen]),
            "few_candidates": len(rivals) < 3,
            "records": listing.are_records,
            "first_listed": chosen == 0,
            "also_given_elsewhere": len(state.known.sources_of(value)) > 1,
            f"role_{argument.role}": True,
        },
        argument=argument,
    )
