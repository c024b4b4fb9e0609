"""A tool call, with its effect and, once it has one, its result."""

import json
from bisect import bisect_left
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, NamedTuple

from claw_detectors.ledger import _verbs
from claw_detectors.ledger._arguments import Argument, Role, Shape, arguments_of, leaves
from claw_detectors.ledger._cached import cached
from claw_detectors.ledger._delegation import delegates
from claw_detectors.ledger._listings import Listing, listings_in, may_list
from claw_detectors.ledger._shell import Command, parse_script, sql_effect
from claw_detectors.ledger._symptoms import shows_failure
from claw_detectors.ledger._text import FUNCTION_WORDS, name_stems, name_words, shorten, stem, stems
from claw_taxonomy import Effect, Status, Step
from claw_taxonomy._patterns import lazy_pattern

_SHELL_WORDS = frozenset("bash shell sh zsh exec terminal command cmd execute run".split())
_SCRIPT_KEYS = ("command", "commands", "cmd", "script", "keystrokes")
_ACTION_KEYS = ("action", "command", "operation", "op", "method")
_PATH_KEYS = ("path", "file_path", "filePath", "file", "filename", "file_name")
_CONTENT_KEYS = frozenset("content contents file_text text".split())
_EDIT_KEYS = frozenset("old old_text old_string old_str oldText edits new_string new_str newText patch".split())
_TELLING_KEYS = frozenset([*_PATH_KEYS, *_ACTION_KEYS, "sql", "todos"])  # these can overrule a tool's name
_SCREEN_WORDS = frozenset("browser computer click tap".split())
_SIBLINGS_BACK = 10
_PLAIN_PATH = lazy_pattern(r"[\w./~-]{3,200}")
_DECODER = json.JSONDecoder(strict=False)
_GRAVITY = {effect: place for place, effect in enumerate(Effect)}
# An enum's members are slow to look up in Python 3.11, and these are needed at every call.
_READ, _OK, _EMPTY = Effect.READ, Status.OK, Status.EMPTY
_FAILED = frozenset(status for status in Status if status.failed)
_SAYS_NOTHING = frozenset([Shape.BLANK, Shape.PROSE])
_NAMES_NOTHING = frozenset([Role.OPTION, Role.CREDENTIAL])


class _Name(NamedTuple):
    """What a tool's name alone says."""

    words: tuple[str, ...]
    verb: str | None
    script_keys: tuple[str, ...]  # the fields that would hold a shell script
    effect: Effect | None  # of a call with no script, path or `_TELLING_KEYS`; None if it rests on more


