"""An adapter behind a server with a `completions` route that takes token ids and returns logprobs, as vLLM's does."""

import math
from collections.abc import Sequence
from typing import Any

from claw_detectors.client._client import ModelClient
from claw_detectors.client._faults import NoAnswer
from claw_detectors.client._workers import in_parallel
from claw_detectors.lora._prompts import POINTER_TOKENS, Prompter
from claw_taxonomy import InputError

_TOP = 20  # the most that vLLM allows by default
_AT_ONCE = 16
_NO_SYMBOL = "it did not answer with one of its symbols"
_LEAST_MASS = 0.5  # a trained adapter answers with one of its symbols, and its bare base does not


class Served:
    def __init__(self, prompter: Prompter, model: str, base_url: str, api_key: str | None) -> None:
        self._symbols = prompter.symbols
        self._client = ModelClient(model, base_url=base_url, api_key=api_key)
        self._has_answered = False

    def class_logits(self, prompts: Sequence[Sequence[int]]) -> list[list[float] | str]:
        choices = self._choices(prompts, max_tokens=1, logprobs=_TOP)
        answers = [each if isinstance(each, str) else self._symbol_logits(self._top_logprobs(each)) for each in choices]
        self._has_answered |= any(isinstance(each, list) for each in answers)
        if _NO_SYMBOL in answers and not self._has_answered:
            raise InputError(
                f"{self._client.model} at {self._client.url} does not answer as this adapter was trained to. "
                "Give the name under which the adapter, not its base, is served"
            )
        return answers

    def continuations(self, prompts: Sequence[Sequence[int]]) -> Sequence[str | None]:
        choices = self._choices(prompts, max_tokens=POINTER_TOKENS)
        return [None if isinstance(each, str) else str(each.get("text")) for each in choices]

    def _choices(self, prompts: Sequence[Sequence[int]], **settings: Any) -> list[dict[str, Any] | str]:
        def choice(prompt: Sequence[int]) -> dict[str, Any] | str:
            try:
                return dict(self._client.complete({"prompt": list(prompt), "temperature": 0, **settings})["choices"][0])
            except NoAnswer as fault:
                return str(fault)

        return in_parallel(choice, prompts, _AT_ONCE)

    def _top_logprobs(self, choice: dict[str, Any]) -> dict[str, float]:
        try:
            logprobs = choice["logprobs"]
            if "content" in logprobs:  # llama.cpp answers in the chat route's shape
                return {each["token"]: float(each["logprob"]) for each in logprobs["content"][0]["top_logprobs"]}
            return {token: float(each) for token, each in logprobs["top_logprobs"][0].items()}
        except (KeyError, IndexError, TypeError, ValueError, AttributeError):
            raise InputError(f"{self._client.url} returns no logprobs, which the class is read from") from None

    def _symbol_logits(self, top: dict[str, float]) -> list[float] | str:
        """A symbol that is not listed is at most as likely as the last one that is."""
        top = {token: min(0.0, each) for token, each in top.items() if math.isfinite(each)}
        if sum(math.exp(top[symbol]) for symbol in self._symbols if symbol in top) < _LEAST_MASS:
            return _NO_SYMBOL
        unlisted = min(*top.values(), math.log(max(1e-9, 1 - sum(map(math.exp, top.values())))))
        return [top.get(symbol, unlisted) for symbol in self._symbols]
