"""A report folder that also keeps its trials, a file each, so that a batch can resume and be graded again."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from claw_analytics._atomic import replace_file
from claw_analytics.audit._inputs import StrPath
from claw_analytics.remote._writing import Parts, published
from claw_analytics.store._folder import claim, is_report
from claw_analytics.store._writing import locked
from claw_runner.trial._trial import TRIAL_VERSION, Trial
from claw_services.core._documents import check_version, read_document
from claw_taxonomy import InputError

SUMMARY, _SETTINGS, _TRIALS = "batch.json", "settings.json", "trials"


class TrialFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser()

    @contextmanager
    def begun(self, settings: dict[str, Any]) -> Iterator[None]:
        """One folder holds trials of one agent under one set of conditions, so that its figures mean something."""
        if (self.path / "summary.json").exists() and is_report(self.path) and not self.names():
            raise InputError(f"{self.path} holds a report of other runs; choose another --out")
        claim(self.path)
        with self.held():
            if not self.names():
                (self.path / _TRIALS).mkdir(mode=0o700, exist_ok=True)
                self.write(_SETTINGS, {"version": TRIAL_VERSION, **settings})
            stored = self.settings()
            if name := next((name for name in settings if stored.get(name) != settings[name]), None):
                raise InputError(
                    f"{self.path} holds trials whose {name} was {stored.get(name)!r}, not {settings[name]!r}; "
                    "choose another --out"
                )
            yield

    def held(self) -> AbstractContextManager[None]:
        return locked(self.path)

    def settings(self) -> dict[str, Any]:
        if not (self.path / _SETTINGS).is_file():
            raise InputError(f"{self.path} holds no trials; make some with `claw-run batch --out {self.path}`")
        settings = read_document(self.path / _SETTINGS)
        check_version(settings, TRIAL_VERSION, self.path)
        if not isinstance(settings.get("agent"), str):
            raise InputError(f"{self.path / _SETTINGS} is damaged: it names no agent")
        return settings

    def write(self, name: str, content: dict[str, Any]) -> None:
        replace_file(self.path / name, json.dumps(content, indent=2).encode() + b"\n")

    def names(self) -> list[str]:
        """By task, then by number."""
        stems = (each.stem for each in (self.path / _TRIALS).glob("[!.]*.json"))
        return sorted(stems, key=lambda stem: (stem.rpartition(".")[0], len(stem), stem))

    def numbers(self) -> dict[str, list[int]]:
        """Of the stored trials, by task."""
        found: dict[str, list[int]] = {}
        for task_id, _, number in (name.rpartition(".") for name in self.names()):
            found.setdefault(task_id, []).extend([int(number)] if number.isdecimal() else [])
        return found

    def source_of(self, name: str) -> str:
        return f"{_TRIALS}/{name}.json"

    def save(self, trial: Trial) -> None:
        replace_file(self.path / self.source_of(trial.name), trial.model_dump_json().encode())

    def load(self, name: str) -> Trial | None:
        """None if it is absent or damaged."""
        try:
            trial = Trial.model_validate_json((self.path / self.source_of(name)).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None
        return trial if trial.name == name else None

    def trials(self) -> Iterator[Trial]:
        return filter(None, map(self.load, self.names()))


@contextmanager
def trial_folder(place: StrPath, *, progress: bool) -> Iterator[TrialFolder]:
    """For a URL, a working folder with its trials, to which new ones are sent as they are saved."""
    with published(place, parts=Parts(_TRIALS, _SETTINGS), progress=progress) as path:
        yield TrialFolder(path)
