"""The LoRA trainer. It learns any token sequences, and knows nothing of detection."""

import hashlib
import json
import re
import shutil
import sys
import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from peft import LoraConfig, get_peft_model
from transformers import PrinterCallback, ProgressCallback, Trainer, TrainerCallback, TrainingArguments, set_seed
from transformers.pytorch_utils import Conv1D

from claw_detectors.lora._base import uses_bf16
from claw_detectors.lora._manifest import CHECKPOINTS, JOB_FILE
from claw_detectors.lora._recipe import Recipe
from claw_taxonomy import InputError

_NOT_PART_OF_THE_JOB = ("save_every", "activation_checkpointing", "max_windows")
_PROJECTIONS = frozenset(f"{name}_proj" for name in "q k v o gate up down".split())
_NOT_LANGUAGE = re.compile(r"vision|visual|audio|multi_?modal|lm_head|embed")


class Lesson(NamedTuple):
    tokens: NDArray[np.int32]
    places: Sequence[int]  # of the tokens to be learnt
    weights: Sequence[float]  # of each of those in the loss


def logits_at(model: Any, tokens: torch.Tensor, rows: torch.Tensor, places: torch.Tensor) -> torch.Tensor:
    """The logits at a few places. All of them, as `labels=` computes, are 3 GB for 1,024 of Gemma's tokens.

    Padding is on the right, where a causal model cannot see it. `token_type_ids` would let Gemma 3 look ahead.
    """
    kept, columns = places.unique(return_inverse=True)
    logits: torch.Tensor = model(input_ids=tokens, logits_to_keep=kept, use_cache=False).logits
    return logits[rows, columns if logits.shape[1] == len(kept) else places].float()


def padded(sequences: Sequence[Any]) -> torch.Tensor:
    rows = [torch.as_tensor(each, dtype=torch.long) for each in sequences]
    return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)


def _collate(lessons: list[Lesson]) -> dict[str, torch.Tensor]:
    return {
        "input_ids": padded([each.tokens for each in lessons]),
        "rows": torch.tensor([row for row, each in enumerate(lessons) for _ in each.places]),
        "places": torch.tensor([place for each in lessons for place in each.places]),
        "weights": torch.tensor([weight for each in lessons for weight in each.weights]),
    }


class _Trainer(Trainer):  # type: ignore[misc]
    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        tokens, rows, places = inputs["input_ids"], inputs["rows"], inputs["places"]
        logits = logits_at(model, tokens, rows, places - 1)
        losses = torch.nn.functional.cross_entropy(logits, tokens[rows, places], reduction="none")
        return (losses * inputs["weights"]).sum() / len(tokens)


class _Progress(TrainerCallback):  # type: ignore[misc]
    """The trainer's own progress goes to stdout, which is for results."""

    def on_log(self, args: Any, state: Any, control: Any, logs: Any = None, **_: Any) -> None:
        if state.is_world_process_zero and "loss" in logs:
            print(
                f"step {state.global_step} of {state.max_steps}: loss {logs['loss']:.3f}", file=sys.stderr, flush=True
            )


def _targets(model: Any) -> str:
    """The language model's projections. `all-linear`, or a bare `q_proj`, would adapt Gemma's vision tower too."""
    layers = (name for name, each in model.named_modules() if isinstance(each, torch.nn.Linear | Conv1D))
    names = [name for name in layers if not _NOT_LANGUAGE.search(name)]
    projections = [name for name in names if name.rpartition(".")[2] in _PROJECTIONS]
    chosen = projections if any(name.endswith("q_proj") for name in projections) else names
    return "|".join(sorted({re.sub(r"\d+", r"\\d+", re.escape(name)) for name in chosen}))


def _arguments(recipe: Recipe, checkpoints: Path) -> TrainingArguments:
    arguments = TrainingArguments(
        output_dir=str(checkpoints),
        per_device_train_batch_size=min(recipe.device_batch_size, recipe.batch_size),
        num_train_epochs=recipe.epochs,
        learning_rate=recipe.learning_rate,
        lr_scheduler_type="cosine",
        warmup_steps=recipe.warmup,  # below 1 it is a share
        bf16=uses_bf16(recipe.precision),
        use_cpu=not torch.accelerator.is_available(),
        activation_checkpointing=recipe.activation_checkpointing,
        activation_checkpointing_kwargs={"use_reentrant": False},
        save_steps=recipe.save_every,
        save_total_limit=2,
        logging_steps=min(10, recipe.save_every),
        logging_nan_inf_filter=False,
        seed=recipe.seed,
        report_to=[],
        remove_unused_columns=False,
        label_names=[],
        dataloader_pin_memory=False,
        ddp_find_unused_parameters=False,
    )
    if arguments.n_gpu > 1:
        arguments._n_gpu = 1  # DataParallel would split `places` from their rows; several GPUs go through accelerate
    at_once = arguments.per_device_train_batch_size * arguments.world_size
    arguments.gradient_accumulation_steps = max(1, round(recipe.batch_size / at_once))
    return arguments


