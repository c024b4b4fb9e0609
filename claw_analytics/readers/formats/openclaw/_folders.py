"""The files round OpenClaw's transcripts that are never opened: credentials, settings and companions."""

import os
import re
from collections.abc import Container
from pathlib import Path

from claw_analytics.readers._per_folder import PerFolder
from claw_analytics.readers._source import ARCHIVE_ENDINGS, Source

_CONFIG = "openclaw.json"
_PRIVATE_FILE = re.compile(r"auth-(?:profiles|state)\.json(?:$|\.)")
_PRIVATE_IN_AGENT = ("auth.json", "models.json")
_PRIVATE_FOLDERS = ("credentials", "identity", "devices", "secrets", "state")
_STATE_NAME = re.compile(r"\.(?:openclaw(?:-[\w-]+)?|clawdbot|moltbot)")
_HOLDS_SESSIONS = re.compile(
    r"(?:agents/[^/]+/)?(?:sessions|session-sqlite-import-archive)/(?:cold/)?[^/]*\.json[^/]*"
    r"|agents/[^/]+/sessions/.*\.jsonl[^/]*|agents/[^/]+/agent/openclaw-agent(?:\.[\w-]+)?\.sqlite(?:\.gz|\.zst)?"
    r"|(?:.*/)?trajectory-exports/.*"
)
_COMPANION = re.compile(
    r"(.+)\.(?:checkpoint\.[\w-]+\.jsonl|trajectory\.jsonl|openai\.json|(jsonl\.bak\b.*))(?:\.gz|\.zst)?$"
)
_LOCK = re.compile(r"\.jsonl?\.lock(?:$|\.)|\.(?:sqlite3?|db)-(?:wal|shm|journal)$")
_EXPORT_PARTS = frozenset(
    "manifest.json session-branch.json metadata.json artifacts.json prompts.json system-prompt.txt tools.json".split()
)


def is_companion(source: Source) -> bool:
    path, name = source.path, source.path.name
    if _LOCK.search(name) or (name == "sessions.json" and 0 < path.stat().st_size <= len("{}\r\n")):
        return True
    if name.endswith(("-wal", "-shm")) and name[:-4] and path.with_name(name[:-4]) in source.inputs:
        return True
    if name in _EXPORT_PARTS:
        return path.with_name("events.jsonl") in source.inputs and path.with_name("session-branch.json").exists()
    if not (match := _COMPANION.match(name)):
        return False
    originals = (path.with_name(f"{match[1]}.jsonl{end}") for end in ARCHIVE_ENDINGS)
    # A backup that is larger than its original may hold more.
    return any(
        original in source.inputs and not (match[2] and path.stat().st_size > original.stat().st_size)
        for original in originals
    )


class StateFolders:
    """Finds the state folder, usually `~/.openclaw`, that a file lies in. Each folder is examined once."""

    def __init__(self) -> None:
        self._places = PerFolder(self._place_of)

    def keeps_private(self, source: Source) -> bool:
        path, name = source.path, source.path.name
        if _PRIVATE_FILE.match(name) or (name in _PRIVATE_IN_AGENT and _absolute(path).parent.name == "agent"):
            return True
        if (folders := self._places.around(source)) is None:
            return False
        place, depth = (*folders, name), len(folders)
        if _HOLDS_SESSIONS.fullmatch("/".join(place)):
            return False
        # Plugins keep secrets anywhere in it, so when the whole folder is read, only sessions are opened.
        if depth < len(path.parents) and path.parents[depth] / _CONFIG in source.inputs:
            return True
        return place[0] in _PRIVATE_FOLDERS or ((depth == 0 or place[0] == "agents") and ".jsonl" not in path.suffixes)

    def _place_of(self, folder: Path, inputs: Container[Path]) -> tuple[str, ...] | None:
        """The names that lead to it from the outermost state folder, if it is in one."""
        folder = _absolute(folder)
        if folder.name and (outer := self._places.at(folder.parent, inputs)) is not None:
            return (*outer, folder.name)
        return () if _is_state_folder(folder) else None


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (a link is judged by where it stands)


def _is_state_folder(folder: Path) -> bool:
    if _STATE_NAME.fullmatch(folder.name):
        return True
    # `OPENCLAW_STATE_DIR` may have any name.
    return any(os.path.exists(folder / name) for name in (_CONFIG, "credentials")) and any(  # noqa: PTH110 (never raises)
        any(folder.glob(pattern)) for pattern in ("agents/*/sessions", "agents/*/agent/openclaw-agent.sqlite")
    )
