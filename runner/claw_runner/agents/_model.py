"""A model behind an OpenAI-compatible server, as an agent, a user or a judge."""

import math
from typing import Any

from claw_detectors.client._client import RETRIES, TIMEOUT, ModelClient
from claw_detectors.client._faults import NoAnswer
from claw_detectors.judge._answers import text_of
from claw_detectors.judge._causes import Unresolved
from claw_runner.trial._trial import Message
from claw_taxonomy import InputError


class Model:
    """The key is `api_key` or OPENAI_API_KEY. `max_tokens` bounds one reply, and `budget` all requests together."""

    def __init__(
        self,
        name: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        temperature: float | None = None,
        max_tokens: int | None = None,
        budget: int | None = None,
        timeout: float = TIMEOUT,
        retries: int = RETRIES,
    ) -> None:
        if temperature is not None and not 0 <= temperature < math.inf:
            raise InputError("the temperature is a number, 0 or more")
        if max_tokens is not None and max_tokens < 1:
            raise InputError("a reply needs at least one token")
        self.name = name
        self._client = ModelClient(
            name, base_url=base_url, api_key=api_key, budget=budget, timeout=timeout, retries=retries
        )
        options = {"temperature": temperature, "max_tokens": max_tokens}
        self._options = {option: value for option, value in options.items() if value is not None}

    def _respond(self, messages: list[Message], tools: list[dict[str, Any]]) -> Message:
        reply = self._client.chat({"messages": messages, "tools": tools, **self._options})
        choice = reply["choices"][0]
        if not isinstance(choice.get("message"), dict) or choice.get("finish_reason") in ("content_filter", "error"):
            raise NoAnswer(f"the server withheld the message ({str(choice.get('finish_reason'))[:40]!r})")
        facts = {"finish_reason": choice.get("finish_reason")}
        return {**choice["message"], "role": "assistant", "usage": reply.get("usage"), **facts}

    def _ask(self, messages: list[Message], **options: Any) -> str:
        try:
            return text_of(self._client.chat({"messages": messages, **self._options, **options}))
        except Unresolved as error:
            raise NoAnswer(str(error)) from None