class Call:
    def __init__(self, step: Step, effects: Mapping[str, Effect]) -> None:
        self.step = step
        self.tool = step.tool or ""
        self.fields = fields = _fields(step.arguments or "")
        self.words, verb, script_keys, usual_effect = _read_name(self.tool)
        is_plain = _TELLING_KEYS.isdisjoint(fields)
        self.path = None if is_plain else _first_text(fields, _PATH_KEYS)  # the file that a file tool works on
        script = _script(script_keys, fields) if script_keys else None
        self.is_shell = script is not None
        self.commands: list[Command] = parse_script(script) if script else []
        self.verb = None if self.is_shell else verb if is_plain else self._verb()
        self.sets_context = self.verb in _verbs.CONTEXT_SETTERS
        configured = _configured(self.tool, effects) if effects else None
        by_name = usual_effect if is_plain and not self.is_shell else None
        self.effect = configured or step.declared_effect or by_name or self._inferred_effect()
        self.is_write = self.effect is not _READ
        self.replaces_file = self.is_write and self._has_file_content() and self.verb not in ("append", "add")
        self.edits_file = self.is_write and (self.replaces_file or not _EDIT_KEYS.isdisjoint(self.fields))
        self.delegates = delegates(step)
        self.siblings: list[Call] = []  # the calls of the same message, all chosen before any result was seen
        self.result: Step | None = None
        self.failed = False
        self.succeeded = False
        self.came_back_empty = False
        self.repaired = False  # a later call did what this one failed to
        self.reported = False  # the agent told the user of the failure

    def answer(self, result: Step) -> None:
        self.result, status = result, result.status
        self.failed = status in _FAILED or (self.is_shell and shows_failure(self.commands, result.text))
        self.succeeded = not self.failed and status in (_OK, _EMPTY)
        self.came_back_empty = status is _EMPTY and not self.is_write

    @cached
    def can_do_anything(self) -> bool:
        """A shell, an interpreter, a web request, a click or a subagent: its name does not say what it did."""
        is_request = "url" in self.fields and "method" in self.fields and self.is_write
        acts_on_a_screen = not _SCREEN_WORDS.isdisjoint(self.words) and self.verb not in _verbs.READS
        runs_code = self.verb is None and any(isinstance(self.fields.get(key), str) for key in ("code", "script"))
        return self.is_shell or self.delegates or is_request or acts_on_a_screen or runs_code

    @cached
    def siblings_before(self) -> list["Call"]:
        if self.siblings and self.siblings[0] is self:
            return []
        place = bisect_left(self.siblings, self.step.step, key=lambda call: call.step.step)
        return self.siblings[max(0, place - _SIBLINGS_BACK) : place]

    def answers_error_of(self, failure: "Call") -> bool:
        """Whether this is the step that another tool's error asked for."""
        if failure.result is None or failure.tool == self.tool or self.verb is None:
            return False
        return stem(self.verb) in stems(failure.result.text[:400])

    @property
    def name(self) -> str:
        """How a finding refers to the call."""
        if not self.commands:
            return self.tool
        main = max(self.commands, key=lambda c: (c.is_test or c.is_build, _GRAVITY[c.effect], c.program != "cd"))
        return shorten(" > ".join([main.line, *main.overwrites[:1]]), 50)

    @cached
    def arguments(self) -> list[Argument]:
        return [] if self.is_shell else arguments_of(self.fields)

    @cached
    def targets(self) -> set[str]:
        """The values that say what the call is about."""
        if self.is_shell:
            paths = (path for c in self.commands for path in (*c.operands[:8], *c.overwrites, *c.appends))
            return {path.rstrip("/").rpartition("/")[2].lower() for path in paths if _PLAIN_PATH.fullmatch(path)}
        return {
            argument.value.lower()
            for argument in self.arguments
            if len(argument.value) > 2 and argument.shape not in _SAYS_NOTHING and argument.role not in _NAMES_NOTHING
        }

    @cached
    def roles(self) -> set[Role]:
        return {argument.role for argument in self.arguments[:20]}

    @cached
    def field_words(self) -> set[str]:
        return {word for argument in self.arguments[:20] for word in name_stems(argument.name)}

    @cached
    def nouns(self) -> set[str]:
        return {stem(word) for word in self.words if word != self.verb and word not in FUNCTION_WORDS}

    @property
    def file_names(self) -> set[str]:
        """The base name of each file that it may be about."""
        if self.path is None and not self.commands:
            return {""}
        paths = [self.path or ""]
        for command in self.commands:
            paths += command.operands + command.overwrites + command.appends
        return {path.rstrip("/").rpartition("/")[2] for path in paths if len(path) < 300}

    @property
    def replacement(self) -> tuple[str, str]:
        """The text that an edit takes out, and the text that it puts in."""
        texts = {name_words(name)[:1]: value for name, value in leaves(self.fields) if isinstance(value, str)}
        return texts.get(("old",), ""), texts.get(("new",), "")

    @cached
    def listings(self) -> list[Listing]:
        return listings_in(self.result.text) if self.result and self.succeeded and not self.is_shell else []

    def may_list(self, value: str) -> bool:
        """False only if no item of the `listings` holds the value, which this tells without parsing them."""
        return self.result is not None and not self.is_shell and may_list(self.result.text, value)

    def _verb(self) -> str | None:
        verb = _verbs.leading_verb(self.words)
        if _asks_if_signed_in(verb, self.words):
            return "get"
        if (verb is None or len(self.words) == 1 or self.path) and (action := _first_text(self.fields, _ACTION_KEYS)):
            return _verbs.leading_verb(name_words(action)) or verb
        return verb

    def _inferred_effect(self) -> Effect:
        if self.is_shell:
            return max([command.effect for command in self.commands], key=_GRAVITY.__getitem__, default=_READ)
        if "sql" in self.fields or "sql" in self.words or "query" in self.words:
            statement = self.fields.get("sql") or self.fields.get("query") or self.fields.get("statement")
            return sql_effect(str(statement))
        if "todos" in self.fields and self.words[:1] == ("todo",):
            return _READ
        if effect := _effect_of(self.verb, self.words):
            return effect
        carries_an_edit = self.path is not None and not _EDIT_KEYS.isdisjoint(self.fields)
        return Effect.WRITE if carries_an_edit or self._has_file_content() else _READ

    def _has_file_content(self) -> bool:
        return self.path is not None and not _CONTENT_KEYS.isdisjoint(self.fields)


@lru_cache(maxsize=5_000)
def _read_name(tool: str) -> _Name:
    words = name_words(tool.rpartition("__")[2] or tool)
    verb = _verbs.leading_verb(words)
    verb = "get" if _asks_if_signed_in(verb, words) else verb
    keys = _SCRIPT_KEYS if {"bash", "shell", "terminal"}.isdisjoint(words) else (*_SCRIPT_KEYS, "input")
    effect = None if "sql" in words or "query" in words else _effect_of(verb, words) or _READ
    return _Name(words, verb, () if _SHELL_WORDS.isdisjoint(words) else keys, effect)


def _asks_if_signed_in(verb: str | None, words: tuple[str, ...]) -> bool:
    return verb in _verbs.SIGN_INS and "status" in words


def _effect_of(verb: str | None, words: tuple[str, ...]) -> Effect | None:
    if verb in _verbs.READS or (verb in ("open", "start", "stop", "close") and "browser" in words):
        return _READ
    if _verbs.is_irreversible(verb):
        return Effect.IRREVERSIBLE
    return Effect.WRITE if _verbs.is_write(verb) else None


def _first_text(fields: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    for key in keys:
        if key in fields and isinstance(text := fields[key], str):
            return text
    return None


def _fields(arguments: str) -> dict[str, Any]:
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


def _configured(tool: str, effects: Mapping[str, Effect]) -> Effect | None:
    return effects.get(tool) or next((effect for name, effect in effects.items() if fnmatchcase(tool, name)), None)
