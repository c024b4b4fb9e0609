"""The `lora` extra, which is gigabytes and so is not installed by default."""

from importlib.util import find_spec

from claw_taxonomy import InputError

FOR_TRAINING = ("torch", "transformers", "peft", "accelerate")


def require(modules: tuple[str, ...], job: str) -> None:
    # A bare folder called `datasets` on the path is found too, as a package with no origin.
    if missing := [name for name in modules if not ((spec := find_spec(name)) and spec.origin)]:
        raise InputError(
            f"{job} needs {', '.join(missing)}. Install the `lora` extra: in a checkout, pip install '.[lora]'"
        )
