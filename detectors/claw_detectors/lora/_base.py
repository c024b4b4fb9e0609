"""Loads a base model and its tokenizer, and says what to do when that fails."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from claw_taxonomy import InputError


def resolved(name: str) -> str:
    """A folder by its full path, so that an adapter finds it from anywhere."""
    path = Path(name).expanduser()
    return str(path.resolve()) if path.is_dir() else name


@contextmanager
def _loading(name: str) -> Iterator[None]:
    from transformers.utils import logging

    logging.disable_progress_bar()
    try:
        yield
    except Exception as error:  # the hub, tokenizers and safetensors each have errors of their own
        cause = " ".join(str(error).split())[:300]
        if Path(name).is_dir():
            raise InputError(f"{name} could not be loaded as a causal language model: {cause}") from error
        raise InputError(
            f"the model {name} could not be loaded. Check its name. If it is gated, as Gemma is, accept its licence at "
            f"https://huggingface.co/{name} and run `hf auth login` or set HF_TOKEN. Without a network, give a "
            f"folder that holds it. The cause: {cause}"
        ) from error


def load_tokenizer(name: str) -> Any:
    from transformers import AutoTokenizer

    with _loading(name):
        return AutoTokenizer.from_pretrained(name, trust_remote_code=False)


def context_length(name: str) -> int | None:
    from transformers import AutoConfig

    with _loading(name):
        config = AutoConfig.from_pretrained(name, trust_remote_code=False).get_text_config()
    return getattr(config, "max_position_embeddings", None)


def uses_bf16(precision: str) -> bool:
    """Never fp16, in which Gemma overflows. Most processors emulate bf16, more slowly than they do fp32."""
    import torch

    return precision == "bf16" or (
        precision == "auto" and torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
    )


def load_model(name: str, precision: str) -> Any:
    """The Auto class, because `Gemma3ForCausalLM` takes a multimodal checkpoint and keeps its random weights."""
    import torch
    from transformers import AutoModelForCausalLM

    dtype = torch.bfloat16 if uses_bf16(precision) else torch.float32
    with _loading(name):
        model, report = AutoModelForCausalLM.from_pretrained(
            name, dtype=dtype, output_loading_info=True, trust_remote_code=False
        )
    if missing := sorted(report["missing_keys"]):
        raise InputError(
            f"{name} has no weights for {len(missing)} of a {type(model).__name__}'s, such as {missing[0]}"
        )
    return model


def fingerprint(model: Any) -> str:
    """Tells a model from another of the same shape, whichever precision it was loaded in."""
    import torch

    # Sorted and without names, which change between releases of transformers.
    matrices = (each.detach().flatten()[:32] for each in model.parameters() if each.dim() == 2)
    samples = sorted({each.to("cpu", torch.bfloat16).float().numpy().tobytes() for each in matrices})
    return hashlib.blake2b(b"".join(samples), digest_size=8).hexdigest()


@contextmanager
def within_memory() -> Iterator[None]:
    import torch

    try:
        yield
    except torch.OutOfMemoryError:
        raise InputError(
            "the GPU ran out of memory. The base must fit on one: take a smaller one, or lower max_tokens"
        ) from None
