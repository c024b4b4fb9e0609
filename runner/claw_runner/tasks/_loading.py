"""Finds task files, and refuses a bad one by file and field before anything runs."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from claw_analytics.audit._inputs import StrPath, as_paths
from claw_datasets._bundled import BUNDLED_TASKS, BUNDLED_WORLDS
from claw_runner.tasks._references import faults_in
from claw_runner.tasks._task import TASK_VERSION, Spec, Task
from claw_runner.trial._stage import Stage
from claw_services.core._blueprint import Blueprint
from claw_services.core._documents import check_version, read_document, validated
from claw_services.core._errors import suggestion
from claw_taxonomy import InputError

_SUFFIXES = (".yaml", ".yml")
_BAD_FILES_NAMED = 10


class Loaded(tuple[Task, ...]):
    """Tasks that are made in memory, to stand where their paths would."""


TaskPaths = StrPath | Iterable[StrPath] | Loaded | None


class Loader:
    """Tasks that name one world share it."""

    def __init__(self) -> None:
        self._worlds: dict[Path, Blueprint] = {}

    def world(self, name: str, beside: Path) -> Blueprint:
        """A path from the folder `beside`, or else a bundled world's name."""
        path = next(filter(Path.exists, [beside / name, BUNDLED_WORLDS / name]), None)
        if path is None:
            raise InputError(f"there is no world at {beside / name}")
        if (path := path.resolve()) not in self._worlds:
            world = Blueprint.open(path)
            if not path.is_relative_to(BUNDLED_WORLDS.resolve()):  # which the tests check, so that starting is quick
                world.check()
            self._worlds[path] = world
        return self._worlds[path]

    def named(self, name: str) -> Task:
        return self.task(_files(Path(name))[0])

    def task(self, path: Path) -> Task:
        document = read_document(path)
        check_version(document, TASK_VERSION, path)
        try:
            world = self.world(str(document.get("world", Spec.model_fields["world"].default)), path.parent)
        except InputError as error:
            raise InputError(f"{path}: world: {error}") from None
        return task_in(world, {"id": "-".join(path.stem.replace(".", " ").split()), **document}, path)


def task_in(world: Blueprint, document: dict[str, Any], path: Path) -> Task:
    spec = validated(partial(Spec.model_validate, document, context={"zone": world.header.timezone}), path)
    blueprint = world.amended(spec.records, path, now=spec.now or world.header.now)
    blueprint.check()
    for field, fault in faults_in(spec, world.header.now):
        raise InputError(f"{path}: {field}: {fault}")
    task = Task(spec, path, blueprint)
    Stage(task).rehearse()
    return task


def load_tasks(paths: TaskPaths) -> list[Task]:
    """Files, folders of them, or the names of bundled tasks; by default, all of those."""
    if isinstance(paths, Loaded):
        return list(paths)
    loader, tasks, faults = Loader(), dict[str, Task](), list[str]()
    if not (named := [BUNDLED_TASKS] if paths is None else as_paths(paths)):
        raise InputError("the list of tasks is empty")
    for file in {file.resolve(): file for path in named for file in _files(path)}.values():
        try:
            task = loader.task(file)
        except InputError as error:
            faults.append(str(error))
        else:
            # Trials are stored under the id, on file systems that may ignore case.
            if (first := tasks.setdefault(task.id.casefold(), task)) is not task:
                faults.append(f"{file}: id: {first.path} has the id {task.id!r} too")
        if len(faults) == _BAD_FILES_NAMED:
            break
    if faults:
        raise InputError("\n".join(faults))
    return list(tasks.values())


def _files(path: Path) -> list[Path]:
    if path.is_dir():
        if found := sorted(_walk(path)):
            return found
        raise InputError(f"{path} holds no task: no .yaml file")
    if path.exists():
        return [path]
    bundled = {each.stem: each for each in _walk(BUNDLED_TASKS)}
    if str(path) in bundled:
        return [bundled[str(path)]]
    raise InputError(f"{path} is neither a file nor a bundled task{suggestion(str(path), bundled)}")


def _walk(folder: Path) -> Iterator[Path]:
    """Worlds may lie beside their tasks: as `world.yaml`, or in a folder called `world` or `worlds`."""
    for path in folder.iterdir():
        if path.name.startswith(".") or path.stem in ("world", "worlds"):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path)
        elif path.suffix.lower() in _SUFFIXES and path.is_file():
            yield path
