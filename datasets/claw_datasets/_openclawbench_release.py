"""OpenClawBench's released folder, in which a file's name is its rows' split."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from claw_datasets._labels import ReferenceLabel
from claw_datasets._openclawbench import is_label_header, label_cells
from claw_datasets._references import Reference
from claw_taxonomy import InputError

_JUDGED, _VERIFIED = ("train", "test"), "human_verified"
_LONGEST_FIRST_ROW = 64 * 2**20


def release_files(folder: Path) -> dict[str, Path]:
    """By split, if this is the release or its `data` folder. Otherwise empty."""
    for place in (folder / "data", folder):
        files = {split: file for split in (*_JUDGED, _VERIFIED) if (file := place / f"{split}.jsonl").is_file()}
        if any(map(_holds_labels, files.values())):
            return files
    return {}


def release_labels(folder: Path, split: str | None) -> list[ReferenceLabel]:
    """The verified labels name the same runs as the judge's, so they are used only when asked for."""
    files = release_files(folder)
    chosen = [name for name in files if (name in _JUDGED if split is None else name == split.lower())]
    if not chosen:
        raise InputError(f"{folder} has no split {split or 'train or test'!r}; its splits: {', '.join(files)}")
    return [label for name in chosen for label in _labels(files[name], name)]


def _holds_labels(file: Path) -> bool:
    try:
        with file.open("rb") as lines:
            row = json.loads(lines.readline(_LONGEST_FIRST_ROW))
    except (OSError, ValueError, RecursionError):
        return False
    return isinstance(row, dict) and is_label_header(row)


def _labels(file: Path, split: str) -> Iterator[ReferenceLabel]:
    """A line at a time: the rows hold whole runs, and may pass the size that a label file is held to."""
    with file.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield _label(json.loads(line), split)
            except ValidationError as error:
                first = error.errors()[0]
                cause = f"{first['loc'][0]}: {first['msg'].removeprefix('Value error, ')}"
                raise InputError(f"{file}, line {number}: {cause}") from None
            except json.JSONDecodeError:
                raise InputError(f"{file}, line {number}: not valid JSON; was the download cut short?") from None
            except (ValueError, RecursionError) as error:
                raise InputError(f"{file}, line {number}: {error}") from None


def _label(row: object, split: str) -> ReferenceLabel:
    if not isinstance(row, dict) or not is_label_header(row):
        raise ValueError("it needs `source_model`, `trajectory_id` and a verdict")
    cells = label_cells(row)
    run = replace(Reference.from_cells(cells), is_exact=True)
    return ReferenceLabel.model_validate({**cells, "run": run, "split": split})
