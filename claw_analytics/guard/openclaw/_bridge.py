"""The process that the plugin starts. It reads one hook event a line, and answers those that have an `id`."""

import json
import os
import sys
from collections import OrderedDict
from typing import Any

from claw_analytics.guard._decision import Decision
from claw_analytics.guard._settings import Settings
from claw_analytics.guard.openclaw._session import Session
from claw_analytics.readers._fields import as_dict, as_text, parse_json
from claw_analytics.report._safe_text import one_line
from claw_detectors._masking import mask_secrets

_PROTOCOL = 1  # OpenClaw keeps a copy of the plugin, which an upgrade of this package leaves as it was
_MOST_SESSIONS = 100
_HOOKS = ("llm_input", "before_message_write", "before_tool_call", "after_tool_call", "before_agent_finalize")
_LONGEST_ERROR = 300


class Bridge:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._sessions: OrderedDict[str, Session] = OrderedDict()
        self._errors: dict[str, str] = {}  # by session: faults in events that got no answer, until the next question

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        """`block` is the reason to give the agent, `log` is for the user, and `error` means no decision."""
        if request.get("protocol") != _PROTOCOL:
            return {"error": "the plugin is from another release; run `claw-analyze hook install openclaw` again"}
        key, hook = as_text(request.get("session")), request.get("hook")
        if hook not in _HOOKS:  # the plugin could not send an event
            self._forget(key)
            return {}
        try:
            session = self._session(key)
            decision: Decision | None = getattr(session, str(hook))(as_dict(request.get("event")))
        except Exception as error:  # a user's check may raise anything, and other sessions must not suffer
            self._forget(key)
            self._session(key)
            self._errors[key] = one_line(mask_secrets(f"{type(error).__name__}: {error}"), _LONGEST_ERROR)
            decision = Decision()
        if "id" not in request or decision is None:
            return {}
        if key in self._errors:  # a message is judged when it is stored, so that fault belongs to this call
            return {"error": self._errors.pop(key)}
        spoken = [each for each in (session.commentary(), decision) if each.reason]
        return {
            "block": decision.reason if decision.action == "block" else None,
            "log": [f"{each.reason} [{one_line(key, _LONGEST_ERROR)}]" for each in spoken],
        }

    def _session(self, key: str) -> Session:
        if key not in self._sessions:
            self._sessions[key] = Session(self._settings)
        self._sessions.move_to_end(key)
        if len(self._sessions) > _MOST_SESSIONS:
            self._forget(next(iter(self._sessions)))
        return self._sessions[key]

    def _forget(self, key: str) -> None:
        self._sessions.pop(key, None)
        self._errors.pop(key, None)


def serve_plugin(settings: Settings) -> None:
    """Returns when the host closes the pipe, as it does by ending."""
    sys.stdout.flush()
    with os.fdopen(os.dup(1), "w", encoding="ascii") as answers:
        os.dup2(2, 1)  # what a user's check prints must not break into an answer
        answers.write("\n")
        bridge = Bridge(settings)
        for line in sys.stdin.buffer:
            request = as_dict(parse_json(line.decode(errors="replace")))
            answer = bridge.answer(request)
            if "id" in request:
                print(json.dumps({"id": request["id"], **answer}), file=answers, flush=True)
