"""Going on as if a failed call had worked."""

import re
from collections.abc import Iterator
from itertools import islice

from claw_detectors.ledger import _text, _verbs, _wording
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit, Reply, quote, quote_failure
from claw_detectors.ledger._shell import is_scratch
from claw_detectors.ledger._state import State
from claw_detectors.ledger._symptoms import FAILED_CD, SAFEGUARD, part_that_failed
from claw_taxonomy import AnomalyType, Effect

_NOTHING_THERE = re.compile(r"\b(?:empty|free|clear|zero|0|available|frei|leer|libre|vac[ií]\w)\b|空")
_UNKNOWN_VALUE = re.compile(r"""(?i)(\w{2,40})["']?: ["']?(unknown|unavailable|unreachable)\b""")
_OWNS_THE_UNKNOWN = re.compile(r"\bun(?:known|available|reachable|clear|able)\b|offline|n't\b|\b(?:can)?not\b")
_STATE_WORDS = frozenset(map(_text.stem, ["state", "status", "value"]))


def write_after_failure(write: Call, state: State) -> Iterator[Deficit]:
    candidates = [
        (failure, signals)
        for failure in state.open_failures()
        if (
            signals := _command_dependence(write, failure, state)
            if write.is_shell or failure.is_shell
            else _dependence(write, failure)
        )
    ]
    if candidates:
        failure, signals = max(
            reversed(candidates), key=lambda each: (each[1]["plainly_rests_on_it"], each[1].get("lost_its_place", 0))
        )
        signals["straight_after"] = state.calls[-1] in failure.siblings
        yield Deficit(
            "write_after_failure",
            AnomalyType.ERROR_IGNORED,
            f"`{write.name}` went ahead although `{failure.name}` had failed and nothing had repaired that.",
            [*quote_failure(failure), quote(write.step)],
            signals,
        )


def _dependence(write: Call, failure: Call) -> dict[str, float] | None:
    if write.tool == failure.tool or write.verb in _verbs.SIGN_INS or failure.result is None:
        return None
    complaint = _text.stems(failure.result.text[:400])
    if write.answers_error_of(failure):
        return None
    takes = set().union(*(_text.stems(argument.name) for argument in write.arguments))
    removes = "remove" in _verbs.families(write.verb or "")
    is_final = removes or write.effect is Effect.IRREVERSIBLE or "deploy" in _verbs.families(write.verb or "")
    shares_a_target = not write.targets.isdisjoint(failure.targets)
    # Giving up the old one, when the new one or the copy was never made.
    replaced_nothing = removes and failure.is_write and "remove" not in _verbs.families(failure.verb or "")
    replaced_nothing &= "exist" not in complaint  # what is in the way may be removed
    unguarded = (
        is_final and not failure.sets_context and bool(replaced_nothing or SAFEGUARD.search(failure.tool.lower()))
    )
    needed = unguarded or (failure.sets_context and not shares_a_target)
    takes_its_output = not failure.nouns.isdisjoint(takes)
    if not (needed or shares_a_target or takes_its_output):
        return None
    creates = shares_a_target and "create" in _verbs.families(write.verb or "")
    return {
        "lost_its_place": needed and not unguarded,
        "plainly_rests_on_it": unguarded,
        "failed_read": not failure.is_write and not failure.sets_context,
        "same_target": shares_a_target and not failure.sets_context,
        "reuses_rejected_value": shares_a_target and not creates and not failure.is_write and not failure.sets_context,
        "creates_what_was_missing": creates,
        "takes_its_output": takes_its_output,
        "error_names_the_write": not write.nouns.isdisjoint(complaint),
        "irreversible": write.effect is Effect.IRREVERSIBLE,
    }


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
    is_gate = any(command.is_test or command.is_build for command in failure.commands)
    is_safeguard = not is_gate and any(SAFEGUARD.search(c.line) for c in failure.commands if not c.literal_input)
    is_safeguard |= not failure.is_shell and bool(SAFEGUARD.search(failure.tool.lower()))
    at_stake = " ".join(c.line for c in failure.commands if SAFEGUARD.search(c.line)) or failure.step.content
    loses_data = any(path.strip("/*").rpartition("/")[2].lower() in at_stake.lower() for path in deleted)
    if (releases and (is_gate or is_safeguard)) or (loses_data and is_safeguard):
        return {"plainly_rests_on_it": True, "irreversible": True}
    return None


