"""Drives the plugin under Node with the events that OpenClaw 2026.9.6 sends, in the order in which it sends them."""

import json
import subprocess
from importlib.resources import files
from itertools import count
from pathlib import Path

from traces import text_blocks

PLUGIN = files("claw_analytics.guard.openclaw") / "plugin"
_NUMBERS = count(1)


class Host:
    def __init__(self, folder, config, env=None):
        self.log = []
        self.process = subprocess.Popen(
            ["node", Path(__file__).with_suffix(".mjs"), str(PLUGIN), folder, json.dumps(config)],
            cwd=folder,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def fire(self, *events):
        """The events are in flight together."""
        print(json.dumps(events), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        self.log += answer["log"]
        return answer["results"]

    def close(self):
        """The host must end by itself, though its child still runs."""
        try:
            self.process.communicate(timeout=30)
        finally:
            self.process.kill()
        assert self.process.returncode == 0

    def chat(self, history=(), system="You are a personal assistant."):
        return Chat(self, list(history), system)


class Chat:
    def __init__(self, host, history, system):
        self.host, self.history, self.system = host, history, system
        self.key = f"agent:main:{next(_NUMBERS)}"
        self.stored = []

    def event(self, hook, **event):
        return {"hook": hook, "event": event, "ctx": {"sessionKey": self.key}}

    def fire(self, hook, **event):
        return self.host.fire(self.event(hook, **event))[0]

    def write(self, role, content, **fields):
        message = {"role": role, "content": content, "timestamp": next(_NUMBERS), **fields}
        self.fire("before_message_write", message=message)
        self.stored.append(message)
        self.history.append({**message, "content": stamped(content)} if role == "user" else message)

    def begin(self, prompt, history):
        self.fire(
            "llm_input", runId=self.run, systemPrompt=self.system, prompt=stamped(prompt), historyMessages=history
        )

    def user(self, text, *, is_local=False, **fields):
        self.run, self.request, before = f"run-{next(_NUMBERS)}", text, list(self.history)
        if is_local:
            self.begin(text, before)
        self.write("user", text, idempotencyKey=self.run, **fields)
        if not is_local:
            self.begin(text, before)
        return self

    def announce(self, *calls, words=""):
        blocks = [
            {"type": "toolCall", "id": f"call_{next(_NUMBERS)}", "name": tool, "arguments": arguments}
            for tool, arguments, *_ in calls
        ]
        self.write("assistant", [*text_blocks(words), *blocks])
        return [{"toolName": each["name"], "toolCallId": each["id"], "params": each["arguments"]} for each in blocks]

    def finish(self, call, text, *, is_stored=True):
        self.fire("after_tool_call", **call, result={"content": text_blocks(text)})
        if is_stored:
            self.write("toolResult", text_blocks(text), toolCallId=call["toolCallId"], toolName=call["toolName"])

    def calls(self, *calls, words=""):
        """Each is a tool, its arguments and its result. Returns the reason for each block, or None."""
        asked = self.announce(*calls, words=words)
        reasons = list(map(reason_in, self.host.fire(*(self.event("before_tool_call", **each) for each in asked))))
        for each, reason, (*_, result) in zip(asked, reasons, calls, strict=True):
            self.finish(each, reason or result)
        return reasons

    def call(self, tool, arguments, result="Done."):
        return self.calls((tool, arguments, result))[0]

    def unannounced(self, tool, arguments, result="Done."):
        call = {"toolName": tool, "toolCallId": f"nested:{next(_NUMBERS)}", "params": arguments}
        reason = reason_in(self.fire("before_tool_call", **call))
        self.finish(call, reason or result, is_stored=False)
        return reason

    def reply(self, text, *, stop_hook_active=False):
        """Returns the reason for a revision, having begun it as the host does."""
        self.write("assistant", text_blocks(text))
        result = self.fire("before_agent_finalize", lastAssistantMessage=text, stopHookActive=stop_hook_active)
        if result is None:
            return None
        reason = result["reason"]
        retry = {"instruction": reason, "idempotencyKey": "claw-guard", "maxAttempts": 1}
        assert result == {"action": "revise", "reason": reason, "retry": retry}
        self.history.pop()
        self.begin(f"Revise the answer.\n\n{reason}", self.history)
        self.fire("before_message_write", message={"role": "user", "content": text_blocks(self.request)})
        return reason


def stamped(text):
    return f"[Sun 2026-03-01 09:00 UTC] {text}"


def reason_in(result):
    """The plugin may block and do nothing else: no approval, and no new parameters."""
    assert result is None or (result.keys() == {"block", "blockReason"} and result["block"] is True)
    return result and result["blockReason"]
