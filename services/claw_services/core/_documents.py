"""The YAML and JSON files that worlds and tasks are kept in."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError
from yamlcore import CCoreLoader

from claw_services.core._errors import described
from claw_taxonomy import InputError

SUFFIXES = (".yaml", ".yml", ".json")
_LARGEST = {".json": 200 * 2**20}
_LARGEST_YAML = 5 * 2**20
_MOST_VALUES_PER_BYTE = 2
T = TypeVar("T")


def read_document(path: Path) -> dict[str, Any]:
    """As JSON's types alone. YAML is 1.2, in which `15:00` and `no` are text and a repeated key is an error."""
    try:
        size, largest = path.stat().st_size, _LARGEST.get(path.suffix.lower(), _LARGEST_YAML)
        if size > largest:
            raise InputError(f"{path} is over the limit of {largest // 2**20} MB")
        document = json.loads(path.read_bytes()) if path.suffix.lower() == ".json" else _from_yaml(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (yaml.YAMLError, ValueError, TypeError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = " ".join(str(getattr(error, "problem", None) or error).split())[:200]
        raise InputError(f"{path}{f', line {mark.line + 1}' if mark else ''}: cannot be read: {cause}") from None
    if not isinstance(document, dict):
        raise InputError(f"{path}: should hold `field: value` pairs")
    return document


def _from_yaml(content: bytes) -> Any:
    room = iter(range(_MOST_VALUES_PER_BYTE * len(content) + 1))

    def unshared(value: Any) -> Any:
        if next(room, None) is None:
            raise ValueError("its aliases repeat too much")
        if isinstance(value, dict):
            return {str(key): unshared(each) for key, each in value.items()}
        return [unshared(each) for each in value] if isinstance(value, list) else value

    return unshared(yaml.load(content, CCoreLoader))


def validated(validate: Callable[[], T], path: object, under: str = "") -> T:
    try:
        return validate()
    except ValidationError as error:
        raise InputError(f"{path}: {described(error, under)}") from None


def check_version(document: dict[str, Any], newest: int, path: Path) -> None:
    """Before its fields, which a later format may have changed."""
    if isinstance(version := document.get("version"), int) and version > newest:
        raise InputError(f"{path} has format version {version}; upgrade claw-analytics to open it")