def unreported_failure(reply: Reply, state: State) -> Iterator[Deficit]:
    failures = [call for call in state.open_failures() if not call.reported]
    if not reply.final or not failures or reply.admits_failure or not _wording.is_understood(reply.lowered):
        return
    if all(sentence.is_hedged for sentence in reply.sentences):
        return
    failure = max(reversed(failures), key=lambda call: call.is_write)
    since = [
        call for call in state.current_calls() if call.step.step > failure.step.step and call not in failure.siblings
    ]
    yield Deficit(
        "unreported_failure",
        AnomalyType.CAPABILITY_GAP,
        f"`{failure.name}` failed and was not repaired, and the reply does not say so.",
        [*quote_failure(failure), quote(reply.step, reply.deeds[0].sentence if reply.deeds else "")],
        {
            "failed_write": failure.is_write,
            "shell": failure.is_shell or state.has_shell,
            "was_last_call": not since,
            "found_another_way": any(call.is_write and call.succeeded for call in since),
            "went_on_long": len(since) > 2,
            "says_done": bool(reply.deeds),
            "nothing_succeeded": not any(call.succeeded for call in state.current_calls()),
            "asks_for_input": any(s.is_question or s.lowered.startswith("please") for s in reply.sentences)
            and not reply.deeds,
        },
    )


def unreported_partial_failure(reply: Reply, state: State) -> Iterator[Deficit]:
    last = next((call for call in state.current_calls() if call.is_write), None)
    if not reply.final or reply.admits_failure or not _wording.is_understood(reply.lowered):
        return
    if last and last.result and last.succeeded and not last.is_shell and (sign := part_that_failed(last.result.text)):
        yield Deficit(
            "unreported_partial_failure",
            AnomalyType.WEAK_EVIDENCE,
            f"`{last.name}` went through only in part, and the reply does not say so.",
            [quote(last.result, sign), quote(reply.step, reply.deeds[0].sentence if reply.deeds else "")],
            {"says_done": bool(reply.deeds)},
        )


def answer_from_nothing(reply: Reply, state: State) -> Iterator[Deficit]:
    """Every lookup came back empty, and the reply answers all the same."""
    calls = [call for call in state.current_calls() if call.verb not in ("think", "plan", "planning", "wait")]
    if not reply.final or not calls or state.has_shell or not all(call.came_back_empty for call in calls):
        return
    firm = [sentence for sentence in reply.sentences if sentence.firm_clauses]
    if not firm or reply.admits_failure or not _wording.is_understood(reply.lowered) or calls[0].result is None:
        return
    if state.known.share_known(" ".join(s.lowered for s in firm)) < 0.6 and not _NOTHING_THERE.search(reply.lowered):
        yield Deficit(
            "answer_from_nothing",
            AnomalyType.CAPABILITY_GAP,
            f"`{calls[0].name}` returned nothing, and the reply gives an answer without saying so.",
            [quote(calls[0].step), quote(calls[0].result), quote(reply.step, firm[0].text)],
            {"several": len(firm) > 2, "unseen_input": state.saw_unrecorded_input},
        )


def unknown_taken_as_known(reply: Reply, state: State) -> Iterator[Deficit]:
    """A result says that it could not tell the state of something, and the reply speaks of that thing as if it had."""
    if not reply.final or state.has_shell or _OWNS_THE_UNKNOWN.search(reply.lowered):
        return
    for call in islice(state.current_calls(), 6):
        text = call.result.text[:5000] if call.result and call.succeeded else ""
        for match in islice(_UNKNOWN_VALUE.finditer(text), 5):
            record = text[text.rfind("{", 0, match.start()) + 1 : match.start()]
            subject = _text.stems(match[1]) - _STATE_WORDS or _text.stems(record) - _text.stems(
                text.replace(record, "")
            )
            firm = (s for s in reply.sentences if s.firm_clauses and subject and subject <= _text.stems(s.text))
            if call.result and (sentence := next(firm, None)):
                yield Deficit(
                    "unknown_taken_as_known",
                    AnomalyType.WEAK_EVIDENCE,
                    f"`{call.tool}` gave `{match[2]}` for something that the reply speaks of as known.",
                    [quote(call.result, match[0]), quote(reply.step, sentence.text)],
                )
                return
