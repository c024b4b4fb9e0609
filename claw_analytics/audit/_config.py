"""A user's settings for the ledger, from Python or from a TOML file."""

import hashlib
import importlib
import json
import runpy
import tomllib
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator, model_validator

from claw_analytics.guard._policy import Rule
from claw_detectors.ledger._rules import Rules, check_name
from claw_detectors.ledger.checks import CHECK_NAMES
from claw_taxonomy import Effect, InputError


class Config(BaseModel):
    """Tool names may hold `*` wildcards. In `silence`, the tool `reply` stands for the agent's replies."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    effects: dict[str, Effect] = {}
    silence: dict[str, list[str]] = {}
    checks: list[Callable[..., Any]] = []
    policy: list[Rule] = []  # for the guard

    @field_validator("effects", mode="before")
    @classmethod
    def _in_any_case(cls, effects: Any) -> Any:
        return (
            {tool: str(each).strip().lower() for tool, each in effects.items()}
            if isinstance(effects, dict)
            else effects
        )

    @field_validator("silence", mode="before")
    @classmethod
    def _one_or_several(cls, silence: Any) -> Any:
        if not isinstance(silence, dict):
            return silence
        return {tool: [each] if isinstance(each, str) else each for tool, each in silence.items()}

    @model_validator(mode="after")
    def _silences_real_checks(self) -> Self:
        known = ["*", *CHECK_NAMES, *map(check_name, self.checks)]
        for name in (name for names in self.silence.values() for name in names if name not in known):
            raise ValueError(f"there is no check called {name!r}; the checks are: {', '.join(known[1:])}")
        return self


def load_config(config: Config | str | PathLike[str]) -> Config:
    return config if isinstance(config, Config) else _read(Path(config).expanduser())


def rules_from(config: Config | str | PathLike[str] | None) -> Rules:
    if config is None:
        return Rules()
    config = load_config(config)
    return Rules(config.effects, config.silence, config.checks)


def fingerprint_of(rules: Rules) -> str:
    """A check of the user's own counts by its name alone."""
    silenced = {tool: sorted(names) for tool, names in rules.silence.items()}
    content = json.dumps([dict(rules.effects), silenced, sorted(map(check_name, rules.checks))], sort_keys=True)
    return hashlib.blake2b(content.encode(), digest_size=6).hexdigest()


def _read(path: Path) -> Config:
    try:
        settings = tomllib.loads(path.read_text("utf-8-sig"))
        checks = settings.get("checks", [])
        settings["checks"] = [
            _imported(str(each), path.parent) for each in (checks if isinstance(checks, list) else [checks])
        ]
        return Config(**settings)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, each['loc']))} {each['msg']}".strip() for each in error.errors())
        raise InputError(f"{path}: {'; '.join(faults)}") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}") from None


def _imported(reference: str, folder: Path) -> Any:
    where, _, name = reference.rpartition(":")
    if not where:
        raise InputError(f"the check {reference!r} should read `file.py:function` or `module:function`")
    try:
        if where.endswith(".py"):
            return runpy.run_path(str(folder / where))[name]
        return getattr(importlib.import_module(where), name)
    except Exception as error:
        raise InputError(f"could not load the check {reference!r}: {type(error).__name__}: {error}") from error
