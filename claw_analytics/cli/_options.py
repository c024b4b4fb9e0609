"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

DEFAULT_OUT = "claw-report"

# Where a URL will do, the type is text, since `Path` folds the slashes.
PathsOrUrls = Annotated[
    list[str], Argument(metavar="PATH...", help="Trace files, folders of them, or report folders: paths or URLs.")
]
OutOrUrl = Annotated[str, Option(metavar="DIR", help="The report folder to write: a path or a URL.")]
_OUTCOMES = "CSV, JSON or JSONL with `id` or `task_id`, and `passed` or `reward`."
OutcomesOrUrl = Annotated[str | None, Option(metavar="FILE", help=_OUTCOMES)]

Paths = Annotated[list[Path], Argument(metavar="PATH...", help="Trace files, folders of them, or report folders.")]
Out = Annotated[Path, Option(metavar="DIR", help="The report folder to write.")]
Format = Annotated[str | None, Option(metavar="NAME", help="Read every file as this format, without recognising it.")]
Outcomes = Annotated[Path | None, Option(metavar="FILE", help=_OUTCOMES)]
PassThreshold = Annotated[float | None, Option(metavar="REWARD", help="The least reward that is a pass.  [default: 1]")]
Detector = Annotated[str, Option(metavar="NAME_OR_FOLDER", help="`default`, or a folder made by `train`.")]
ConfigFile = Annotated[
    Path | None, Option(metavar="FILE", help="TOML with tools' effects, checks and the guard's policy.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Mode = Annotated[str, Option(metavar="warn|block", help="`warn` only speaks; `block` also stops the call or reply.")]
Split = Annotated[str | None, Option(metavar="NAME", help="Use only the labels whose `split` is this.")]
Markdown = Annotated[Path | None, Option(metavar="FILE", help="Write Markdown for a pull request; - is stdout.")]
AllowIncomplete = Annotated[
    bool, Option("--allow-incomplete", help="Let a gate pass on what was judged, though some runs or files were not.")
]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Share the work among the workers of this Dask scheduler.")
]
