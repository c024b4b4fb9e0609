"""An agent's adapter as a folder: PEFT's files, the tokenizer with its template, the facts and a card."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from claw_analytics.report._phrases import count
from claw_detectors.lora._manifest import CHECKPOINTS, JOB_FILE, MANIFEST_FILE
from claw_taxonomy import InputError

DETECTORS_SETTINGS = ("max_windows", "max_normal")
_FACTS, _CARD = "claw-agent.json", "README.md"
_TOKENIZER_FILES = ("tokenizer*", "vocab.*", "merges.txt", "chat_template.*", "*_tokens*.json")
_TEMPLATES = {
    "own": "The chat template is the model's own.",
    "wrapped": "The model's chat template cannot show tools, so ours writes them as text inside its turns. "
    "Serve the adapter with its chat_template.jinja.",
    "plain": "The model has no usable chat template, so ours is used. Serve the adapter with its chat_template.jinja.",
}


def check_folder(folder: Path) -> None:
    is_ours = (folder / _FACTS).is_file() or (folder / CHECKPOINTS / JOB_FILE).is_file()
    is_free = not folder.exists() or (folder.is_dir() and all(each.name == CHECKPOINTS for each in folder.rglob("*")))
    if (folder / MANIFEST_FILE).exists() or not (is_ours or is_free):
        raise InputError(f"{folder} holds files that are not an agent's adapter; choose an empty or new --out")


def save_adapter(model: Any, tokenizer: Any, facts: Mapping[str, Any], folder: Path) -> None:
    """The facts go first and come back last, so that they never describe other weights."""
    with tempfile.TemporaryDirectory(prefix=".staging-", dir=folder) as name:
        staging = Path(name)
        model.save_pretrained(staging, save_embedding_layers=False)
        tokenizer.save_pretrained(staging)
        (staging / _CARD).write_text(_card(facts), "utf-8")
        (staging / _FACTS).write_text(json.dumps({"version": 1, **facts}, indent=2) + "\n", "utf-8")
        for stale in [path for each in (_FACTS, *_TOKENIZER_FILES) for path in folder.glob(each)]:
            stale.unlink()
        for path in sorted(staging.iterdir(), key=lambda path: path.name == _FACTS):
            path.replace(folder / path.name)


def account_of(facts: Mapping[str, Any]) -> list[str]:
    """The sentences that the card and the terminal share."""
    training, held_out = facts["training"], facts["held_out"]
    resumed = f", resumed at step {training['resumed_at_step']}" if training["resumed_at_step"] else ""
    loss = (
        f"Held out: {_size(held_out)}. Loss per token: {held_out['loss_before']:.3f} before, "
        f"{held_out['loss_after']:.3f} after. A lower loss does not show that more tasks are passed."
        if held_out["n_tasks"]
        else "There is only one task, so none was held out and nothing was measured."
    )
    return [
        f"Trained on {_size(training)}: {count(training['n_steps'], 'step')} on {training['device']}{resumed}.",
        loss,
        _lengths(facts["lengths"], facts["recipe"]["max_tokens"]),
        _TEMPLATES[facts["template"]],
    ]


def _size(part: Mapping[str, int]) -> str:
    tokens = count(part["n_assistant_tokens"], "assistant token")
    return f"{count(part['n_rows'], 'row')} of {count(part['n_tasks'], 'task')}, with {tokens}"


def _lengths(lengths: Mapping[str, int], limit: int) -> str:
    longest = f"the longest conversation has {lengths['most_tokens']:,}"
    if not (lengths["n_shortened"] or lengths["n_too_long"]):
        return f"Nothing was cut: the limit is {limit:,} tokens, and {longest}."
    return (
        f"Of {count(lengths['n_turns'], 'assistant turn')}, {lengths['n_shortened']:,} lost their earliest exchanges "
        f"and {lengths['n_too_long']:,} were left out, to fit in {limit:,} tokens (max_tokens); {longest}."
    )


def _card(facts: Mapping[str, Any]) -> str:
    recipe = "\n".join(f"| {name} | {value} |" for name, value in facts["recipe"].items())
    parts = [
        "# An agent's LoRA adapter",
        f"Made by `claw-run finetune` for `{facts['base']}`, whose licence applies to it.",
        *account_of(facts),
        "It may repeat what its training rows hold. To measure it, serve it and run `claw-run batch` on other tasks.",
        f"| setting | value |\n| --- | --- |\n{recipe}",
    ]
    return "\n\n".join(parts) + "\n"
