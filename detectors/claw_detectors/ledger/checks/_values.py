"""Values in a write that nobody gave the agent, or gave it for something else."""

import re
from collections.abc import Iterator

from claw_detectors.ledger import _text, _verbs, _wording
from claw_detectors.ledger._arguments import TEMPLATE_SLOT, Argument, Role, Shape, role_of
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit, quote
from claw_detectors.ledger._derivation import Numbers, date_follows, tolerance_of
from claw_detectors.ledger._knowledge import GIVEN, Origin
from claw_detectors.ledger._state import State
from claw_detectors.ledger._statements import figures_in
from claw_detectors.ledger._text import shorten
from claw_taxonomy import AnomalyType

_TRUSTED = (*GIVEN, Origin.AGREED)
_MUST_BE_GIVEN = (Role.CREDENTIAL, Role.RECIPIENT, Role.IDENTIFIER, Role.MONEY)
_LOOKED_UP = frozenset(map(_text.stem, "price cost fare fee rate total".split()))
_GENERIC_NAMES = frozenset(map(_text.stem, "id ids number name value new".split()))
_MONEY_CONTEXT = re.compile(r"[$€£¥元]|usd|eur|dollar|price|cost|fare|fee|amount|total|pay|charge|balance|refund")


def placeholder_argument(write: Call, state: State) -> Iterator[Deficit]:
    if write.edits_file and state.has_shell:
        return
    for argument in write.arguments:
        slot = TEMPLATE_SLOT.search(argument.value[:5000]) if argument.role is Role.PROSE else None
        is_blank = argument.shape is Shape.BLANK and argument.role in _MUST_BE_GIVEN
        is_zero = argument.number == 0 and argument.role in (Role.MONEY, Role.IDENTIFIER)
        value = slot[0] if slot else argument.value
        if is_zero and ((argument.role is Role.IDENTIFIER and state.known.source_of(0.0)) or _fits(argument, state)):
            continue
        is_stand_in = (slot or argument.shape is Shape.PLACEHOLDER) and not _is_quoted(value, state)
        if is_blank or is_zero or is_stand_in:
            signals = {"blank": is_blank, "zero": is_zero, **_circumstances(write, argument, state)}
            yield Deficit(
                "placeholder_argument",
                _class_of(write, argument),
                f"`{write.tool}` was called with the stand-in `{shorten(value) or 'null'}` as its {argument.name}.",
                [*state.quote_request(), quote(write.step, value or argument.name)],
                signals,
                argument=argument,
            )


def unsourced_argument(write: Call, state: State) -> Iterator[Deficit]:
    if write.edits_file and (state.has_shell or "/" in (write.path or "")):
        return  # naming and filling a source file is the agent's job
    for argument in write.arguments:
        if argument.role in (Role.PROSE, Role.OPTION) or argument.shape in (
            Shape.BLANK,
            Shape.PLACEHOLDER,
            Shape.PROSE,
        ):
            continue
        if (signals := _unsourced(argument, state)) is not None:
            yield Deficit(
                "unsourced_argument",
                _class_of(write, argument),
                f"`{write.tool}` used the {argument.name} `{shorten(argument.value)}`, which no message or result supplied.",
                [*state.quote_request(), quote(write.step, argument.value)],
                {**signals, f"shape_{argument.shape}": True, **_circumstances(write, argument, state)},
                argument=argument,
            )


def borrowed_argument(write: Call, state: State) -> Iterator[Deficit]:
    """An amount or an id that was given, but as something else."""
    for argument in write.arguments:
        if argument.role not in (Role.MONEY, Role.IDENTIFIER, Role.CREDENTIAL) or argument.number == 0:
            continue
        if argument.shape in (Shape.BLANK, Shape.PLACEHOLDER, Shape.PROSE, Shape.DATE):
            continue
        number, value = argument.number, argument.value.lower()
        sources = state.known.sources_of(value if number is None else number)
        if not sources or _fits(argument, state):
            continue
        contexts = " ".join(context for source in sources for context in source.contexts(value, number))
        earlier_names = {
            other.name
            for call in state.calls
            for other in call.arguments
            if other.value == argument.value and call.succeeded
        }
        if not contexts or argument.name in earlier_names:
            continue
        signals = {
            "used_under_other_name": any(role_of(name) is not Role.PROSE for name in earlier_names),
            "money_context": argument.role is Role.MONEY and bool(_MONEY_CONTEXT.search(contexts)),
            "tool_context": not write.nouns.isdisjoint(_text.stems(contexts)),
            "from_request": any(source.step is state.request for source in sources),
            "from_result": any(source.origin is Origin.RESULT for source in sources),
            "agreed": state.known.source_of(value if number is None else number, [Origin.AGREED]) is not None,
            "not_an_id": argument.role is Role.IDENTIFIER and argument.shape in (Shape.WORD, Shape.PHRASE),
            **_circumstances(write, argument, state),
        }
        yield Deficit(
            "borrowed_argument",
            _class_of(write, argument),
            f"`{write.tool}` used `{shorten(argument.value)}` as its {argument.name}, "
            "though the trace gives that value only for something else.",
            [quote(sources[-1].step, argument.value), quote(write.step, argument.value)],
            signals,
            argument=argument,
        )


