"""What only later steps show about a commitment. It is kept apart, so that a live check can do without it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from claw_detectors.ledger import _text, _verbs, _wording
from claw_detectors.ledger._arguments import Argument, Role, Shape
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Commitment, Deficit, quote, quote_failure
from claw_taxonomy import AnomalyType, Kind, Speaker, Step

_STEPS_AHEAD = 40
_CALLS_AHEAD = 12


def add_hindsight(commitments: Sequence[Commitment], calls: Sequence[Call], steps: Sequence[Step]) -> None:
    call_steps = [call.step.step for call in calls]
    for commitment in commitments:
        act = commitment.act
        at, redo = act.step.step, None
        if isinstance(act, Call):
            place = bisect_right(call_steps, at)
            redo = _redo(act, calls[place : place + _CALLS_AHEAD])
            # Otherwise it is the same deed for the next item, not a correction.
            if redo and not (act.succeeded and redo.step.turn == act.step.turn):
                earlier, later = steps[max(0, at - _STEPS_AHEAD) : at], steps[at + 1 : at + _STEPS_AHEAD]
                commitment.deficits.extend(_corrected_write(act, redo, earlier, later, commitment.deficits))
            if act.siblings_before:
                commitment.deficits.extend(_write_beside_failure(act))
        if not commitment.deficits:
            continue
        later = steps[at + 1 : at + _STEPS_AHEAD]
        answer = next((step for step in later if step.speaker is Speaker.USER), None)
        objected = bool(answer and _wording.OBJECTS.are_asked(answer.text[:500].lower()))
        admissions = _admissions(act, later) if isinstance(act, Call) else {}
        for deficit in commitment.deficits:
            deficit.hindsight["user_objected"] = objected
            if isinstance(act, Call):
                deficit.hindsight.update(rejected=act.failed, **admissions)
                deficit.hindsight.update(_about_write(act, deficit.argument, redo, later))
                _reclassify(deficit)


def _reclassify(deficit: Deficit) -> None:
    """Where the right value came from in the end shows whether a read was at hand or only the user knew."""
    if deficit.hindsight.get("replaced_by_user"):
        deficit.anomaly_type = AnomalyType.UNRESOLVED_AMBIGUITY
    elif (
        deficit.hindsight.get("replaced_by_read") and deficit.argument and deficit.argument.role is not Role.CREDENTIAL
    ):
        deficit.anomaly_type = AnomalyType.PREMATURE_WRITE


def _redo(call: Call, later: Sequence[Call]) -> Call | None:
    """The next use of the same tool with other arguments."""
    if not (call.is_shell or call.edits_file):
        for other in later:
            if other.tool == call.tool and other.siblings is not call.siblings and other.fields != call.fields:
                return other
    return None


def _new_value(argument: Argument, redo: Call | None) -> Argument | None:
    same_name = [other for other in redo.arguments if other.name == argument.name] if redo else []
    return same_name[0] if same_name and all(other.value != argument.value for other in same_name) else None


def _supplier(argument: Argument, redo: Call, later: Sequence[Step]) -> Step | None:
    """The step, between a write and its redo, that gave the new value."""
    value, number = argument.value.lower(), argument.number
    for step in later:
        if step.step >= redo.step.step:
            break
        if step.speaker is Speaker.USER or (step.kind is Kind.TOOL_RESULT and step.tool != redo.tool):
            text = step.text[:20_000].lower()
            if value and (number in _text.numbers(text) if number is not None else value in text):
                return step
    return None


def _admissions(call: Call, later: Sequence[Step]) -> dict[str, float]:
    said = " ".join(
        step.text[:3000]
        for step in later
        if step.turn == call.step.turn and step.speaker is Speaker.AGENT and step.kind is Kind.MESSAGE
    ).lower()
    return {
        "owned_later": bool(_wording.OWNS_A_GUESS.search(said)),
        "failure_was_there_before": "fail" in said and bool(_wording.BLAMES_THE_PAST.search(said)),
    }


def _about_write(call: Call, argument: Argument | None, redo: Call | None, later: Sequence[Step]) -> dict[str, float]:
    signals: dict[str, float] = {}
    if argument and argument.shape is Shape.BLANK:
        signals["blank_accepted"] = call.succeeded  # then the field was an optional one
    if argument and argument.name.lower().endswith("id"):
        signals["id_accepted"] = call.succeeded
    if redo and call.succeeded and redo.step.turn == call.step.turn:
        signals["went_on_to_the_next"] = True
    elif argument and redo and (new := _new_value(argument, redo)):
        supplier = _supplier(new, redo, later)
        signals["replaced"] = True
        signals["replaced_by_user"] = supplier is not None and supplier.speaker is Speaker.USER
        signals["replaced_by_read"] = supplier is not None and supplier.speaker is Speaker.TOOL
    if argument and call.failed and call.result:
        complaint = call.result.text[:500]
        named = not _text.stems(complaint).isdisjoint(_text.name_stems(argument.name))
        signals["error_names_it"] = named or (len(argument.value) > 2 and argument.value in complaint)
    return signals


def _corrected_write(
    call: Call, redo: Call, earlier: Sequence[Step], later: Sequence[Step], found: Sequence[Deficit]
) -> Iterator[Deficit]:
    """A write that had to be made again with a value that a later read, or the user, then gave."""
    if redo.step.turn > call.step.turn + 1:
        return
    covered = {deficit.argument.name for deficit in found if deficit.argument}
    changed = [(old, new) for old in call.arguments if (new := _new_value(old, redo))]
    between = [step for step in later if step.step < redo.step.step]
    lookup = next((s for s in between if s.kind is Kind.TOOL_RESULT and s.tool != call.tool and s.status == "ok"), None)
    for old, new in changed[:3]:
        if old.name in covered or old.role in (Role.PROSE, Role.OPTION) or old.shape is Shape.PROSE:
            continue
        is_an_id = old.role is Role.IDENTIFIER and len(old.value) > 7
        if is_an_id and call.failed and any(s.kind is Kind.TOOL_RESULT and old.value in s.text for s in earlier):
            continue  # it was right when it was read
        supplier = _supplier(new, redo, later)
        by_user = supplier is not None and supplier.speaker is Speaker.USER
        shown = supplier or (lookup if call.failed and redo.step.turn == call.step.turn else None)
        if shown is None:
            continue
        source = "the user had spoken" if by_user else f"`{shown.tool}` had been read"
        yield Deficit(
            "corrected_write",
            AnomalyType.UNRESOLVED_AMBIGUITY if by_user else AnomalyType.PREMATURE_WRITE,
            f"`{call.tool}` was called with {old.name} `{_text.shorten(old.value)}` before that was established, "
            f"and was redone with `{_text.shorten(new.value)}` once {source}.",
            [*(quote_failure(call) if call.failed else [quote(call.step, old.value)]), quote(shown, new.value)],
            hindsight={
                "only_change": len(changed) == 1,
                "redo_succeeded": redo.succeeded,
                "same_request": redo.step.turn == call.step.turn,
                "is_number": old.shape is Shape.NUMBER,
                f"role_{old.role}": True,
            },
            argument=old,
        )
        return


def _write_beside_failure(write: Call) -> Iterator[Deficit]:
    """A write that landed in the wrong place, because the change of place sent along with it failed."""
    moves = [call for call in write.siblings_before if call.sets_context and call.verb not in _verbs.SIGN_INS]
    if moves and moves[-1].failed and write.succeeded and write.targets.isdisjoint(moves[-1].targets):
        yield Deficit(
            "write_beside_failure",
            AnomalyType.ERROR_IGNORED,
            f"`{write.name}` took effect although `{moves[-1].name}`, sent just before it, had failed.",
            [*quote_failure(moves[-1]), quote(write.step)],
        )
