"""The tools that an agent had, worked out from its trial alone."""

import json
from collections.abc import Iterator, Sequence

from claw_analytics.readers._fields import as_dict, as_list
from claw_runner.trial._prompts import LOAD_SCHEMAS
from claw_runner.trial._toolbox import _LOADER, Definition
from claw_runner.trial._trial import Message, Trial
from claw_services._all import AREAS, service_class
from claw_services.desktop._desktop import SHELL
from claw_services.phone._phone import TOOLS as PHONE_TOOLS


def tools_of(trial: Trial) -> list[Definition] | None:
    """Those of its last turn. None if the services no longer have one of them."""
    if LOAD_SCHEMAS in trial.effects:
        loaded = loaded_in([each.message for each in trial.conversation])
        return _wrapped([_LOADER, *loaded.values()])
    services = dict.fromkeys(name.partition("_")[0] for name in trial.effects)
    known = {
        each.name: each for name in services if name in AREAS for each in service_class(name).operations().values()
    }
    known |= PHONE_TOOLS
    if not known.keys() >= trial.effects.keys():
        return None
    names = {*trial.effects, *([SHELL] if SHELL in known and _had_shell(trial) else [])}
    return _wrapped([each.definition for name, each in known.items() if name in names])


def loaded_in(messages: Sequence[Message]) -> dict[str, Definition]:
    """In skill mode, the definitions that the agent has been sent, by name."""
    found = (as_dict(each) for result in _results_of_loading(messages) for each in as_list(result.get("tools")))
    return {str(each.get("name")): each for each in found}


def loading_calls(messages: Sequence[Message]) -> set[str]:
    calls = (call for each in messages for call in each.get("tool_calls", ()))
    return {call["id"] for call in calls if call["function"]["name"] == LOAD_SCHEMAS}


def _results_of_loading(messages: Sequence[Message]) -> Iterator[Message]:
    ids = loading_calls(messages)
    for each in messages:
        if each.get("tool_call_id") in ids:
            try:
                yield as_dict(json.JSONDecoder().raw_decode(each["content"])[0])  # a guard's warning may follow
            except (ValueError, RecursionError):
                continue


def _had_shell(trial: Trial) -> bool:
    """A trial declares no effect for it. If it was never called, this machine stands in for the one that ran it."""
    calls = [each for each in trial.audit if each.by_agent and each.tool == SHELL]
    return calls[0].effect is not None if calls else SHELL not in service_class("desktop").withheld()


def _wrapped(functions: Sequence[Definition]) -> list[Definition]:
    return [{"type": "function", "function": each} for each in functions]
