"""What a call's tool and arguments say by themselves. Calls that repeat both share it, so it never changes."""

import json
from functools import lru_cache
from typing import Any, NamedTuple

from claw_detectors.ledger import _verbs
from claw_detectors.ledger._arguments import Argument, Role, Shape, arguments_of
from claw_detectors.ledger._cached import cached
from claw_detectors.ledger._shell import Command, parse_script, sql_effect
from claw_detectors.ledger._text import name_words
from claw_taxonomy import Effect
from claw_taxonomy._patterns import lazy_pattern
from claw_taxonomy._remembered import remembered

_SHELL_WORDS = frozenset("bash shell sh zsh exec terminal command cmd execute run".split())
_SCRIPT_KEYS = ("command", "commands", "cmd", "script", "keystrokes")
_ACTION_KEYS = ("action", "command", "operation", "op", "method")
_PATH_KEYS = ("path", "file_path", "filePath", "file", "filename", "file_name")
_CONTENT_KEYS = frozenset("content contents file_text text".split())
_EDIT_KEYS = frozenset("old old_text old_string old_str oldText edits new_string new_str newText patch".split())
_PLAIN_PATH = lazy_pattern(r"[\w./~-]{3,200}")
_DECODER = json.JSONDecoder(strict=False)
_SAYS_NOTHING = frozenset([Shape.BLANK, Shape.PROSE])
_NAMES_NOTHING = frozenset([Role.OPTION, Role.CREDENTIAL])
GRAVITY = {effect: place for place, effect in enumerate(Effect)}


class Form:
    def __init__(self, arguments: str, tool: str) -> None:
        self.fields = fields = parse_fields(arguments)
        name = _read_name(tool)
        self.words = name.words
        self.path = _first_text(fields, _PATH_KEYS)  # the file that a file tool works on
        script = _script(name.script_keys, fields) if name.script_keys else None
        self.is_shell = script is not None
        self.commands: list[Command] = parse_script(script) if script else []
        self.verb = None if self.is_shell else self._verb(name.verb)
        self.sets_context = self.verb in _verbs.CONTEXT_SETTERS
        self.has_file_content = self.path is not None and not _CONTENT_KEYS.isdisjoint(fields)
        self.has_an_edit = not _EDIT_KEYS.isdisjoint(fields)
        self.effect = self._effect()
        self.file_names = self._file_names()

    @cached
    def arguments(self) -> list[Argument]:
        return [] if self.is_shell else arguments_of(self.fields)

    @cached
    def targets(self) -> set[str]:
        if self.is_shell:
            paths = (path for c in self.commands for path in (*c.operands[:8], *c.overwrites, *c.appends))
            return {path.rstrip("/").rpartition("/")[2].lower() for path in paths if _PLAIN_PATH.fullmatch(path)}
        return {
            argument.value.lower()
            for argument in self.arguments
            if len(argument.value) > 2 and argument.shape not in _SAYS_NOTHING and argument.role not in _NAMES_NOTHING
        }

    def _verb(self, verb: str | None) -> str | None:
        if _asks_if_signed_in(verb, self.words):
            return "get"
        if (verb is None or len(self.words) == 1 or self.path) and (action := _first_text(self.fields, _ACTION_KEYS)):
            return _verbs.leading_verb(name_words(action)) or verb
        return verb

    def _effect(self) -> Effect:
        if self.is_shell:
            return max([command.effect for command in self.commands], key=GRAVITY.__getitem__, default=Effect.READ)
        if "sql" in self.fields or "sql" in self.words or "query" in self.words:
            statement = self.fields.get("sql") or self.fields.get("query") or self.fields.get("statement")
            return sql_effect(str(statement))
        if "todos" in self.fields and self.words[:1] == ("todo",):
            return Effect.READ
        if effect := _effect_of(self.verb, self.words):
            return effect
        return Effect.WRITE if self.has_file_content or (self.path is not None and self.has_an_edit) else Effect.READ

    def _file_names(self) -> set[str]:
        """The base name of each file that it may be about."""
        paths = [self.path or ""]
        for command in self.commands:
            paths += command.operands + command.overwrites + command.appends
        return {path.rstrip("/").rpartition("/")[2] for path in paths if len(path) < 300}


form_of = remembered(Form)


class _Name(NamedTuple):
    """What a tool's name alone says."""

    words: tuple[str, ...]
    verb: str | None
    script_keys: tuple[str, ...]  # the fields that would hold a shell script


@lru_cache(maxsize=5_000)
def _read_name(tool: str) -> _Name:
    words = name_words(tool.rpartition("__")[2] or tool)
    keys = _SCRIPT_KEYS if {"bash", "shell", "terminal"}.isdisjoint(words) else (*_SCRIPT_KEYS, "input")
    return _Name(words, _verbs.leading_verb(words), () if _SHELL_WORDS.isdisjoint(words) else keys)


def _asks_if_signed_in(verb: str | None, words: tuple[str, ...]) -> bool:
    return verb in _verbs.SIGN_INS and "status" in words


@lru_cache(maxsize=5_000)
def _effect_of(verb: str | None, words: tuple[str, ...]) -> Effect | None:
    if verb in _verbs.READS or (verb in ("open", "start", "stop", "close") and "browser" in words):
        return Effect.READ
    if _verbs.is_irreversible(verb):
        return Effect.IRREVERSIBLE
    return Effect.WRITE if _verbs.is_write(verb) else None


def _first_text(fields: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    for key in keys:
        if key in fields and isinstance(text := fields[key], str):
            return text
    return None


def parse_fields(arguments: str) -> dict[str, Any]:
    try:
        text = arguments.strip(" \t\n\r")
        fields, end = _DECODER.raw_decode(text)  # `decode` takes as long again to skip the spaces
        fields = fields if end == len(text) else arguments
    except (ValueError, RecursionError):
        fields = arguments
    return fields if isinstance(fields, dict) else {"input": fields}


def _script(keys: tuple[str, ...], fields: dict[str, Any]) -> str | None:
    script = next((fields[key] for key in keys if key in fields), None)
    if isinstance(script, list):
        parts = list(map(str, script))
        return parts[2] if len(parts) > 2 and parts[1] in ("-c", "-lc") else " ".join(parts)
    return script if isinstance(script, str) else None