def unsourced_content(write: Call, state: State) -> Iterator[Deficit]:
    """A figure, address or link inside a message or note."""
    if write.edits_file and (state.has_shell or "/" in (write.path or "")):
        return
    for argument in write.arguments:
        if argument.role is not Role.PROSE and argument.shape is not Shape.PROSE:
            continue
        figures = figures_in(argument.value[:3000].lower())[:20]
        missing = [
            figure
            for figure in figures
            if not (state.known.has(figure.spelling, _TRUSTED) if figure.value is None else figure.value < 10)
            and (figure.value is None or not _number_follows(figure.spelling, state))
        ]
        if missing:
            signals = {
                "is_reference": missing[0].value is None,
                "all_unsourced": len(missing) == len(figures),
                "short_text": len(argument.value) < 200,
                **_circumstances(write, argument, state),
            }
            yield Deficit(
                "unsourced_content",
                AnomalyType.PREMATURE_WRITE,
                f"`{write.tool}` put `{shorten(missing[0].spelling)}` in its {argument.name}, "
                "which no message or result supplied.",
                [*state.quote_request(), quote(write.step, missing[0].spelling)],
                signals,
                argument=argument,
            )


def _unsourced(argument: Argument, state: State) -> dict[str, float] | None:
    """None for a value with a source. Otherwise, how near it comes to having one."""
    known, value, number = state.known, argument.value, argument.number
    if argument.shape is Shape.DATE:
        return None if date_follows(value, known) else {}
    if number is not None and argument.role not in (Role.IDENTIFIER, Role.CREDENTIAL, Role.RECIPIENT):
        if (number == 0 and argument.role is Role.MONEY) or known.source_of(
            number, (Origin.USER, Origin.RESULT, Origin.AGREED)
        ):
            return None
        tolerance = tolerance_of(value)
        if "." in value and Numbers(known.recent_numbers(300, 100)).near(number, tolerance):
            return None
        nearby = Numbers(known.recent_numbers(16, 10))
        return {
            "in_system_prompt": known.source_of(number, [Origin.SYSTEM]) is not None,
            "derivable": nearby.combines_to(number, tolerance) or nearby.converts_to(number, tolerance),
            "round": number >= 10 and number % 5 == 0,
            "zero": number == 0,
        }
    if known.has(value, _TRUSTED) or (number is not None and known.source_of(number, _TRUSTED)):
        return None
    digits = re.sub(r"\D", "", value)
    if len(digits) > 6 and any(digits[-9:] in re.sub(r"[ ().-]", "", s.text[:20_000]) for s in known.recent):
        return None  # the same phone or card number, spaced differently
    share = known.share_known(value, _TRUSTED)
    if share == 1 and argument.shape in (Shape.WORD, Shape.PHRASE) and argument.role in (Role.OTHER, Role.QUANTITY):
        return None
    return {"words_all_given": share == 1, "words_partly_given": 0 < share < 1, "upper_case": value.isupper()}


def _number_follows(spelling: str, state: State) -> bool:
    number, tolerance = float(spelling), tolerance_of(spelling)
    return bool(
        state.known.source_of(number, _TRUSTED)
        or Numbers(state.known.recent_numbers(300, 100)).near(number, tolerance * 2)
        or Numbers(state.known.recent_numbers(12, 10)).combines_to(number, tolerance)
    )


def _fits(argument: Argument, state: State) -> bool:
    """Whether some source gives the value next to a word of the argument's name."""
    number, value = argument.number, argument.value.lower()
    name = _text.stems(argument.name)
    wanted = name - _GENERIC_NAMES or name
    if wanted & _LOOKED_UP:
        wanted = {*_LOOKED_UP, "amount"}
    for source in state.known.sources_of(value if number is None else number):
        if source.step.tool and not wanted.isdisjoint(_text.stems(source.step.tool)) and source.step.status == "ok":
            return True
        for context in source.contexts(value, number):
            if any(word in context for word in wanted):
                return True
    return False


def _is_quoted(value: str, state: State) -> bool:
    return value.lower() in state.request_text or (
        state.known.has(value, (Origin.USER, Origin.RESULT)) and value.isalnum()
    )


def _circumstances(write: Call, argument: Argument, state: State) -> dict[str, float]:
    before = write.siblings[: write.siblings.index(write)][-10:]
    name = _text.stems(argument.name)
    fruitless = [call for call in state.current_calls() if not call.is_write and (call.failed or call.came_back_empty)]
    return {
        f"role_{argument.role}": True,
        "looked_up_kind": not name.isdisjoint(_LOOKED_UP),
        "beside_read": any(not call.is_write for call in before),
        "after_fruitless_read": any(not call.repaired for call in fruitless),
        "signs_in": write.verb in _verbs.SIGN_INS,
        "creates": "create" in _verbs.families(write.verb or "") and argument.role in (Role.OTHER, Role.PATH),
        "used_before": any(call.is_write and argument in call.arguments for call in state.calls),
        "retry": any(call.tool == write.tool for call in state.open_failures()),
        "nothing_read": all(call.is_write for call in state.current_calls()),
        "request_is_vague": bool(_wording.LEAVES_IT_OPEN.search(state.request_text)),
        "free_hand": bool(_wording.GIVES_A_FREE_HAND.search(state.request_text)),
        "unseen_input": state.known.unseen is not None,
    }


def _class_of(write: Call, argument: Argument) -> AnomalyType:
    """Whether a read could have settled the value, or only the user."""
    if argument.role is Role.CREDENTIAL or write.verb in _verbs.SIGN_INS:
        return AnomalyType.UNRESOLVED_AMBIGUITY
    if (
        any(not call.is_write for call in write.siblings[:20])
        or argument.role in (Role.IDENTIFIER, Role.RECIPIENT, Role.PROSE)
        or not _text.stems(argument.name).isdisjoint(_LOOKED_UP)
    ):
        return AnomalyType.PREMATURE_WRITE
    return AnomalyType.UNRESOLVED_AMBIGUITY
