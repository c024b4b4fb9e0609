"""An adapter on its base, in this process."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from peft import PeftModel, get_peft_model_state_dict
from safetensors import safe_open
from transformers import GenerationConfig

from claw_detectors.lora._base import fingerprint, load_model, within_memory
from claw_detectors.lora._manifest import WEIGHTS_FILE, Manifest
from claw_detectors.lora._prompts import POINTER_TOKENS, Prompter
from claw_detectors.lora._trainer import logits_at, padded
from claw_taxonomy import InputError

Answer = TypeVar("Answer")
_NOT_FINITE = "its logits are not finite"
_MOST_ROWS = 16  # `logits_at` keeps a vocabulary of numbers for each pair of rows
_TOKENS_AT_ONCE = {"cpu": 2_048, "cuda": 16_384}


def load_adapted(folder: Path, manifest: Manifest, base: str) -> Any:
    """peft only warns of an adapter that does not fit, and then runs the bare base. Here that is an error."""
    model = load_model(base, "auto")
    misfit = f"the adapter in {folder} does not fit {base}"
    if (kind := type(model).__name__) != manifest.base_class:
        raise InputError(f"{misfit}: it was trained on a {manifest.base_class} ({manifest.base}), and this is a {kind}")
    if fingerprint(model) != manifest.base_fingerprint:
        raise InputError(f"{misfit}: these are not the weights of {manifest.base} that it was trained on")
    try:
        with safe_open(folder / WEIGHTS_FILE, "pt") as file:
            stored = set(file.keys())
        with warnings.catch_warnings(action="ignore"):
            adapted = PeftModel.from_pretrained(model, str(folder.resolve()), local_files_only=True)
    except Exception as error:
        raise InputError(f"{misfit}, or is damaged: {' '.join(str(error).split())[:300]}") from error
    if astray := stored ^ set(get_peft_model_state_dict(adapted, save_embedding_layers=False)):
        raise InputError(f"{misfit}: {len(astray)} of its weights have no place or no value, such as {min(astray)}")
    with within_memory():  # on one GPU: spread over several, a model cannot pick logits by a tensor of places
        return adapted.to("cuda" if torch.cuda.is_available() else "cpu").eval()


class Local:
    def __init__(self, model: Any, prompter: Prompter) -> None:
        self._model, self._prompter = model, prompter
        self._device = model.device

    def class_logits(self, prompts: Sequence[Sequence[int]]) -> list[list[float] | str]:
        def answer(batch: list[Sequence[int]]) -> list[list[float] | str]:
            places = torch.tensor([len(each) - 1 for each in batch], device=self._device)
            logits = logits_at(self._model, padded(batch).to(self._device), torch.arange(len(batch)), places)
            return [
                row.tolist() if row.isfinite().all() else _NOT_FINITE for row in logits[:, self._prompter.symbol_tokens]
            ]

        return self._in_batches(prompts, answer)

    def continuations(self, prompts: Sequence[Sequence[int]]) -> Sequence[str | None]:
        # A config of its own, since the base's may sample or penalise repeats.
        greedy = GenerationConfig(
            max_new_tokens=POINTER_TOKENS, do_sample=False, repetition_penalty=1.0, pad_token_id=0
        )

        def answer(batch: list[Sequence[int]]) -> list[str]:
            rows = ([each[::-1] for each in batch], [[1] * len(each) for each in batch])
            tokens, mask = (padded(each).flip(1).to(self._device) for each in rows)
            made = self._model.generate(input_ids=tokens, attention_mask=mask, generation_config=greedy)
            return [self._prompter.text_of(row.tolist()) for row in made[:, tokens.shape[1] :]]

        return self._in_batches(prompts, answer)

    def _in_batches(
        self, prompts: Sequence[Sequence[int]], answer: Callable[[list[Sequence[int]]], list[Answer]]
    ) -> list[Answer]:
        answers: dict[int, Answer] = {}
        with torch.inference_mode(), within_memory():
            for places in self._batches(prompts):
                answers.update(zip(places, answer([prompts[place] for place in places]), strict=True))
        return [answers[place] for place in range(len(prompts))]

    def _batches(self, prompts: Sequence[Sequence[int]]) -> Iterator[list[int]]:
        """Prompts of like length together, so that little is padding."""
        waiting = sorted(range(len(prompts)), key=lambda place: -len(prompts[place]))
        while waiting:
            room = _TOKENS_AT_ONCE.get(self._device.type, _TOKENS_AT_ONCE["cpu"])
            n_rows = max(1, min(_MOST_ROWS, room // len(prompts[waiting[0]])))
            yield waiting[:n_rows]
            waiting = waiting[n_rows:]
