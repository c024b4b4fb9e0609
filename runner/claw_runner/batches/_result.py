from functools import cached_property
from typing import Any

import polars as pl

from claw_analytics import Audit
from claw_analytics.audit._inputs import StrPath
from claw_analytics.remote._showing import errors_showing
from claw_analytics.remote._url import on_this_machine
from claw_analytics.store._folder import scan
from claw_runner.batches._folder import SUMMARY, TrialFolder
from claw_services.core._documents import read_document


class Batch:
    """The finished batch in the folder at `path`. `audit` has its runs, steps and findings."""

    def __init__(self, path: StrPath) -> None:
        if folder := on_this_machine(path):
            TrialFolder(folder).settings()
        self.audit = Audit(path)
        self.path = self.audit.path
        if not folder:
            with errors_showing({str(self.path): self.audit._shown}):
                TrialFolder(self.path).settings()

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The content of `batch.json`."""
        return read_document(self.path / SUMMARY)

    @cached_property
    def grades(self) -> pl.DataFrame:
        return scan(self.path, "grades").collect()

    def __repr__(self) -> str:
        return f"Batch({self.audit._shown!r})"
