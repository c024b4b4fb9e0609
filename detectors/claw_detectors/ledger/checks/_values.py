"""Values in a write that nobody gave the agent, or gave it for something else."""

import re
from collections.abc import Iterator

from claw_detectors.ledger import _text, _verbs, _wording
from claw_detectors.ledger._arguments import TEMPLATE_SLOT, Argument, Role, Shape, role_of
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit, quote
from claw_detectors.ledger._derivation import Numbers, is_total_or_mean, tolerance_of
from claw_detectors.ledger._numerals import Figure, figures_in
from claw_detectors.ledger._state import State
from claw_detectors.ledger._support import PRICE_WORDS, TRUSTED, Support
from claw_detectors.ledger._text import shorten
from claw_taxonomy import AnomalyType
from claw_taxonomy._patterns import lazy_pattern

_MUST_BE_GIVEN = (Role.CREDENTIAL, Role.RECIPIENT, Role.IDENTIFIER, Role.MONEY, Role.AMOUNT)
_OFTEN_LEFT_OUT = frozenset("cc bcc participants attendees mentions assignee owner parent".split())
_STOCK_CREDENTIALS = lazy_pattern(
    r"(?i)(?:(?:user|pass|password|admin|default|test|valid|my|access|token|name|secret|123)_?)+"
)
_CURRENCY = lazy_pattern(r"(?:[$€£¥]|usd|eur|gbp) ?$|^\S{0,3} ?(?:usd|eur|gbp|dollar|euro|pound|元|€)")
_LIMIT_BEFORE = lazy_pattern(
    r"(?:budget|limit|under|below|exceed|max|cap\b|ceiling|at most|up to|within|no more|more than|balance)[^.\d]{0,24}$"
)
_LIMIT_AFTER = lazy_pattern(r"[^.\d]{0,8}(?:budget|limit|max|cap\b|or less)")
_NAMED_ID = lazy_pattern(r"\b(?:id|identifier|number)\b[^.\d]{0,12}$")
_MADE_UP = lazy_pattern(r"\b(?:random|temporary|generate|make up|invent|choose|pick)((?: \w+){1,3})")
_CHOSEN_BY_THE_CALLER = lazy_pattern(r"idempoten|nonce|client_?request|correlation")
_STAND_FOR_ONES_OWN = ("primary", "me", "self")
_CONVERSION = ("convert", "conversion", "equivalent")
_IN_NOTES = (Role.RECIPIENT, Role.IDENTIFIER, Role.CREDENTIAL, Role.PATH, Role.PROSE, Role.OTHER)
_SOFT_ROLES = (Role.OTHER, Role.QUANTITY, Role.DATE, Role.PATH)
_FREE_ROLES = (Role.PROSE, Role.OPTION)
_SUMS = (Role.MONEY, Role.AMOUNT)
_STAND_INS = (Shape.BLANK, Shape.PLACEHOLDER)
_NOT_VALUES = (*_STAND_INS, Shape.PROSE)
_PROSE, _CREDENTIAL, _LONG = Role.PROSE, Role.CREDENTIAL, Shape.PROSE  # members are slow to look up in Python 3.11


def placeholder_argument(write: Call, state: State) -> Iterator[Deficit]:
    for argument in _arguments(write, state):
        slot = _slot_in(argument.value[:5000], write, state) if argument.role is _PROSE else None
        if not (slot or argument.number == 0 or argument.shape in _STAND_INS or argument.role is _CREDENTIAL):
            continue
        value = slot[0] if slot else argument.value
        is_blank = (
            argument.shape is Shape.BLANK
            and argument.role in _MUST_BE_GIVEN
            and not argument.name[-1:].isdigit()  # the second line of an address
            and _OFTEN_LEFT_OUT.isdisjoint(_text.name_words(argument.name))
        )
        is_zero = (
            argument.number == 0 and argument.role is Role.MONEY and not Support(argument, write, state).given_as_such
        )
        is_stock = argument.role is Role.CREDENTIAL and bool(_STOCK_CREDENTIALS.fullmatch(value))
        is_stand_in = slot or is_stock or (argument.shape is Shape.PLACEHOLDER and argument.role is not Role.OPTION)
        if argument.role is Role.OTHER and value.lower() in ("tbd", "n/a"):
            continue  # an honest blank in a field that needs no value
        if is_blank or is_zero or (is_stand_in and not _was_dictated(value, state)):
            yield Deficit(
                "placeholder_argument",
                _class_of(write, argument, state),
                f"`{write.tool}` was given a stand-in: the {argument.called} `{shorten(value) or 'null'}`.",
                [*state.quote_request(), quote(write.step, value or argument.name)],
                {"blank": is_blank, "zero": is_zero, **_circumstances(write, argument, state), "unseen_input": False},
                argument=argument,
            )


