"""Inspect AI's logs as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list
from claw_analytics.readers._source import Reader, Record, Source
from claw_analytics.readers.formats.inspect_ai._sample import Log
from claw_taxonomy import Trajectory

NO_SAMPLES = "an Inspect log with no samples: it was stopped early, or written with --no-log-samples"


def _is_log(record: dict[str, Any]) -> bool:
    return {"task", "model"} <= as_dict(record.get("eval")).keys() and not record.keys().isdisjoint(("version", "plan"))


def _is_sample(record: dict[str, Any]) -> bool:
    """A member of an unpacked `.eval` file, which the chat reader would take without its errors and scores."""
    return {"id", "epoch", "input", "target", "messages", "events"} <= record.keys()


def _is_index(record: dict[str, Any]) -> bool:
    """`eval-set.json`, or a manifest of a log folder."""
    return {"eval_set_id", "tasks"} <= record.keys() or (
        bool(record)
        and all(
            name.endswith((".eval", ".json")) and (_is_log(as_dict(log)) or {"run_id", "task"} <= as_dict(log).keys())
            for name, log in record.items()
        )
    )


class InspectReader(Reader):
    formats = ("inspect",)

    def passes_over(self, source: Source) -> bool:
        return source.path.name == ".eval-set-id"

    def recognises(self, head: Sequence[Any]) -> bool:
        return any(_is_log(record) or _is_sample(record) or _is_index(record) for record in map(as_dict, head))

    def stands_alone(self, value: Any) -> bool:
        return True

    def read(self, records: Iterable[Record], source: Source) -> Iterator[Trajectory]:
        for line, value in records:
            record = as_dict(value)
            samples = [record] if _is_sample(record) else as_list(record.get("samples"))
            if not samples and not _is_index(record):
                source.report(line, NO_SAMPLES if _is_log(record) else "skipped: not an Inspect log")
            log = Log(record, source)
            for number, sample in enumerate(samples, 1):
                yield from log.runs(sample, f"sample {number}")
            log.report_outcomes()
