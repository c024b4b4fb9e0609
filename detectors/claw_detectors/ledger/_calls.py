"""A tool call, with its effect and, once it has one, its result."""

import json
import re
from bisect import bisect_left
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

from claw_detectors.ledger import _verbs
from claw_detectors.ledger._arguments import Argument, Role, Shape, arguments_of, leaves
from claw_detectors.ledger._delegation import delegates
from claw_detectors.ledger._listings import Listing, listings_in
from claw_detectors.ledger._shell import Command, parse_script, sql_effect
from claw_detectors.ledger._symptoms import shows_failure
from claw_detectors.ledger._text import FUNCTION_WORDS, name_words, shorten, stem, stems
from claw_taxonomy import Effect, Status, Step

_SHELL_WORDS = frozenset("bash shell sh zsh exec terminal command cmd execute run".split())
_SCRIPT_KEYS = ("command", "commands", "cmd", "script", "keystrokes")
_ACTION_KEYS = ("action", "command", "operation", "op", "method")
_PATH_KEYS = ("path", "file_path", "filePath", "file", "filename", "file_name")
_CONTENT_KEYS = ("content", "contents", "file_text", "text")
_EDIT_KEYS = (
    "old",
    "old_text",
    "old_string",
    "old_str",
    "oldText",
    "edits",
    "new_string",
    "new_str",
    "newText",
    "patch",
)
_SCREEN_WORDS = frozenset("browser computer click tap".split())
_SIBLINGS_BACK = 10