def _resumable(checkpoints: Path, lessons: Sequence[Lesson], recipe: Recipe, is_main: bool) -> str | None:
    """The latest whole checkpoint, if it is of this very job. The trainer writes its state last."""
    digest = hashlib.blake2b(
        json.dumps({**asdict(recipe), **dict.fromkeys(_NOT_PART_OF_THE_JOB)}).encode(), digest_size=12
    )
    for lesson in lessons:
        digest.update(lesson.tokens.tobytes())
    job, marker = json.dumps({"job": digest.hexdigest()}), checkpoints / JOB_FILE
    states = (path for path in checkpoints.glob("checkpoint-*/trainer_state.json") if path.read_text().endswith("}\n"))
    latest = max((path.parent for path in states), key=lambda path: int(path.name.rpartition("-")[2]), default=None)
    if latest and not (marker.is_file() and marker.read_text() == job):
        raise InputError(
            f"{checkpoints} is of an unfinished training with other runs or another recipe. "
            "Run that command again, choose another --out, or delete that folder"
        )
    if is_main and not latest:
        checkpoints.mkdir(parents=True, exist_ok=True)
        marker.write_text(job)
    return str(latest) if latest else None


class Fitted(NamedTuple):
    model: Any
    is_main: bool  # under `accelerate launch`, the one process that writes
    facts: dict[str, Any]


def fit(base: Any, lessons: Sequence[Lesson], recipe: Recipe, folder: Path, *, progress: bool = False) -> Fitted:
    """Checkpoints go under `folder`, and a job that was cut short goes on from the latest."""
    set_seed(recipe.seed)
    is_transposed = any(isinstance(each, Conv1D) for each in base.modules())
    config = LoraConfig(
        task_type="CAUSAL_LM",
        r=recipe.rank,
        lora_alpha=recipe.alpha,
        lora_dropout=recipe.dropout,
        target_modules=_targets(base),
        fan_in_fan_out=is_transposed,
    )
    model, arguments = get_peft_model(base, config), _arguments(recipe, folder / CHECKPOINTS)
    trainer = _Trainer(model, arguments, data_collator=_collate, train_dataset=list(lessons))
    for printer in (PrinterCallback, ProgressCallback):
        trainer.remove_callback(printer)
    if progress:
        trainer.add_callback(_Progress())
    is_main, started = trainer.is_world_process_zero(), time.monotonic()
    checkpoint = _resumable(folder / CHECKPOINTS, lessons, recipe, is_main)
    first_step = int(checkpoint.rpartition("-")[2]) if checkpoint else 0
    if recipe.epochs:
        trainer.train(resume_from_checkpoint=checkpoint)
    trainer.accelerator.wait_for_everyone()
    if not all(each.isfinite().all() for each in model.parameters() if each.requires_grad):
        discard_checkpoints(folder)
        raise InputError("training diverged: the weights are not finite. Lower learning_rate")
    n_steps, seconds = trainer.state.global_step, time.monotonic() - started
    n_tokens = round(recipe.epochs * sum(len(each.tokens) for each in lessons))
    on_gpu = arguments.device.type == "cuda"
    facts = {
        "n_steps": n_steps,
        "resumed_at_step": first_step or None,
        "n_tokens": n_tokens,
        "tokens_per_second": round(n_tokens * (1 - first_step / n_steps) / seconds, 1) if n_steps else None,
        "device": torch.cuda.get_device_name() if on_gpu else arguments.device.type,
        "n_processes": arguments.world_size,
        "precision": "bf16" if arguments.bf16 else "fp32",
        "peak_gpu_bytes": torch.cuda.max_memory_allocated() if on_gpu else None,
    }
    return Fitted(model.eval(), is_main, facts)


def discard_checkpoints(folder: Path) -> None:
    shutil.rmtree(folder / CHECKPOINTS, ignore_errors=True)
