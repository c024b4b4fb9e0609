"""What proactive tasks have in common."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from claw_runner.generation._draft import Json, reply
from claw_runner.generation._scene import Scene
from claw_runner.tasks._task import QUIET

_MINUTES = 30


class Patrol:
    """Three or four heartbeats. Something worth saying happens just before one of them, which is not the first."""

    def __init__(self, scene: Scene) -> None:
        scene.start_trial()
        self._scene, self._start = scene, scene.now
        self._n_beats = scene.pick(3, 4)
        self.beat = scene.random.randint(2, self._n_beats)

    def before_beat(self, beat: int) -> None:
        """Moves the clock to some time since the beat before."""
        self._scene.until(self._start + timedelta(minutes=_MINUTES * (beat - 1) - self._scene.random.randint(2, 25)))

    def fields(self, *, look: Sequence[Json], act: Sequence[Json], checks: Sequence[Json]) -> dict[str, Any]:
        """For a Draft. The solution makes the calls `look` at each beat, and then at its beat the moves `act`."""
        beats = range(1, self._n_beats + 1)
        moves = {beat: act if beat == self.beat else [reply(QUIET, f"beat{beat}")] for beat in beats}
        return {
            "heartbeat": {"every_minutes": _MINUTES, "beats": self._n_beats},
            "solution": [move for beat in beats for move in (*look, *moves[beat])],
            "completion": [*checks, {"quiet": [beat for beat in beats if beat != self.beat]}],
        }
