"""The files that Codex keeps beside its rollouts. They are told by name and place, and never opened."""

from collections.abc import Container
from fnmatch import fnmatchcase
from pathlib import Path

_ROLLOUT_FOLDERS = ("sessions", "archived_sessions")
_ALWAYS_THERE = ("config.toml", "auth.json", "history.jsonl", "version.json", "installation_id")
_OWN_ENTRIES = (
    *_ALWAYS_THERE,
    *"auth.json.* .credentials.json session_index.jsonl models_cache.json .codex-global-state.json*".split(),
    *"AGENTS.md instructions.md hooks.json .personality_migration .sandbox* .tmp tmp log cache secrets".split(),
    *"*_[0-9]*.sqlite* shell_snapshots skills prompts rules plugins memories".split(),
)


class Homes:
    """A home is `.codex`, or another folder that holds rollouts as `CODEX_HOME` does."""

    def __init__(self) -> None:
        self._known: dict[Path, bool] = {}

    def keeps(self, path: Path, inputs: Container[Path]) -> bool:
        # A rollout is compressed when idle and unpacked when resumed, so the plain one is never the older.
        if path.name.startswith("rollout-"):
            return path.name.endswith(".jsonl.zst") and path.with_suffix("") in inputs
        if path.name == "auth.json" and path.with_name("config.toml").exists():
            return True
        for entry in (path, *path.parents):
            folder = entry.parent
            if entry.name in _ROLLOUT_FOLDERS:
                return False
            # Traces may be kept anywhere, so what lies deeper is passed over only when the whole home is read.
            if entry is not path and not any(folder / name in inputs for name in _ALWAYS_THERE):
                continue
            is_own = any(fnmatchcase(entry.name, pattern) for pattern in _OWN_ENTRIES)
            if (is_own or entry is not path) and folder.absolute().name == ".codex":
                return True
            if is_own and self._holds_rollouts(folder):
                return True
        return False

    def _holds_rollouts(self, folder: Path) -> bool:
        if folder not in self._known:
            patterns = ("sessions/*/*/*/rollout-*", "sessions/rollout-*", "archived_sessions/rollout-*")
            self._known[folder] = any(any(folder.glob(pattern)) for pattern in patterns)
        return self._known[folder]
