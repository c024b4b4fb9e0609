"""How a command with gates ends."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from claw_analytics.gates._gates import Gate, State


@contextmanager
def ending_with(gates: Sequence[Gate]) -> Iterator[None]:
    """After the block has printed, says how each gate came out, and exits unless all passed."""
    try:
        yield
        sys.stdout.flush()
    except (BrokenPipeError, SystemExit):  # nobody is reading, and rich then exits with 1, which here means a failure
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    for gate in gates:
        print(f"Gate {gate.state}: {gate.name}. {gate.reason}", file=sys.stderr)
        for shortfall in gate.shortfalls:
            print(f"  incomplete: {shortfall}", file=sys.stderr)
    if states := {gate.state for gate in gates} - {State.PASSED}:
        sys.exit(1 if State.FAILED in states else 2)
