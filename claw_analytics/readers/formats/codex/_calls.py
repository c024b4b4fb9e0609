"""Pairs Codex's calls with how they ended, which may show in a script's records or in a later call."""

from collections.abc import Callable

from claw_analytics.readers._fields import as_name, as_text
from claw_analytics.readers._responses import Item
from claw_analytics.readers._transcript import Transcript
from claw_analytics.readers.formats.codex._rollout import Entry, is_script
from claw_analytics.readers.formats.codex._scripts import InnerCall, inner_calls
from claw_analytics.readers.formats.codex._tools import Output, call_item, fields_of, polled_handle, read_output
from claw_taxonomy import Effect, Step

_CONTROL_C = "\x03"


class Calls:
    def __init__(self, transcript: Transcript, add: Callable[[Item], None]) -> None:
        self._steps = transcript.steps
        self._add = add
        self._waiting: dict[str | None, tuple[Item, Entry, list[InnerCall]]] = {}
        self._running: dict[tuple[str, str], Step] = {}  # the first result of each process that has not ended

    def add_call(self, entry: Entry) -> None:
        item, call_id = entry.item, as_name(entry.item.get("call_id"))
        if item["type"] not in ("function_call", "custom_tool_call"):
            self._add(item)
            return
        name, arguments = item.get("name"), item.get("arguments", item.get("input"))
        if namespace := as_name(item.get("namespace")):
            name = f"{namespace.rstrip('_')}__{name}" if namespace.startswith("mcp__") else name
        inner = inner_calls(as_text(arguments), entry.ran) if is_script(item) else []
        if len(inner) == 1:  # the script is only a wrapper
            name, arguments = inner[0].name, inner[0].arguments or {"source": arguments}
        elif inner:
            for place, each in enumerate(inner, 1):
                self._add_call(call_item(each.name, f"{call_id}/{place}", each.arguments))
        call = call_item(name, call_id, arguments)
        self._add_call(call)
        self._waiting[call_id] = call, entry, inner

    def _add_call(self, call: Item) -> None:
        self._add(call)
        only_looks = polled_handle(call) and not fields_of(call["arguments"]).get("chars")
        if only_looks or call["name"] == "update_plan":  # the plan is the agent's note to itself
            self._steps[-1].declared_effect = Effect.READ

    def add_output(self, entry: Entry) -> None:
        call_id = as_name(entry.item.get("call_id"))
        if entry.item["type"] not in ("function_call_output", "custom_tool_call_output"):
            self._add(entry.item)
            return
        call, call_entry, inner = self._waiting.pop(call_id, ({}, entry, []))
        if len(inner) > 1:
            for place, each in enumerate(inner, 1):
                self._add(each.output.item(f"{call_id}/{place}"))
        ran = call_entry.ran if len(inner) < 2 else []
        failed = next((record for record in ran if record.get("exit_code")), None)
        output = read_output(entry.item.get("output"), failed or (ran[-1] if ran else entry.event))
        if len(inner) > 1 and not output.details:
            output = output._replace(details={"exitCode": 0})  # what it printed is its calls' data, already judged
        self._add_result(call, call_id, output)

    def _add_result(self, call: Item, call_id: str | None, output: Output) -> None:
        polled = polled_handle(call)
        if (
            polled
            and output.details.get("exitCode")
            and _CONTROL_C in as_text(fields_of(call["arguments"]).get("chars"))
        ):
            output = output._replace(details={**output.details, "status": "cancelled"})
        self._add(output.item(call_id))
        result = self._steps[-1]
        if output.handle:
            if output.handle != polled:
                self._running[output.handle] = result
        elif polled in self._running and (polled[0] == "cell" or "exitCode" in output.details):
            # This is the outcome of the command that started the process, seen only now. A call has one result.
            first = self._running.pop(polled)
            result.tool, result.call_id, result.call_step = first.tool, first.call_id, first.call_step
            first.call_step = None
