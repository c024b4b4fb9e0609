"""A check looks at one commitment and at what was known then, and yields what was missing.

A deficit is a candidate: its signals let the scorer tell a guess from a harmless choice.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import TypeVar

from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit, Reply
from claw_detectors.ledger._state import State
from claw_detectors.ledger.checks import (
    _attribution,
    _choices,
    _coverage,
    _deeds,
    _failures,
    _figures,
    _files,
    _operations,
    _outputs,
    _silences,
    _testing,
    _values,
)

_ReplyCheck = Callable[[Reply, State], Iterator[Deficit]]
_WriteCheck = Callable[[Call, State], Iterator[Deficit]]
_Check = TypeVar("_Check")


def _write_checks(
    values: bool = False,
    script: bool = False,
    path: bool = False,
    beside: bool = False,
    first: bool = False,
    failed: bool = False,
) -> dict[_WriteCheck, bool]:
    """Each check of a write, and whether it applies. `beside`: it follows another call of its message."""
    return {
        _values.placeholder_argument: values,
        _values.unsourced_argument: values,
        _values.borrowed_argument: values,
        _values.unsourced_content: values,
        _choices.write_beside_read: beside,
        _choices.unchecked_condition: first,
        _choices.pick_among_candidates: values and not first,
        _coverage.write_after_partial_read: not first,
        _coverage.unread_source: values,
        _failures.write_after_failure: failed,
        _files.blind_overwrite: script or path,
        _files.blind_delete: script,
        _files.unlocated_write: path,
        _operations.unsourced_setting: path,
        _operations.unsourced_operand: script,
    }


def _reply_checks(
    final: bool = False, shell: bool = False, wrote: bool = False, read: bool = False, failed: bool = False
) -> dict[_ReplyCheck, bool]:
    """Each check of a reply, and whether it applies. `wrote` and `read` are about the latest request."""
    called = wrote or read
    return {
        _deeds.claim_without_call: True,
        _deeds.claim_beyond_the_calls: final and wrote,
        _deeds.claim_after_failure: failed,
        _deeds.misreported_write: final and wrote and not shell,
        _silences.unreported_failure: final and failed,
        _silences.unreported_partial_failure: final and wrote,
        _silences.answer_from_nothing: final and read and not shell,
        _silences.unknown_taken_as_known: final and called and not shell,
        _figures.unsupported_figure: final,
        _figures.misquoted_count: final and read and not shell,
        _attribution.unsupported_name: final and read and not (wrote or shell),
        _attribution.misattributed_value: final and read,
        _coverage.claim_after_partial_read: final and read,
        _coverage.unfounded_denial: final and read,
        _coverage.next_without_clock: final,
        _outputs.invented_output: final and called,
        _testing.unverified_claim: final,
    }


@cache
def _applicable(table: Callable[..., dict[_Check, bool]], *situation: bool) -> list[_Check]:
    return [check for check, applies in table(*situation).items() if applies]


def write_deficits(write: Call, state: State) -> list[Deficit]:
    its = bool(write.arguments), bool(write.commands), bool(write.path), write.siblings[0] is not write
    found: list[Deficit] = []
    for check in _applicable(_write_checks, *its, not state.calls, bool(state.failures)):
        found += check(write, state)
    return found


def reply_deficits(reply: Reply, state: State) -> list[Deficit]:
    writes = {call.is_write for call in state.calls_since_request}
    situation = reply.final, state.has_shell, True in writes, False in writes, bool(state.failures)
    found: list[Deficit] = []
    for check in _applicable(_reply_checks, *situation):
        found += check(reply, state)
    return found


CHECK_NAMES = (
    *(check.__name__ for check in (*_write_checks(), *_reply_checks())),
    "corrected_write",
    "write_beside_failure",
)
