"""What a span's attributes say, in the GenAI conventions, OpenInference and the dialects near them."""

from collections import defaultdict
from typing import Any

from claw_analytics.readers._fields import as_name, as_text
from claw_analytics.readers.spans._parts import GAP, answer_parts, call_part, message_parts, result_part, unwrapped
from claw_analytics.readers.spans._span import Part, Role, Span

Attributes = dict[str, Any]

_ADK = "gcp.vertex.agent."
_HIDDEN = "__REDACTED__"  # OpenInference's placeholder
_ROLE_KEYS = ("openinference.span.kind", "gen_ai.operation.name", "traceloop.span.kind", "llm.request.type")
_ROLES = {
    **dict.fromkeys(["llm", "chat", "call_llm", "generate_content", "text_completion", "completion"], Role.MODEL),
    **dict.fromkeys(["tool", "execute_tool"], Role.TOOL),
    **dict.fromkeys(["agent", "invoke_agent"], Role.AGENT),
    **dict.fromkeys(["guardrail", "evaluator"], Role.ASIDE),
}
_MODEL_SIGNS = (f"{_ADK}llm_request", "gen_ai.input.messages", "gen_ai.prompt.0.role", "gen_ai.request.model")
_ARGUMENTS = ("gen_ai.tool.call.arguments", "gen_ai.tool.args", f"{_ADK}tool_call_args", "input.value")
_RESULTS = ("gen_ai.tool.call.result", "gen_ai.output", f"{_ADK}tool_response", "output.value")
_USAGE = {
    "prompt_tokens": ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt"),
    "completion_tokens": ("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion"),
    "cached_tokens": (
        "gen_ai.usage.cache_read.input_tokens",
        "gen_ai.usage.cache_read_input_tokens",
        "llm.token_count.prompt_details.cache_read",
    ),
}


def describe(span: Span, name: str, attributes: Attributes, *, lost_attributes: bool) -> None:
    """Fill in `span`, which keeps nothing else of the attributes."""
    if _HIDDEN in attributes.values():
        lost_attributes = True
        attributes = {key: value for key, value in attributes.items() if value != _HIDDEN}
    span.role = _role(attributes)
    span.conversation_id = as_name(*map(attributes.get, ("gen_ai.conversation.id", "session.id", f"{_ADK}session_id")))
    if span.role is Role.TOOL:
        _describe_tool(span, name, attributes)
    elif span.role in (Role.MODEL, Role.AGENT):
        span.inputs, span.outputs = _inputs(attributes), _outputs(attributes)
        span.model = as_name(*map(attributes.get, ("gen_ai.response.model", "gen_ai.request.model", "llm.model_name")))
    if span.role is Role.MODEL:
        span.response_id = as_name(attributes.get("gen_ai.response.id"))
        counts = {field: _amount(attributes, *keys) for field, keys in _USAGE.items()}
        span.usage = {field: count for field, count in counts.items() if count is not None}
        span.cost = _amount(attributes, "operation.cost", "llm.cost.total", "gen_ai.usage.cost") or sum(
            _amount(attributes, f"gen_ai.usage.{side}_cost") or 0 for side in ("input", "output")
        )
        if lost_attributes:
            span.inputs.append(GAP)


def _role(attributes: Attributes) -> Role:
    words = [word.lower() for word in map(attributes.get, _ROLE_KEYS) if isinstance(word, str)]
    if words:
        return next((_ROLES[word] for word in words if word in _ROLES), Role.OTHER)
    if "gen_ai.tool.name" in attributes:
        return Role.TOOL
    return Role.OTHER if attributes.keys().isdisjoint(_MODEL_SIGNS) else Role.MODEL


def _describe_tool(span: Span, name: str, attributes: Attributes) -> None:
    names = map(attributes.get, ("gen_ai.tool.name", "tool.name", "traceloop.entity.name"))
    tool = as_name(*names, name.removeprefix("execute_tool "))
    if tool in ("(merged tools)", "(merged)"):  # ADK's summary of parallel calls, which have spans of their own
        span.role = Role.OTHER
        return
    call_id = _first(attributes, "gen_ai.tool.call.id", "tool.id", "tool_call.id")
    span.call = call_part(tool, call_id, _first(attributes, *_ARGUMENTS, "traceloop.entity.input"))
    span.result = result_part(_first(attributes, *_RESULTS, "traceloop.entity.output"))


def _inputs(attributes: Attributes) -> list[Part]:
    content = (
        _first(attributes, "gen_ai.input.messages")
        or _indexed(attributes, "llm.input_messages.", "user")
        or _indexed(attributes, "gen_ai.prompt.", "user")
        or _first(attributes, f"{_ADK}llm_request", "gen_ai.prompt", "input.value")
    )
    instructions = unwrapped(attributes.get("gen_ai.system_instructions"))
    if isinstance(instructions, list):
        instructions = {"role": "system", "parts": instructions}
    return [*message_parts(instructions, "system"), *message_parts(content, "user")]


def _outputs(attributes: Attributes) -> list[Part]:
    return answer_parts(
        _first(attributes, "gen_ai.output.messages")
        or _indexed(attributes, "llm.output_messages.", "assistant")
        or _indexed(attributes, "gen_ai.completion.", "assistant")
        or _first(attributes, f"{_ADK}llm_response", "gen_ai.output", "gen_ai.completion", "output.value")
    )


def _indexed(attributes: Attributes, prefix: str, role: str) -> list[dict[str, Any]]:
    """Chat messages that were flattened into one attribute a field."""
    messages = []
    for fields in _numbered(attributes, prefix, "message."):
        calls = [
            {key.removeprefix("function."): value for key, value in call.items()}
            for call in _numbered(fields, "tool_calls.", "tool_call.")
        ]
        blocks = [_content_block(block) for block in _numbered(fields, "contents.", "message_content.")]
        messages.append({"role": role, **fields, "content": blocks or fields.get("content"), "tool_calls": calls})
    return messages


def _content_block(fields: Attributes) -> Attributes:
    if fields.get("type") in ("image", "audio"):
        return {"type": fields["type"], "data": None}
    return {"type": "reasoning" if fields.get("type") == "reasoning" else "text", "text": as_text(fields.get("text"))}


def _numbered(attributes: Attributes, prefix: str, wrapper: str) -> list[Attributes]:
    items: defaultdict[int, Attributes] = defaultdict(dict)
    for key, value in attributes.items():
        if key.startswith(prefix):
            number, _, field = key[len(prefix) :].partition(".")
            if number.isdecimal() and len(number) < 10:
                items[int(number)][field.removeprefix(wrapper)] = value
    return [items[number] for number in sorted(items)]


def _first(attributes: Attributes, *keys: str) -> Any:
    return next((value for value in map(attributes.get, keys) if value is not None), None)


def _amount(attributes: Attributes, *keys: str) -> float | None:
    try:
        return float(_first(attributes, *keys))
    except (TypeError, ValueError, OverflowError):
        return None
