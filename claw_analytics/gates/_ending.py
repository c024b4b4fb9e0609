"""How a command with gates ends."""

import sys
from collections.abc import Sequence

from claw_analytics.gates._gates import Gate, State


def end_with(gates: Sequence[Gate]) -> None:
    """Says how each gate came out, and exits unless all passed."""
    sys.stdout.flush()
    for gate in gates:
        print(f"Gate {gate.state}: {gate.name}. {gate.reason}", file=sys.stderr)
        for shortfall in gate.shortfalls:
            print(f"  incomplete: {shortfall}", file=sys.stderr)
    if states := {gate.state for gate in gates} - {State.PASSED}:
        sys.exit(1 if State.FAILED in states else 2)
