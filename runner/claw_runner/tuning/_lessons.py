"""Conversations as token sequences, in which only the assistant's tokens are learnt."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from claw_detectors.lora._recipe import Recipe
from claw_detectors.lora._trainer import Lesson
from claw_runner.tuning._conversations import Conversation
from claw_runner.tuning._template import Template
from claw_taxonomy import InputError

_MOST_LOGITS = 2**27  # in one forward pass: half a gigabyte, or 512 tokens of Gemma's vocabulary
_FEWEST_LEARNT = 32


@dataclass
class Lengths:
    """What became of the assistant's turns."""

    n_turns: int = 0
    n_shortened: int = 0  # learnt without the earliest exchanges
    n_too_long: int = 0  # not learnt
    most_tokens: int = 0  # that a conversation would need, to be whole


class _Passage(NamedTuple):
    text: str
    spans: list[tuple[int, int]]  # of the assistant's characters


class Teacher:
    def __init__(self, tokenizer: Any, recipe: Recipe) -> None:
        self._tokenizer, self._max_tokens = tokenizer, recipe.max_tokens
        self.template, self.lengths = Template(tokenizer), Lengths()
        # Every lesson of a batch gets logits at the places of all of them.
        at_once = min(recipe.device_batch_size, recipe.batch_size)
        self._most_learnt = max(_FEWEST_LEARNT, _MOST_LOGITS // (len(tokenizer) * at_once**2))

    def lessons(self, conversation: Conversation) -> list[Lesson]:
        """Every weight is 1."""
        inert = self.template.inert
        safe = conversation._replace(messages=inert(conversation.messages), tools=inert(conversation.tools))
        passages: list[_Passage] = []
        for before, whole in self._turns(safe):
            # Turns share a sequence unless the tools, the cut or the template has changed what came before.
            earlier = passages.pop().spans if passages and before.startswith(passages[-1].text) else []
            passages.append(_Passage(whole, [*earlier, (len(before), len(whole))]))
        return [lesson for each in passages for lesson in self._tokenized(each)]

    def _turns(self, conversation: Conversation) -> Iterator[tuple[str, str]]:
        """A turn that does not fit loses the earliest exchanges: never the opening, nor the one that it answers."""
        starts = [place for place, each in enumerate(conversation.messages) if each["role"] == "assistant"]
        opening = cut = starts[0]
        needed = self._length(self._around(conversation, opening, cut, conversation.turns[-1])[1])
        self.lengths.most_tokens = max(self.lengths.most_tokens, needed)
        for turn in conversation.turns:
            self.lengths.n_turns += 1
            for cut in [each for each in starts if cut <= each < turn] or [opening]:
                before, whole = self._around(conversation, opening, cut, turn)
                if needed <= self._max_tokens or self._length(whole) <= self._max_tokens:
                    self.lengths.n_shortened += cut > opening
                    yield before, whole
                    break
            else:
                self.lengths.n_too_long += 1

    def _around(self, conversation: Conversation, opening: int, cut: int, turn: int) -> tuple[str, str]:
        messages = [*conversation.messages[:opening], *conversation.messages[cut : turn + 1]]
        try:
            return self.template.around(messages, conversation.tools_at(turn))
        except ValueError as error:
            raise InputError(f"{conversation.source}: messages.{turn}: the chat template refuses it: {error}") from None

    def _length(self, text: str) -> int:
        return len(self._tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])

    def _tokenized(self, passage: _Passage) -> Iterator[Lesson]:
        found = self._tokenizer(passage.text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        tokens, starts = np.array(found["input_ids"], np.int32), np.array(found["offset_mapping"])[:, 0]
        places = [
            int(each) for start, end in passage.spans for each in np.flatnonzero((start <= starts) & (starts < end))
        ]
        for first in range(0, len(places), self._most_learnt):
            some = places[first : first + self._most_learnt]
            yield Lesson(tokens[: some[-1] + 1], some, [1.0] * len(some))
