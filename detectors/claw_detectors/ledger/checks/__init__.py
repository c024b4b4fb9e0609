"""A check looks at one commitment and at what was known then, and yields what was missing.

A deficit is a candidate: its signals let the scorer tell a guess from a harmless choice.
"""

from collections.abc import Callable, Iterator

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

WRITE_CHECKS: tuple[Callable[[Call, State], Iterator[Deficit]], ...] = (
    _values.placeholder_argument,
    _values.unsourced_argument,
    _values.borrowed_argument,
    _values.unsourced_content,
    _choices.write_beside_read,
    _choices.unchecked_condition,
    _choices.pick_among_candidates,
    _coverage.write_after_partial_read,
    _coverage.unread_source,
    _failures.write_after_failure,
    _files.blind_overwrite,
    _files.blind_delete,
    _files.unlocated_write,
    _operations.unsourced_setting,
    _operations.unsourced_operand,
)
REPLY_CHECKS: tuple[Callable[[Reply, State], Iterator[Deficit]], ...] = (
    _deeds.claim_without_call,
    _deeds.claim_beyond_the_calls,
    _deeds.claim_after_failure,
    _deeds.misreported_write,
    _silences.unreported_failure,
    _silences.unreported_partial_failure,
    _silences.answer_from_nothing,
    _silences.unknown_taken_as_known,
    _figures.unsupported_figure,
    _figures.misquoted_count,
    _attribution.unsupported_name,
    _attribution.misattributed_value,
    _coverage.claim_after_partial_read,
    _coverage.unfounded_denial,
    _coverage.next_without_clock,
    _outputs.invented_output,
    _testing.unverified_claim,
)
CHECK_NAMES = (*(check.__name__ for check in (*WRITE_CHECKS, *REPLY_CHECKS)), "corrected_write", "write_beside_failure")