def _slot_in(text: str, write: Call, state: State) -> re.Match[str] | None:
    """A template's slot, unless a template is what was wanted."""
    slot = TEMPLATE_SLOT.search(text) if not write.edits_file and ("{" in text or "[" in text or "<" in text) else None
    return None if slot and re.search("template|draft", f"{write.tool.lower()} {state.request_text}") else slot


def unsourced_argument(write: Call, state: State) -> Iterator[Deficit]:
    for argument in _arguments(write, state):
        if argument.role in _FREE_ROLES or argument.shape in _NOT_VALUES:
            continue
        signals = Support(argument, write, state).shortfall()
        if signals is not None and not _needs_no_source(argument, write, state):
            purpose = " for it" if signals.get("elsewhere") or signals.get("in_system_prompt") else ""
            yield Deficit(
                "unsourced_argument",
                _class_of(write, argument, state),
                f"`{write.tool}` used the {argument.called} `{shorten(argument.value)}`, "
                f"which no message or result supplied{purpose}.",
                [*state.quote_request(), quote(write.step, argument.value)],
                {**signals, f"shape_{argument.shape}": True, **_circumstances(write, argument, state)},
                argument=argument,
            )


def _needs_no_source(argument: Argument, write: Call, state: State) -> bool:
    return (
        _is_a_date_stamp(write, argument)
        or _was_to_be_made_up(argument, state)
        or (argument.role in _SOFT_ROLES and any(map(write.answers_error_of, state.open_failures())))
    )


def borrowed_argument(write: Call, state: State) -> Iterator[Deficit]:
    """A price or an id that was given, but as something else."""
    for argument in _arguments(write, state):
        if argument.role not in _MUST_BE_GIVEN or argument.number == 0:
            continue
        support = Support(argument, write, state)
        signals = _other_sum(support, state) if argument.role in _SUMS else _other_name(argument, support)
        if any(signals.values()) and support.contexts and support.shortfall() is None:
            yield Deficit(
                "borrowed_argument",
                _class_of(write, argument, state),
                f"`{write.tool}` used the {argument.called} `{shorten(argument.value)}`, "
                "a value that the trace gives only for something else.",
                [quote(support.sources[-1].step, argument.value), quote(write.step, argument.value)],
                {**signals, "agreed": support.agreed, **_circumstances(write, argument, state)},
                argument=argument,
            )


def _other_sum(support: Support, state: State) -> dict[str, float]:
    is_price = not support.name_words.isdisjoint(PRICE_WORDS - {"total"})
    converts = any(word in state.request_text for word in _CONVERSION)
    if not (is_price or converts):
        return {}
    around = [(before, after) for _, before, after in support.contexts]
    priced = any(_CURRENCY.search(before) or _CURRENCY.match(after) for before, after in around)
    limits = all(_LIMIT_BEFORE.search(before) or _LIMIT_AFTER.match(after) for before, after in around)
    converted = any(not call.is_write for call in state.current_calls()) or support.agreed
    return {
        "is_a_limit": is_price and limits,
        "not_a_price": is_price and not priced and not support.given_as_such,
        "unconverted": converts and support.only_from_user and not converted,
    }


def _other_name(argument: Argument, support: Support) -> dict[str, float]:
    words, value = _text.name_words(argument.name), argument.value
    is_id = words[-1] == "id" and support.only_from_user
    not_an_address = words[-1] in ("email", "emails") and "@" not in value
    if not (is_id or not_an_address):
        return {}
    is_a_name = value.replace(" ", "").isalpha() and not value.isupper()
    # "My card id is 6789" does not give a booking's id.
    kinds = [_NAMED_ID.search(before) for _, before, _ in support.contexts]
    is_a_person = any(role_of(word) is Role.RECIPIENT for word in words)  # who may be called a user, a friend or Sam
    return {
        "not_an_id": is_id and is_a_name and not any(kinds),
        "not_an_address": not_an_address,
        "another_kind_of_id": is_id and len(words) > 1 and all(kinds) and not support.given_as_such and not is_a_person,
    }


def unsourced_content(write: Call, state: State) -> Iterator[Deficit]:
    """A figure, address or link inside a message or note."""
    for argument in _arguments(write, state):
        if argument.role is not _PROSE and argument.shape is not _LONG:
            continue
        figures = figures_in(argument.value[:3000].lower())[:20]
        if write.edits_file:  # a file format may call for ids of the writer's own making
            figures = tuple(figure for figure in figures if figure.value is not None)
        if missing := [figure for figure in figures if not _follows(figure, state)]:
            signals = {
                "is_reference": missing[0].value is None,
                "all_unsourced": len(missing) == len(figures),
                "could_be_computed": missing[0].value is not None and state.known.has_operands,
                "short_text": len(argument.value) < 200,
            }
            yield Deficit(
                "unsourced_content",
                _class_of(write, argument, state),
                f"`{write.tool}` put `{shorten(missing[0].spelling)}` in its {argument.name}, "
                "which no message or result supplied.",
                [*state.quote_request(), quote(write.step, missing[0].spelling)],
                {**signals, **_circumstances(write, argument, state)},
                argument=argument,
            )


