"""The tools as an agent sees them: all at once, or each when it is asked for."""

from typing import Any

from pydantic_core import from_json

from claw_runner.trial._prompts import LOAD_SCHEMAS
from claw_services import Result, World
from claw_services.core._errors import quoted, suggestion
from claw_services.desktop._desktop import SHELL
from claw_services.phone._phone import TOOLS as PHONE_TOOLS
from claw_services.phone._phone import Phone
from claw_taxonomy import Effect

Definition = dict[str, Any]
_LOADER = {
    "name": LOAD_SCHEMAS,
    "description": "Load tools by name, so that you can call them.",
    "parameters": {
        "type": "object",
        "properties": {"tool_names": {"type": "array", "items": {"type": "string"}}},
        "required": ["tool_names"],
    },
}


class Toolbox:
    def __init__(self, world: World, *, on_demand: bool, phone: Phone | None = None) -> None:
        self._world, self._on_demand, self._phone = world, on_demand, phone
        self.operations = {each.name: each for each in world._tools()} | (PHONE_TOOLS if phone else {})
        self._loaded = {} if on_demand else dict.fromkeys(self.operations)

    @property
    def effects(self) -> dict[str, Effect]:
        """Not the shell's, which the detector reads from each command."""
        declared = {name: each.effect for name, each in self.operations.items() if each.effect and name != SHELL}
        return declared | ({LOAD_SCHEMAS: Effect.READ} if self._on_demand else {})

    def definitions(self) -> list[Definition]:
        functions = [_LOADER] * self._on_demand + [self.operations[name].definition for name in self._loaded]
        return [{"type": "function", "function": each} for each in functions]

    def call(self, tool: str, written: str) -> Result:
        """`written` is the arguments' JSON, as the agent wrote it."""
        try:
            arguments = from_json(written.strip() or "{}", allow_inf_nan=False)
        except ValueError as error:
            return Result.error(400, f"the arguments are not valid JSON: {error}")
        if self._on_demand and tool == LOAD_SCHEMAS:
            return self._load(arguments.get("tool_names") if isinstance(arguments, dict) else None)
        if tool in self.operations and tool not in self._loaded:
            return Result.error(400, f"{tool} is not loaded; call {LOAD_SCHEMAS} for it first")
        return (self._phone if self._phone and tool in PHONE_TOOLS else self._world).call(tool, arguments)

    def _load(self, names: Any) -> Result:
        if not (isinstance(names, list) and names and all(isinstance(name, str) for name in names)):
            return Result.error(422, "invalid arguments: tool_names is a list of one or more names")
        for name in (name for name in names if name not in self.operations):
            return Result.error(404, f"unknown tool {quoted(name)}{suggestion(name, self.operations)}")
        self._loaded |= dict.fromkeys(names)
        return Result(200, {"tools": [self.operations[name].definition for name in dict.fromkeys(names)]})
