"""A tool call, with its effect and, once it has one, its result."""

from bisect import bisect_left
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

from claw_detectors.ledger import _verbs
from claw_detectors.ledger._arguments import Argument, Role, leaves
from claw_detectors.ledger._cached import cached
from claw_detectors.ledger._delegation import delegates
from claw_detectors.ledger._form import GRAVITY, form_of, parse_fields
from claw_detectors.ledger._listings import Listing, listings_in, may_list
from claw_detectors.ledger._symptoms import shows_failure
from claw_detectors.ledger._text import FUNCTION_WORDS, name_stems, name_words, shorten, stem, stems
from claw_taxonomy import Effect, Status, Step

_SCREEN_WORDS = frozenset("browser computer click tap".split())
_SIBLINGS_BACK = 10
# An enum's members are slow to look up in Python 3.11, and these are needed at every call.
_READ, _OK, _EMPTY = Effect.READ, Status.OK, Status.EMPTY
_FAILED = frozenset(status for status in Status if status.failed)


class Call:
    def __init__(self, step: Step, effects: Mapping[str, Effect]) -> None:
        self.step = step
        self.tool = step.tool or ""
        self._form = form = form_of(step.arguments or "", self.tool)
        self.fields, self.words, self.verb, self.path = form.fields, form.words, form.verb, form.path
        self.is_shell, self.commands, self.sets_context = form.is_shell, form.commands, form.sets_context
        self.effect = (effects and _configured(self.tool, effects)) or step.declared_effect or form.effect
        self.is_write = self.effect is not _READ
        self.replaces_file = self.is_write and form.has_file_content and self.verb not in ("append", "add")
        self.edits_file = self.replaces_file or (self.is_write and form.has_an_edit)
        self.file_names = form.file_names
        self.delegates = delegates(step)
        self.siblings: list[Call] = []  # the calls of the same message, all chosen before any result was seen
        self.result: Step | None = None
        self.failed = False
        self.succeeded = False
        self.came_back_empty = False
        self.repaired = False  # a later call did what this one failed to
        self.reported = False  # the agent told the user of the failure

    def copy_of_fields(self) -> dict[str, Any]:
        """For code that may change them. Calls with the same arguments share their `fields`."""
        return parse_fields(self.step.arguments or "")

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
        main = max(self.commands, key=lambda c: (c.is_test or c.is_build, GRAVITY[c.effect], c.program != "cd"))
        return shorten(" > ".join([main.line, *main.overwrites[:1]]), 50)

    @cached
    def arguments(self) -> list[Argument]:
        return self._form.arguments

    @cached
    def targets(self) -> set[str]:
        """The values that say what the call is about."""
        return self._form.targets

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


def _configured(tool: str, effects: Mapping[str, Effect]) -> Effect | None:
    return effects.get(tool) or next((effect for name, effect in effects.items() if fnmatchcase(tool, name)), None)
