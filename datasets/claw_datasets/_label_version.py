"""The format version of labels. Each row carries it, since label files are filtered, joined and edited."""

from typing import Any

from claw_datasets._cells import parse_number

LABEL_VERSION = 1


def checked_version(value: Any) -> int:
    """A row that names none is of the first. Raises ValueError."""
    version = parse_number(value) or 1
    if version > LABEL_VERSION:
        raise ValueError(f"the label has format version {version:g}; upgrade claw-analytics to open it")
    return int(version)