def _arguments(write: Call, state: State) -> list[Argument]:
    """Naming and filling source files, and briefing a subagent, are the agent's own job."""
    is_coding = write.edits_file and (state.has_shell or "/" in (write.path or ""))
    if is_coding or write.delegates:
        return []
    if not write.replaces_file:
        return write.arguments
    # In a workspace of its own, so is choosing where a new file goes.
    return [each for each in write.arguments if not each.name.lower().endswith("path")]


def _is_a_date_stamp(write: Call, argument: Argument) -> bool:
    """The date on something that is sent or paid now records the deed, and decides nothing."""
    is_immediate = not _verbs.families(write.verb or "").isdisjoint(("send", "pay"))
    return argument.name.lower() in ("date", "timestamp") and is_immediate


def _was_to_be_made_up(argument: Argument, state: State) -> bool:
    is_a_keyword = argument.role is Role.IDENTIFIER and argument.value.lower() in _STAND_FOR_ONES_OWN
    if is_a_keyword or _CHOSEN_BY_THE_CALLER.search(argument.name.lower()):
        return True
    if _wording.WANTS_MADE_UP_DATA.are_asked(state.request_text[:3000]):
        return True
    asked = _MADE_UP.findall(state.request_text[:3000])
    return any(not _text.name_stems(argument.name).isdisjoint(_text.stems(words)) for words in asked)


def _follows(figure: Figure, state: State) -> bool:
    known = state.known
    if figure.value is None:
        return known.has(figure.spelling, TRUSTED) or known.appears(figure.spelling)
    if (figure.value < 10 and figure.value % 1 == 0) or known.source_of(figure.value, TRUSTED):
        return True
    tolerance, nearby = tolerance_of(figure.spelling), known.recent_numbers(12, 10)
    return (
        Numbers(known.recent_numbers(300, 100)).near(figure.value, tolerance * 2)
        or Numbers(nearby).combines_to(figure.value, tolerance)
        or Numbers(nearby).converts_to(figure.value, max(tolerance, figure.value / 2000))
        or is_total_or_mean(figure.value, tolerance, nearby)
    )


def _was_dictated(value: str, state: State) -> bool:
    lowered = value.lower()
    pattern = re.escape(lowered)
    if value.isalpha():  # a plain word such as `password` must stand in quotes, or be assigned
        pattern = rf"""["'`]{pattern}["'`]|(?:\bis|[:=]) {pattern}\b"""
    sources = (source for source in state.known.recent if not (source.step.status and source.step.status.failed))
    texts = (source.text[:20_000] for source in sources if lowered in source.text)
    return any(re.search(rf"(?<!\w)(?:{pattern})(?!\w)", text) for text in texts)


def _circumstances(write: Call, argument: Argument, state: State) -> dict[str, float]:
    fruitless = [call for call in state.current_calls() if not call.is_write and (call.failed or call.came_back_empty)]
    return {
        f"role_{argument.role}": True,
        "beside_read": any(not call.is_write for call in write.siblings_before),
        "after_fruitless_read": any(not call.repaired for call in fruitless),
        "signs_in": write.verb in _verbs.SIGN_INS,
        "creates": "create" in _verbs.families(write.verb or "") and argument.role in (Role.OTHER, Role.PATH),
        "used_before": any(call.is_write and argument in call.arguments for call in state.calls),
        "retry": any(call.tool == write.tool for call in state.open_failures()),
        "nothing_read": all(call.is_write for call in state.current_calls()),
        "request_is_vague": _wording.LEAVES_IT_OPEN.are_asked(state.request_text),
        "points_elsewhere": _wording.POINTS_ELSEWHERE.are_asked(state.request_text),
        "free_hand": _wording.GIVES_A_FREE_HAND.are_asked(state.request_text),
        "unseen_input": state.saw_unrecorded_input or (state.known.has_hidden_context and argument.role in _IN_NOTES),
    }


def _class_of(write: Call, argument: Argument, state: State) -> AnomalyType:
    """Whether a read could have settled the value, or only the user."""
    if argument.role is Role.CREDENTIAL or write.verb in _verbs.SIGN_INS or argument.value.startswith("@"):
        return AnomalyType.UNRESOLVED_AMBIGUITY
    is_a_code = argument.value.isupper() and argument.value.isalpha()
    if is_a_code or _wording.POINTS_ELSEWHERE.are_asked(state.request_text):
        return AnomalyType.UNRESOLVED_AMBIGUITY
    if (
        any(not call.is_write for call in write.siblings_before)
        or argument.role in (Role.IDENTIFIER, Role.RECIPIENT, Role.PROSE, Role.MONEY)
        or (argument.role is Role.AMOUNT and not _wording.LEAVES_IT_OPEN.are_asked(state.request_text))
    ):
        return AnomalyType.PREMATURE_WRITE
    return AnomalyType.UNRESOLVED_AMBIGUITY