class Call:
    def __init__(self, step: Step, effects: Mapping[str, Effect]) -> None:
        self.step = step
        self.tool = step.tool or ""
        self.fields = _fields(step.arguments or "")
        self.words = name_words(self.tool.rpartition("__")[2] or self.tool)
        script = _script(self.words, self.fields)
        self.is_shell = script is not None
        self.commands: list[Command] = parse_script(script) if script else []
        self.verb = None if self.is_shell else self._verb()
        self.effect = _configured(self.tool, effects) or step.declared_effect or self._inferred_effect()
        self.delegates = delegates(step)
        self.siblings: list[Call] = []  # the calls of the same message, all chosen before any result was seen
        self.result: Step | None = None
        self.failed = False
        self.repaired = False  # a later call did what this one failed to
        self.reported = False  # the agent told the user of the failure

    def answer(self, result: Step) -> None:
        self.result = result
        self.failed = bool(result.status and result.status.failed)
        self.failed = self.failed or (self.is_shell and shows_failure(self.commands, result.text))

    @property
    def is_write(self) -> bool:
        return self.effect is not Effect.READ

    @property
    def succeeded(self) -> bool:
        return self.result is not None and not self.failed and self.result.status in (Status.OK, Status.EMPTY)

    @property
    def came_back_empty(self) -> bool:
        return self.result is not None and self.result.status is Status.EMPTY and not self.is_write

    @property
    def sets_context(self) -> bool:
        return self.verb in _verbs.CONTEXT_SETTERS

    @cached_property
    def can_do_anything(self) -> bool:
        """A shell, an interpreter, a web request, a click or a subagent: its name does not say what it did."""
        is_request = "url" in self.fields and "method" in self.fields and self.is_write
        acts_on_a_screen = not _SCREEN_WORDS.isdisjoint(self.words) and self.verb not in _verbs.READS
        runs_code = self.verb is None and any(isinstance(self.fields.get(key), str) for key in ("code", "script"))
        return self.is_shell or self.delegates or is_request or acts_on_a_screen or runs_code

    @cached_property
    def siblings_before(self) -> list["Call"]:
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
        main = max(
            self.commands, key=lambda c: (c.is_test or c.is_build, list(Effect).index(c.effect), c.program != "cd")
        )
        return shorten(" > ".join([main.line, *main.overwrites[:1]]), 50)

    @cached_property
    def arguments(self) -> list[Argument]:
        return [] if self.is_shell else arguments_of(self.fields)

    @cached_property
    def targets(self) -> set[str]:
        """The values that say what the call is about."""
        if self.is_shell:
            paths = (path for c in self.commands for path in (*c.operands[:8], *c.overwrites, *c.appends))
            return {
                path.rstrip("/").rpartition("/")[2].lower() for path in paths if re.fullmatch(r"[\w./~-]{3,200}", path)
            }
        return {
            argument.value.lower()
            for argument in self.arguments
            if len(argument.value) > 2
            and argument.shape not in (Shape.BLANK, Shape.PROSE)
            and argument.role not in (Role.OPTION, Role.CREDENTIAL)
        }

    @cached_property
    def roles(self) -> set[Role]:
        return {argument.role for argument in self.arguments[:20]}

    @cached_property
    def field_words(self) -> set[str]:
        return {word for argument in self.arguments[:20] for word in stems(argument.name)}

    @cached_property
    def nouns(self) -> set[str]:
        return {stem(word) for word in self.words if word != self.verb and word not in FUNCTION_WORDS}

    @cached_property
    def path(self) -> str | None:
        """The file that a file tool works on."""
        return next((self.fields[key] for key in _PATH_KEYS if isinstance(self.fields.get(key), str)), None)

    @cached_property
    def replaces_file(self) -> bool:
        has_content = any(key in self.fields for key in _CONTENT_KEYS)
        return self.is_write and self.path is not None and has_content and self.verb not in ("append", "add")

    @cached_property
    def edits_file(self) -> bool:
        return self.replaces_file or (self.is_write and any(key in self.fields for key in _EDIT_KEYS))

    @property
    def replacement(self) -> tuple[str, str]:
        """The text that an edit takes out, and the text that it puts in."""
        texts = {name_words(name)[:1]: value for name, value in leaves(self.fields) if isinstance(value, str)}
        return texts.get(("old",), ""), texts.get(("new",), "")

    @cached_property
    def listings(self) -> list[Listing]:
        return listings_in(self.result.text) if self.result and self.succeeded and not self.is_shell else []

    def _verb(self) -> str | None:
        verb = _verbs.leading_verb(self.words)
        if verb in _verbs.SIGN_INS and "status" in self.words:
            return "get"
        action = next((self.fields[key] for key in _ACTION_KEYS if isinstance(self.fields.get(key), str)), "")
        if action and (verb is None or len(self.words) == 1 or self.path):
            return _verbs.leading_verb(name_words(action)) or verb
        return verb

    def _inferred_effect(self) -> Effect:
        if self.is_shell:
            return max((command.effect for command in self.commands), key=list(Effect).index, default=Effect.READ)
        if "sql" in self.fields or "sql" in self.words or "query" in self.words:
            statement = self.fields.get("sql") or self.fields.get("query") or self.fields.get("statement")
            return sql_effect(str(statement))
        is_browsing = self.verb in ("open", "start", "stop", "close") and "browser" in self.words
        if self.verb in _verbs.READS or is_browsing or (self.words[:1] == ("todo",) and "todos" in self.fields):
            return Effect.READ
        if _verbs.is_irreversible(self.verb):
            return Effect.IRREVERSIBLE
        return Effect.WRITE if _verbs.is_write(self.verb) or self._carries_file_content() else Effect.READ

    def _carries_file_content(self) -> bool:
        return self.path is not None and any(key in self.fields for key in (*_CONTENT_KEYS, *_EDIT_KEYS))


def _fields(arguments: str) -> dict[str, Any]:
    try:
        fields = json.loads(arguments, strict=False)
    except (ValueError, RecursionError):
        fields = arguments
    return fields if isinstance(fields, dict) else {"input": fields}


def _script(words: tuple[str, ...], fields: dict[str, Any]) -> str | None:
    if _SHELL_WORDS.isdisjoint(words):
        return None
    keys = _SCRIPT_KEYS if {"bash", "shell", "terminal"}.isdisjoint(words) else (*_SCRIPT_KEYS, "input")
    script = next((fields[key] for key in keys if key in fields), None)
    if isinstance(script, list):
        parts = list(map(str, script))
        return parts[2] if len(parts) > 2 and parts[1] in ("-c", "-lc") else " ".join(parts)
    return script if isinstance(script, str) else None


def _configured(tool: str, effects: Mapping[str, Effect]) -> Effect | None:
    return effects.get(tool) or next((effect for name, effect in effects.items() if fnmatchcase(tool, name)), None)
