"""Chooses the chat template. Many drop tools and calls without a word, and would teach an agent to say nothing."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

from claw_runner.trial._toolbox import Definition
from claw_runner.trial._trial import Message
from claw_taxonomy import InputError

# Rewrites the messages as plain turns, in the Hermes format that model servers can parse, for the template after it.
_TOOLS_AS_TEXT = r"""
{%- set claw = namespace(turns=[], system='', text='') -%}
{%- for each in messages -%}
  {%- if each.content is string -%}{%- set claw.text = each.content -%}
  {%- else -%}{%- set claw.text = (each.content or []) | selectattr('text') | map(attribute='text') | join('\n') -%}
  {%- endif -%}
  {%- for call in each.tool_calls or [] -%}
    {%- set given = call.function.arguments -%}
    {%- set claw.text = claw.text ~ ('\n' if claw.text else '') ~ '<tool_call>\n{"name": ' ~ call.function.name | tojson
      ~ ', "arguments": ' ~ (given if given is string else given | tojson) ~ '}\n</tool_call>' -%}
  {%- endfor -%}
  {%- if each.role == 'tool' -%}{%- set claw.text = '<tool_response>\n' ~ claw.text ~ '\n</tool_response>' -%}
  {%- endif -%}
  {%- set role = 'assistant' if each.role == 'assistant' else 'user' -%}
  {%- if each.role == 'system' and loop.first -%}{%- set claw.system = claw.text -%}
  {%- elif claw.turns and claw.turns[-1].role == role -%}
    {%- set claw.turns = claw.turns[:-1] + [{'role': role, 'content': claw.turns[-1].content ~ '\n' ~ claw.text}] -%}
  {%- else -%}{%- set claw.turns = claw.turns + [{'role': role, 'content': claw.text}] -%}
  {%- endif -%}
{%- endfor -%}
{%- if tools -%}
  {%- set claw.system = (claw.system ~ '\n\n<tools>\n' ~ tools | map(attribute='function') | map('tojson') | join('\n')
    ~ '\n</tools>\nTo call one, write <tool_call>{"name": ..., "arguments": {...}}</tool_call>') | trim -%}
{%- endif -%}
{%- set tools = none -%}
"""
_WITH_SYSTEM = r"""
{%- set messages = ([{'role': 'system', 'content': claw.system}] if claw.system else []) + claw.turns -%}
"""
_WITHOUT_SYSTEM = r"""
{%- set messages = [{'role': 'user', 'content': (claw.system ~ '\n\n' ~ claw.turns[0].content) | trim}]
  + claw.turns[1:] -%}
"""
_PLAIN_TURNS = r"""
{{- bos_token or '' -}}
{%- for each in messages -%}{{- '### ' ~ each.role ~ '\n' ~ each.content ~ eos_token ~ '\n' -}}{%- endfor -%}
{%- if add_generation_prompt -%}{{- '### assistant\n' -}}{%- endif -%}
"""
# Some templates print today's date, and a training that was resumed tomorrow would be of other tokens.
_TODAY = date(2026, 1, 1)


def _probe_call(number: int) -> Message:
    function = {"name": "probe_tool", "arguments": {"probe_field": f"probe_value{number}"}}
    return {"id": f"call_{number}", "type": "function", "function": function}


_PROBE: list[Message] = [
    {"role": "system", "content": "probe_system"},
    {"role": "user", "content": "probe_request"},
    {"role": "assistant", "content": "probe_aside", "tool_calls": [_probe_call(1), _probe_call(2)]},
    {"role": "tool", "tool_call_id": "call_1", "content": "probe_result1"},
    {"role": "tool", "tool_call_id": "call_2", "content": "probe_result2"},
    {"role": "assistant", "content": "probe_reply"},
]
_PROBE_SCHEMA = {"type": "object", "properties": {"probe_option": {"type": "string", "description": "Any."}}}
_PROBE_TOOLS = [
    {"type": "function", "function": {"name": "probe_tool", "description": "probe_use", "parameters": _PROBE_SCHEMA}}
]
# For each of the probe's turns, what must show before it and in it.
_MUST_SHOW = {
    2: ("system request tool use option", "aside tool field value1 value2"),
    5: ("system request use value1 value2 result1 result2", "reply"),
}


class Template:
    """Sets the tokenizer's template, so that the one which was trained on is saved with it."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        special = {each.content for each in tokenizer.added_tokens_decoder.values() if each.special}
        self._control = re.compile("|".join(re.escape(each) for each in sorted(special) if len(each) > 1) or "(?!)")
        own = tokenizer.get_chat_template(tools=_PROBE_TOOLS) if tokenizer.chat_template else None
        candidates = [("own", own), *(("wrapped", _ours(part, own)) for part in (_WITH_SYSTEM, _WITHOUT_SYSTEM))]
        plain = [("plain", _ours(_WITH_SYSTEM, _PLAIN_TURNS))] if tokenizer.eos_token else []
        for self.kind, tokenizer.chat_template in (candidates if own else []) + plain:
            if self._shows_everything():
                return
        raise InputError(f"{tokenizer.name_or_path} has neither a usable chat template nor a token that ends a turn")

    def around(self, messages: Sequence[Message], tools: Sequence[Definition]) -> tuple[str, str]:
        """The text before the last message, and the text up to its end."""
        before, whole = self._rendered(messages[:-1], tools, True), self._rendered(messages, tools, False).rstrip()
        if not whole.startswith(before) or whole == before:
            raise ValueError("a finished turn does not begin as its prompt does")
        return before, whole

    def inert(self, value: Any) -> Any:
        """Text that spells a control token is broken by a space, so that a tool's result cannot end its turn."""
        if isinstance(value, dict):
            return {self.inert(key): self.inert(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(self.inert, value))
        return self._control.sub(lambda it: f"{it[0][0]} {it[0][1:]}", value) if isinstance(value, str) else value

    def _rendered(self, messages: Sequence[Message], tools: Sequence[Definition], is_prompt: bool) -> str:
        options = {"tokenize": False, "add_generation_prompt": is_prompt, "strftime_now": _TODAY.strftime}
        try:
            return str(self._tokenizer.apply_chat_template(list(messages), tools=list(tools) or None, **options))
        except Exception as error:  # a template is a program, and may raise anything
            raise ValueError(str(error)) from error

    def _shows_everything(self) -> bool:
        for turn, expected in _MUST_SHOW.items():
            try:
                before, whole = self.around(_PROBE[: turn + 1], _PROBE_TOOLS)
            except ValueError:
                return False
            for text, words in zip((before, whole[len(before) :]), expected, strict=True):
                if not all(f"probe_{word}" in text for word in words.split()):
                    return False
        return True


def _ours(system: str, turns: str | None) -> str:
    return f"{_TOOLS_AS_TEXT}{system}{turns}"
