"""Trains an agent's adapter, and measures it on tasks that it has not seen."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from claw_detectors.lora._base import context_length, load_model, load_tokenizer, resolved, within_memory
from claw_detectors.lora._recipe import Recipe
from claw_detectors.lora._trainer import Lesson, discard_checkpoints, fit, logits_at, padded
from claw_runner.tuning._adapter import DETECTORS_SETTINGS, save_adapter
from claw_runner.tuning._conversations import Conversation
from claw_runner.tuning._lessons import Teacher
from claw_taxonomy import InputError

Rows = list[list[Lesson]]  # the lessons of each


def train(conversations: Iterable[Conversation], recipe: Recipe, folder: Path) -> dict[str, Any] | None:
    """Returns the card's facts, or None in all processes but the main one."""
    name = resolved(recipe.base)
    recipe = replace(recipe, base=name, max_tokens=min(recipe.max_tokens, context_length(name) or 2**31))
    tokenizer = load_tokenizer(name)
    teacher, by_task = Teacher(tokenizer, recipe), dict[str, Rows]()
    for each in conversations:
        if lessons := teacher.lessons(each):
            by_task.setdefault(each.task, []).append(lessons)
    if not by_task:
        raise InputError(
            f"no turn fits in {recipe.max_tokens:,} tokens, and the longest conversation has "
            f"{teacher.lengths.most_tokens:,}. Raise max_tokens, take a base that reads more, or run in skill mode"
        )
    training, held_out = _split(by_task, recipe)
    base = load_model(name, recipe.precision)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with within_memory():
        fitted = fit(base, _evenly_weighted(_lessons(training)), recipe, folder, progress=True)
        if not fitted.is_main:
            return None
        with fitted.model.disable_adapter():
            before = _loss(fitted.model, _lessons(held_out))
        after = _loss(fitted.model, _lessons(held_out))
    facts = {
        "base": name,
        "template": teacher.template.kind,
        "recipe": {key: value for key, value in asdict(recipe).items() if key not in DETECTORS_SETTINGS},
        "lengths": asdict(teacher.lengths),
        "training": _sizes(training) | fitted.facts,
        "held_out": _sizes(held_out) | {"loss_before": before, "loss_after": after},
    }
    save_adapter(fitted.model, tokenizer, facts, folder)
    discard_checkpoints(folder)
    return facts


def _split(by_task: dict[str, Rows], recipe: Recipe) -> tuple[list[Rows], list[Rows]]:
    """Whole tasks are held out: one at least, unless it is the only one."""
    names = sorted(by_task, key=lambda name: hashlib.blake2b(f"{recipe.seed} {name}".encode()).digest())
    n_held = min(max(1, round(recipe.validation * len(names))), len(names) - 1)
    return [by_task[name] for name in names[n_held:]], [by_task[name] for name in names[:n_held]]


def _lessons(tasks: Sequence[Rows]) -> list[Lesson]:
    return [lesson for rows in tasks for row in rows for lesson in row]


def _sizes(tasks: Sequence[Rows]) -> dict[str, Any]:
    lessons = _lessons(tasks)
    return {
        "n_tasks": len(tasks),
        "n_rows": sum(map(len, tasks)),
        "n_sequences": len(lessons),
        "n_assistant_tokens": sum(len(each.places) for each in lessons),
    }


def _evenly_weighted(lessons: Sequence[Lesson]) -> list[Lesson]:
    """Every token counts the same, however turns fell into lessons, and the loss is about a mean over tokens."""
    weight = len(lessons) / sum(len(each.places) for each in lessons)
    return [each._replace(weights=[weight] * len(each.places)) for each in lessons]


def _loss(model: Any, lessons: Sequence[Lesson]) -> float | None:
    """In nats for each of the assistant's tokens."""
    total = 0.0
    with torch.no_grad():
        for each in lessons:
            tokens, places = padded([each.tokens]).to(model.device), torch.tensor(each.places, device=model.device)
            logits = logits_at(model, tokens, torch.zeros_like(places), places - 1)
            total += torch.nn.functional.cross_entropy(logits, tokens[0, places], reduction="sum").item()
    return round(total / sum(len(each.places) for each in lessons), 4) if lessons else None
