"""The hook's settings. Pydantic takes longer to import than the hook may take, so a config is validated only once."""

import json
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from claw_analytics.guard.claude_code._cache import code_version, mark, version_of
from claw_analytics.guard.claude_code._flags import Flags

if TYPE_CHECKING:
    from claw_analytics.guard._settings import Settings

_KNOWN_READS = ("Read", "Grep", "Glob", "LS", "WebFetch", "WebSearch", "ToolSearch", "TodoWrite")
_PARTS: dict[str, Any] = {"effects": {}, "silence": {}, "policy": [], "checks": []}


class Setup:
    def __init__(self, flags: Flags, cache: Path | None) -> None:
        self.flags, self._cache = flags, cache
        self._path = Path(flags.config or "").expanduser().absolute()

    def state_file(self, transcript: Path, agent_id: str | None) -> Path | None:
        """Two hooks with different flags may watch one session."""
        return self._cache and self._cache / f"{mark(str(transcript), agent_id, self.flags)}.sqlite"

    def surely_reads(self, tool: str) -> bool:
        """Known without importing the ledger."""
        effects = self._config["effects"]
        return tool in _KNOWN_READS and all(effects[name] == "read" for name in effects if fnmatchcase(tool, name))

    @cached_property
    def settings(self) -> "Settings":
        from claw_analytics.guard._policy import Rule
        from claw_analytics.guard._settings import Settings, load_settings
        from claw_detectors.ledger._rules import Rules
        from claw_taxonomy import Effect

        config = self._config
        plain = load_settings(self.flags.mode, [Rule(**line) for line in config["policy"]], self.flags.detector)
        effects = {tool: Effect(effect) for tool, effect in config["effects"].items()}
        checks = list(map(self._check, config["checks"]))
        return Settings(plain.policy, plain.model, Rules(effects, config["silence"], checks))

    @cached_property
    def version(self) -> str:
        """Changes with all that a decision rests on, the transcript aside."""
        settings = self.settings
        files = [check.__code__.co_filename for check in settings.rules.checks if hasattr(check, "__code__")]
        return mark(self.code_version, self._config, settings.policy, settings.model, list(map(version_of, files)))

    @cached_property
    def code_version(self) -> str:
        return code_version()

    @cached_property
    def _config(self) -> dict[str, Any]:
        if self.flags.config is None:
            return _PARTS
        version = mark(self.code_version, self._path.read_bytes())
        kept = self._cache and self._cache / f"{mark(str(self._path))}.json"
        if kept:
            with suppress(OSError, ValueError, KeyError, TypeError):
                found = json.loads(kept.read_bytes())
                if found["version"] == version:
                    return {part: found[part] for part in _PARTS}
        config = self._validated()
        if kept:
            from claw_analytics._atomic import replace_file

            with suppress(OSError):
                replace_file(kept, json.dumps({"version": version, **config}).encode())
        return config

    def _validated(self) -> dict[str, Any]:
        import tomllib

        from claw_analytics.audit._config import load_config

        config = load_config(self._path).model_dump(mode="json", exclude={"checks"})
        checks = tomllib.loads(self._path.read_text("utf-8-sig")).get("checks", [])
        config["checks"] = checks if isinstance(checks, list) else [checks]
        return {part: config[part] for part in _PARTS}

    def _check(self, reference: str) -> Any:
        where, _, name = reference.rpartition(":")
        try:
            if not where.endswith(".py"):
                return getattr(import_module(where), name)
            from runpy import run_path

            return run_path(str(self._path.parent / where))[name]
        except Exception as error:
            raise ValueError(f"could not load the check {reference!r}: {type(error).__name__}: {error}") from error
