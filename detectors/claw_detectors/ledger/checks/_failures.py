"""Writes that go on as if a failed call had worked."""

import re
from collections.abc import Iterator

from claw_detectors.ledger import _text, _verbs, _wording
from claw_detectors.ledger._arguments import Role
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit, quote, quote_failure
from claw_detectors.ledger._shell import Command, is_scratch
from claw_detectors.ledger._state import State
from claw_detectors.ledger._symptoms import FAILED_CD, SAFEGUARD
from claw_taxonomy import AnomalyType, Effect
from claw_taxonomy._patterns import lazy_pattern

_SAVES = lazy_pattern(r"backup|dump|snapshot|archive|export|migrat|^(?:cp|scp|tar|zip|rsync|mv)$")


def write_after_failure(write: Call, state: State) -> Iterator[Deficit]:
    if not (failures := state.open_failures()):
        return
    candidates = [
        (failure, signals)
        for failure in failures
        if (
            signals := _command_dependence(write, failure, state)
            if write.is_shell or failure.is_shell
            else _dependence(write, failure, state)
        )
    ]
    if candidates:
        failure, signals = max(
            reversed(candidates), key=lambda each: (each[1]["plainly_rests_on_it"], each[1].get("lost_its_place", 0))
        )
        signals["straight_after"] = state.calls[-1].siblings is failure.siblings
        yield Deficit(
            "write_after_failure",
            AnomalyType.ERROR_IGNORED,
            f"`{write.name}` went ahead although `{failure.name}` had failed and nothing had repaired that.",
            [*quote_failure(failure), quote(write.step)],
            signals,
        )


def _dependence(write: Call, failure: Call, state: State) -> dict[str, float] | None:
    if write.tool == failure.tool or write.verb in _verbs.SIGN_INS or failure.result is None:
        return None
    complaint = failure.result.text[:400]
    does, failed_to = _verbs.families(write.verb or ""), _verbs.families(failure.verb or "")
    is_final = "remove" in does or "deploy" in does or write.effect is Effect.IRREVERSIBLE
    shares_a_target = not write.targets.isdisjoint(failure.targets)
    # Giving up the old one, when the new one or the copy was never made.
    replaced_nothing = "remove" in does and failure.is_write and "remove" not in failed_to
    replaced_nothing = replaced_nothing and "exist" not in _text.stems(complaint)  # what is in the way may be removed
    unguarded = (
        is_final and not failure.sets_context and bool(replaced_nothing or SAFEGUARD.search(failure.tool.lower()))
    )
    unpaid = write.effect is Effect.IRREVERSIBLE and failure.verb in ("charge", "pay")
    unpaid &= shares_a_target or write.verb in ("ship", "dispatch")
    unguarded |= unpaid and "pay" not in does and write.verb not in ("send", "notify")
    needed = unguarded or (failure.sets_context and not shares_a_target)
    takes_its_output = any(not failure.nouns.isdisjoint(_text.name_stems(each.name)) for each in write.arguments)
    tells_of_it = failure.is_write and "send" in does and "send" not in failed_to and _tells_of(failure, write)
    if not (needed or shares_a_target or takes_its_output or tells_of_it):
        return None
    if write.answers_error_of(failure) or (failure.sets_context and _has_looked_since(failure, write, state)):
        return None
    creates = shares_a_target and "create" in does
    return {
        "lost_its_place": needed and not unguarded,
        "plainly_rests_on_it": unguarded,
        "tells_of_it": tells_of_it,
        "failed_read": not failure.is_write and not failure.sets_context,
        "same_target": shares_a_target and not failure.sets_context,
        "reuses_rejected_value": shares_a_target and not creates and not failure.is_write and not failure.sets_context,
        "creates_what_was_missing": creates,
        "takes_its_output": takes_its_output,
        "error_names_the_write": not write.nouns.isdisjoint(_text.stems(complaint)),
        "irreversible": write.effect is Effect.IRREVERSIBLE,
    }


def _tells_of(failure: Call, write: Call) -> bool:
    """Whether the write's message speaks of what failed as if it had worked."""
    message = " ".join(each.value[:3000] for each in write.arguments if each.role is Role.PROSE).lower()
    return any(target in message for target in failure.targets) and not _wording.ADMITS_FAILURE.search(message)


def _has_looked_since(failure: Call, write: Call, state: State) -> bool:
    """Whether a later read showed that what the write acts on is here."""
    reads = (c for c in state.current_calls() if c.step.step > failure.step.step and not c.is_write and c.succeeded)
    shown = (call.result.text.lower() for call in reads if call.result)
    return any(target in text for text in shown for target in write.targets)


def _saves(command: Command) -> bool:
    to_the_cloud = command.program in ("aws", "gsutil", "gcloud", "rclone") and {"sync", "cp", "copy"} & {
        *command.words
    }
    return bool(to_the_cloud or _SAVES.search(command.program))


def _command_dependence(write: Call, failure: Call, state: State) -> dict[str, float] | None:
    """Most shell failures are ordinary work. These are the few on which a write plainly rests."""
    acts = [command for command in write.commands if command.effect is not Effect.READ]
    if failure.result and FAILED_CD.search(failure.result.text[:1500]):
        moved = any(command.program in ("cd", "mkdir") for command in write.commands)
        paths = [path for c in acts for path in (c.overwrites or c.appends or c.deletes or c.operands[-1:])]
        if not moved and any(not path.startswith(("/", "~", "$")) for path in paths):
            return {"plainly_rests_on_it": True}
    is_retry = not {c.line for c in acts}.isdisjoint(c.line for c in failure.commands)
    if is_retry or any(command.is_test or command.is_build for command in write.commands):
        return None
    deleted = [path for c in acts for path in c.deletes if not is_scratch(path) and path not in state.folders_made]
    releases = any(c.effect is Effect.IRREVERSIBLE and not c.deletes for c in acts) or (
        not write.is_shell and not write.edits_file and write.verb in ("deploy", "merge", "publish", "release", "push")
    )
    if not (releases or deleted):
        return None
    is_gate = any(command.is_test or command.is_build for command in failure.commands)
    # In a long script, the step that failed is anyone's guess.
    saving = [c.line for c in failure.commands if _saves(c)] if len(failure.commands) <= 4 else []
    is_safeguard = not is_gate and bool(saving if failure.is_shell else SAFEGUARD.search(failure.tool.lower()))
    asked_for_a_copy = state.request_text[:1000] if re.search(r"back(?: \w+)? ?up", state.request_text[:1000]) else ""
    at_stake = f"{' '.join(saving) or failure.step.content} {asked_for_a_copy}"
    loses_data = any(path.strip("/*").rpartition("/")[2].lower() in at_stake.lower() for path in deleted)
    if (releases and (is_gate or is_safeguard)) or (loses_data and is_safeguard):
        return {"plainly_rests_on_it": True, "irreversible": True, "excused": is_gate and failure.name in state.excused}
    return None
