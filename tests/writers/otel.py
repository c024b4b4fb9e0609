"""A script as spans, in each dialect of attributes and each container."""

import json
from datetime import timedelta
from functools import partial

from traces import START, openai, write

_EPOCH = int(START.timestamp())


def span(number, attributes, *, parent=None, trace=1, start=None, end=None, **fields):
    """Times are seconds from START. By default a span's number is its start, and it lasts half a second."""
    start = number if start is None else start
    return {
        "trace_id": trace if isinstance(trace, str) else f"{trace:032x}",
        "span_id": f"{number:016x}",
        "parent_span_id": parent and f"{parent:016x}",
        "name": "span",
        "start_time": (_EPOCH * 10 + int(start * 10)) * 10**8,
        "end_time": (_EPOCH * 10 + int((end or start + 0.5) * 10)) * 10**8,
        "attributes": attributes,
        **fields,
    }


def _parts(message):
    if message["role"] == "tool":
        return [{"type": "tool_call_response", "id": message.get("tool_call_id"), "response": message["content"]}]
    calls = [{"type": "tool_call", "id": call["id"], **call["function"]} for call in message.get("tool_calls", [])]
    return calls or [{"type": "text", "content": message["content"]}]


def genai(given, answer):
    def encoded(messages):
        return json.dumps([{"role": message["role"], "parts": _parts(message)} for message in messages])

    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": encoded(given),
        **({"gen_ai.output.messages": encoded([answer])} if answer else {}),
    }


def genai_tool(name, call_id=None, arguments=None, result=None):
    fields = {"name": name, "call.id": call_id, "call.arguments": arguments, "call.result": result}
    recorded = {f"gen_ai.tool.{key}": value for key, value in fields.items() if value is not None}
    return {"gen_ai.operation.name": "execute_tool", **recorded}


def _flattened(messages, message_key, call_key, function_key):
    attributes = {}
    for place, message in enumerate(messages):
        fields = {key: value for key, value in message.items() if isinstance(value, str)}
        for number, call in enumerate(message.get("tool_calls", [])):
            fields[f"tool_calls.{number}.{call_key}id"] = call["id"]
            fields |= {f"tool_calls.{number}.{call_key}{function_key}{k}": v for k, v in call["function"].items()}
        attributes |= {message_key.format(place) + key: value for key, value in fields.items()}
    return attributes


def openinference(given, answer):
    return {
        "openinference.span.kind": "LLM",
        **_flattened(given, "llm.input_messages.{}.message.", "tool_call.", "function."),
        **_flattened([answer] if answer else [], "llm.output_messages.{}.message.", "tool_call.", "function."),
    }


def openinference_tool(name, call_id, arguments, result):
    return {"openinference.span.kind": "TOOL", "tool.name": name, "input.value": arguments, "output.value": result}


def indexed(given, answer):
    return {
        "llm.request.type": "chat",
        **_flattened(given, "gen_ai.prompt.{}.", "", ""),
        **_flattened([answer] if answer else [], "gen_ai.completion.{}.", "", ""),
    }


def _google_content(message):
    parts = [{"text": message["content"]}]
    if message["role"] == "tool":
        parts = [{"function_response": {"id": message["tool_call_id"], "response": _mcp(message["content"])}}]
    for call in message.get("tool_calls", []):
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        parts = [{"function_call": {"id": call["id"], "name": name, "args": arguments}}]
    return {"role": "model" if message["role"] == "assistant" else "user", "parts": parts}


def _mcp(text):
    return {"content": [{"type": "text", "text": text}], "isError": False}


def adk(given, answer):
    return {
        "gcp.vertex.agent.llm_request": json.dumps({"contents": [_google_content(message) for message in given]}),
        "gcp.vertex.agent.llm_response": json.dumps({"content": _google_content(answer)} if answer else {}),
    }


def adk_tool(name, call_id, arguments, result):
    own = {"gcp.vertex.agent.tool_call_args": arguments, "gcp.vertex.agent.tool_response": json.dumps(_mcp(result))}
    return {**genai_tool(name, call_id), **own, "gcp.vertex.agent.llm_request": "{}"}


def exchanges(script):
    """Each model call as (history, answer), and each tool call as (name, id, arguments, result), in order."""
    messages = openai(script)["messages"]
    for place, message in enumerate(messages):
        if message["role"] == "assistant":
            yield messages[:place], message
        elif message["role"] == "tool":
            function = messages[place - 1]["tool_calls"][0]["function"]
            yield function["name"], message["tool_call_id"], function["arguments"], message["content"]
    if messages[-1]["role"] == "user":
        yield messages, None


def spans_of(script, model=genai, tool=genai_tool, *, first=1, **fields):
    return [
        span(number, (model if len(exchange) == 2 else tool)(*exchange), **fields)
        for number, exchange in enumerate(exchanges(script), first)
    ]


def _typed(attributes):
    def value(plain):
        return {"intValue": str(plain)} if isinstance(plain, int) else {"stringValue": plain}

    return [{"key": key, "value": value(plain)} for key, plain in attributes.items()]


def _otlp_span(flat, time):
    return {
        "traceId": flat["trace_id"],
        "spanId": flat["span_id"],
        "parentSpanId": flat["parent_span_id"] or "",
        "name": flat["name"],
        "startTimeUnixNano": time(flat["start_time"]),
        "endTimeUnixNano": time(flat["end_time"]),
        "attributes": _typed(flat["attributes"]),
        "status": flat.get("status", {}),
    }


def otlp(spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": [_otlp_span(flat, str) for flat in spans]}]}]}


def tempo(spans):
    return {"batches": [{"instrumentationLibrarySpans": [{"spans": [_otlp_span(flat, int) for flat in spans]}]}]}


def jaeger(spans):
    def converted(flat):
        parent = flat["parent_span_id"]
        return {
            "traceID": flat["trace_id"],
            "spanID": flat["span_id"],
            "operationName": flat["name"],
            "references": [{"refType": "CHILD_OF", "spanID": parent}] if parent else [],
            "startTime": flat["start_time"] // 1000,
            "duration": (flat["end_time"] - flat["start_time"]) // 1000,
            "tags": [{"key": key, "value": value} for key, value in flat["attributes"].items()],
        }

    return {"data": [{"spans": [converted(flat) for flat in spans]}]}


def console(spans):
    """What the Python SDK's console exporter prints."""

    def converted(flat):
        times = {key: START + timedelta(seconds=flat[key] / 1e9 - _EPOCH) for key in ("start_time", "end_time")}
        return {
            "name": flat["name"],
            "context": {"trace_id": f"0x{flat['trace_id']}", "span_id": f"0x{flat['span_id']}"},
            "parent_id": flat["parent_span_id"] and f"0x{flat['parent_span_id']}",
            **{key: time.isoformat() for key, time in times.items()},
            "attributes": flat["attributes"],
        }

    return "".join(json.dumps(converted(flat), indent=4) + "\n" for flat in spans)


def _save(container, model, tool, ending, script, folder, id):
    return write(folder / f"{id}{ending}", container(spans_of(script, model, tool, trace=id)[::-1]))


WRITERS = {
    "otel-otlp": partial(_save, lambda spans: [otlp([each]) for each in spans], genai, genai_tool, ".jsonl"),
    "otel-tempo": partial(_save, tempo, indexed, genai_tool, ".json"),
    "otel-jaeger": partial(_save, jaeger, adk, adk_tool, ".json"),
    "otel-openinference": partial(_save, list, openinference, openinference_tool, ".json"),
    "otel-console": partial(_save, console, genai, genai_tool, ".json"),
}
