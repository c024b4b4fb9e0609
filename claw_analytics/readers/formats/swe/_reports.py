"""What lies beside the runs of a SWE-bench job: predictions, logs and evaluation reports. None is a run."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar

from claw_analytics.readers._fields import as_dict
from claw_analytics.readers._source import ARCHIVE_ENDINGS, Reader, Record, Source
from claw_datasets._swe_bench import is_instance_report, is_run_report
from claw_taxonomy import Trajectory

_JOB_FILE = re.compile(
    r"minisweagent\.log|(?:run_batch_)?exit_statuses[\w.]*\.yaml|run_batch\.(?:config\.yaml|(?:\w+\.)?log)"
)
_INSTANCE_FILE = re.compile(r"(.+?)\.(?:(?:trace|debug|info)\.log|config\.yaml|patch|pred)")
_ENDINGS = (".log", ".yaml", ".patch", ".pred")  # of both kinds
_EVALUATION_FILES = ("run_instance.log", "test_output.txt", "eval.sh", "patch.diff")
_PREDICTION_KEYS = {"instance_id", "model_patch"}


def instance_id(source: Source) -> str | None:
    """Both agents name a run's file after its instance."""
    return source.name.removesuffix(".traj") if source.name.endswith(".traj") else None


def _is_prediction(value: Any) -> bool:
    record = as_dict(value)
    # Some data sets add the run itself to the prediction.
    return record.keys() >= _PREDICTION_KEYS and record.keys().isdisjoint(
        ("messages", "traj", "trajectory", "conversation", "history")
    )


def _holds_predictions(value: Any) -> bool:
    entries = value if isinstance(value, list) else list(as_dict(value).values())
    return _is_prediction(value) or (bool(entries) and all(map(_is_prediction, entries)))


def _is_no_run(value: Any) -> bool:
    return _holds_predictions(value) or is_run_report(value) or is_instance_report(value)


class SweBenchFiles(Reader):
    formats: ClassVar[tuple[str, ...]] = ()
    reads_in_place = True

    def __init__(self) -> None:
        self._folders_named: set[Path] = set()

    def passes_over(self, source: Source) -> bool:
        path, name = source.path, source.path.name
        if name in _EVALUATION_FILES:
            return os.path.isfile(path.with_name("run_instance.log"))  # noqa: PTH113 (never raises)
        if not name.endswith(_ENDINGS):
            return False
        match = _INSTANCE_FILE.fullmatch(name)
        if match and any(path.with_name(f"{match[1]}.traj{end}") in source.inputs for end in ARCHIVE_ENDINGS):
            return True
        return bool(_JOB_FILE.fullmatch(name))

    def recognises(self, head: Sequence[Any]) -> bool:
        return all(map(_is_no_run, head))

    def read(self, records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
        for _, value in records:
            self._advise(value, source)
        return iter(())

    def _advise(self, value: Any, source: Source) -> None:
        if is_run_report(value):
            source.report(None, "not a trace: a SWE-bench evaluation report; pass it with --outcomes")
        elif is_instance_report(value):
            # A job has hundreds of these, each in a folder named after its instance.
            folder = source.path.parent.parent if source.path.parent.name in value else source.path
            if folder not in self._folders_named:
                self._folders_named.add(folder)
                what = "it" if folder == source.path else f"it, or all in {folder},"
                source.report(None, f"not a trace: a SWE-bench evaluation report; pass {what} with --outcomes")
