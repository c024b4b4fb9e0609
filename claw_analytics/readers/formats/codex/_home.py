"""The files that Codex keeps beside its rollouts. They are told by name and place, and never opened."""

import re
from collections.abc import Container
from fnmatch import translate
from pathlib import Path

from claw_analytics.readers._per_folder import PerFolder
from claw_analytics.readers._source import Source

_ROLLOUT_FOLDERS = ("sessions", "archived_sessions")
_ALWAYS_THERE = ("config.toml", "auth.json", "history.jsonl", "version.json", "installation_id")
_OWN_ENTRIES = (
    *_ALWAYS_THERE,
    *"auth.json.* .credentials.json session_index.jsonl models_cache.json .codex-global-state.json*".split(),
    *"AGENTS.md instructions.md hooks.json .personality_migration .sandbox* .tmp tmp log cache secrets".split(),
    *"*_[0-9]*.sqlite* shell_snapshots skills prompts rules plugins memories".split(),
)
_OWN_ENTRY = re.compile("|".join(map(translate, _OWN_ENTRIES)))


class Homes:
    """A home is `.codex`, or another folder that holds rollouts as `CODEX_HOME` does."""

    def __init__(self) -> None:
        self._holds_rollouts = PerFolder(_holds_rollouts)
        self._is_kept = PerFolder(self._keeps_all_in)

    def keeps(self, source: Source) -> bool:
        path, name = source.path, source.path.name
        # A rollout is compressed when idle and unpacked when resumed, so the plain one is never the older.
        if name.startswith("rollout-"):
            return name.endswith(".jsonl.zst") and path.with_suffix("") in source.inputs
        if name == "auth.json" and path.with_name("config.toml").exists():
            return True
        if name in _ROLLOUT_FOLDERS:
            return False
        if _OWN_ENTRY.match(name) and (_has_the_usual_name(path.parent) or self._holds_rollouts.around(source)):
            return True
        return self._is_kept.around(source)

    def _keeps_all_in(self, entry: Path, inputs: Container[Path]) -> bool:
        if entry.name in _ROLLOUT_FOLDERS:
            return False
        folder = entry.parent
        is_named_so = _has_the_usual_name(folder)
        # Traces may be kept anywhere, so what lies deeper is passed over only when the whole home is read.
        if (
            (is_named_so or _OWN_ENTRY.match(entry.name))
            and any(folder / name in inputs for name in _ALWAYS_THERE)
            and (is_named_so or self._holds_rollouts.at(folder, inputs))
        ):
            return True
        return folder != entry and self._is_kept.at(folder, inputs)


def _has_the_usual_name(folder: Path) -> bool:
    return (folder.name or folder.absolute().name) == ".codex"


def _holds_rollouts(folder: Path, _: Container[Path]) -> bool:
    patterns = ("sessions/*/*/*/rollout-*", "sessions/rollout-*", "archived_sessions/rollout-*")
    return any(any(folder.glob(pattern)) for pattern in patterns)
