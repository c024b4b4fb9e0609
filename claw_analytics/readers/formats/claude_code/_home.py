"""The files in Claude Code's folder that are not sessions."""

import re
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list
from claw_analytics.readers._per_folder import PerFolder
from claw_analytics.readers._source import Source

_SIDECAR = re.compile(
    r"""(?x) / (?:
      \.credentials\.json | \.claude\.json [^/]*
    | agent-[^/]+\.meta\.json | sessions-index\.json
    | subagents/ (?:[^/]+/)* journal\.jsonl
    | (?: [\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12} | projects/[^/]*-[^/]*/[^/]+ ) / (?:tool-results|session-memory) / .+
    | (?: \.claude/projects/[^/]+ | -[^/]* | [A-Za-z]--[^/]* ) / memory / .+\.md
    | \.claude/ (?:
        [^/]+\.(?:md|lock) | (?:settings|settings\.local|keybindings|[\w-]+-cache)\.json | history\.jsonl
      | (?: agents | backups | cache | commands | debug | file-history | hooks | ide | paste-cache | plans | plugins
          | session-env | sessions | shell-snapshots | skills | statsig | tasks | teams | telemetry | todos ) / .+ )
    ) (?:\.gz|\.zst)? $"""
)


class Sidecars:
    def __init__(self) -> None:
        self._absolute = PerFolder(lambda folder, _: folder.absolute().as_posix().removesuffix("/"))

    def include(self, source: Source) -> bool:
        return bool(_SIDECAR.search(f"{self._absolute.around(source)}/{source.path.name}"))


def is_index(record: dict[str, Any]) -> bool:
    """A line of the prompt history, or a list of sessions, wherever it was copied to."""
    return {"display", "timestamp", "project"} <= record.keys() or any(
        {"sessionId", "fullPath"} <= as_dict(entry).keys() for entry in as_list(record.get("entries"))[:1]
    )
