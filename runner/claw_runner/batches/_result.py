from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from claw_analytics import Audit
from claw_analytics.audit._inputs import StrPath
from claw_analytics.store._folder import scan
from claw_runner.batches._folder import SUMMARY, TrialFolder
from claw_services.core._documents import read_document


class Batch:
    """The finished batch in the folder at `path`. `audit` has its runs, steps and findings."""

    def __init__(self, path: StrPath) -> None:
        TrialFolder(Path(path)).settings()
        self.audit = Audit(path)
        self.path = self.audit.path

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The content of `batch.json`."""
        return read_document(self.path / SUMMARY)

    @cached_property
    def grades(self) -> pl.DataFrame:
        return scan(self.path, "grades").collect()

    def __repr__(self) -> str:
        return f"Batch({str(self.path)!r})"
