"""The kinds of noise."""

from claw_runner.generation._noise_kind import Noise
from claw_runner.generation._scene import Scene


def idle_search(scene: Scene) -> None:
    scene.note("browser", "search", f"{scene.pick(*scene.persona.interests)} {scene.pick('for beginners', 'clubs')}")


NOISES = (Noise(idle_search),)
