"""Runs of scripted agents are named as such, since they are no evidence of how real agents or detectors do."""

SCRIPTED = "scripted:"


def is_scripted(model: str | None) -> bool:
    return model is not None and model.startswith(SCRIPTED)
