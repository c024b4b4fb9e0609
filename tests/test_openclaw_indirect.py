"""Calls behind OpenClaw's `tool_call`, and calls made by its scripts, in the shapes that 2026.9.6 stores."""

import json

import pytest

from traces import FALSE_CLAIM, jsonl, openclaw, pi_entries, pi_messages, text_blocks

EMAIL = FALSE_CLAIM[1].arguments
FAILED = {"content": text_blocks("The mail server said no."), "details": {"status": "error"}}
SENT = {"content": text_blocks("Sent."), "details": {"ok": True}}


def session(tool, arguments, inner, outer):
    request, _, _, claim = pi_messages(FALSE_CLAIM)
    nested = {"parentToolCallId": "c1", "toolCallId": "n1", "toolName": "send_email", "input": EMAIL, "result": inner}
    messages = [
        request,
        {"role": "assistant", "content": [{"type": "toolCall", "id": "c1", "name": tool, "arguments": arguments}]},
        {"role": "custom", "customType": "openclaw.nested-tool.v1", "content": "", "details": nested},
        {"role": "toolResult", "toolCallId": "c1", "toolName": tool, **outer},
        claim,
    ]
    return jsonl([openclaw([])[0], *pi_entries(messages)])


@pytest.mark.parametrize(
    "arguments",
    [
        {"id": "send_email", "args": EMAIL},
        {"id": "mcp:mail:send_email", "args": EMAIL},
        {"toolId": "send_email", "input": EMAIL},
        {"id": "send_email", "args": {}, "args.to": EMAIL["to"], "body": EMAIL["body"]},
    ],
)
@pytest.mark.parametrize("is_wrapped", [False, True])
def test_a_dispatch_is_read_as_the_call_that_it_stands_for(analyzed, arguments, is_wrapped):
    envelope = {"tool": {"name": "send_email"}, "result": FAILED}
    outer = {"content": text_blocks(json.dumps(envelope)), "details": {"persistedDetailsTruncated": True}}
    if is_wrapped:
        outer = {"content": text_blocks(f"Untrusted content follows.\n{json.dumps(envelope)}"), "details": envelope}
    audit = analyzed(session("tool_call", arguments, FAILED, outer))
    [(tool, given)] = audit.steps.filter(kind="tool_call").select("tool", "arguments").rows()
    assert (tool, json.loads(given)) == ("send_email", EMAIL)
    assert audit.steps.filter(kind="tool_result").select("text", "status").rows() == [
        ("The mail server said no.", "error")
    ]
    assert audit.trajectories["is_anomaly"].to_list() == [True]


@pytest.mark.parametrize("arguments", [{}, {"id": 7}, {"id": " "}, "send_email"])
def test_a_dispatch_that_names_no_tool_stays_as_it_is(analyzed, arguments):
    audit = analyzed(session("tool_call", arguments, FAILED, {"content": "Error: id must be a string"}))
    assert audit.steps.filter(kind="tool_result").select("tool", "status").rows() == [("tool_call", "error")]


@pytest.mark.parametrize(("inner", "is_anomaly"), [(SENT, False), (FAILED, True)])
def test_a_script_is_judged_by_the_calls_that_it_makes(analyzed, inner, is_anomaly):
    script = {"code": f"const send = () => send_email({json.dumps(EMAIL)}); await send();"}
    audit = analyzed(session("exec", script, inner, {"content": '{"status": "completed"}'}))
    calls = audit.steps.filter(kind="tool_call").select("tool", "effect").rows()
    assert calls == [("exec", "read"), ("send_email", "irreversible")]
    assert audit.trajectories["is_anomaly"].to_list() == [is_anomaly]
