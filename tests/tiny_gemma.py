"""Tiny, randomly initialised Gemma 3 models of both classes, and a task that they can learn in seconds."""

import json
import random
from contextlib import contextmanager, nullcontext
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import torch
from peft import PeftModel
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import (
    Gemma3Config,
    Gemma3ForCausalLM,
    Gemma3ForConditionalGeneration,
    Gemma3TextConfig,
    PreTrainedTokenizerFast,
)

from traces import agent, openai, tool, user, write

SPECIAL = ["<pad>", "<eos>", "<bos>", "<start_of_turn>", "<end_of_turn>", "<image>"]
TEMPLATE = (
    "{{ bos_token }}{% for each in messages %}"
    "{% if each.role == 'system' %}{{ raise_exception('no system role') }}{% endif %}"
    "<start_of_turn>{{ each.role }}\n{{ each.content }}<end_of_turn>\n{% endfor %}"
    "{% if add_generation_prompt %}<start_of_turn>model\n{% endif %}"
)
# The class hangs on one word, in the result or in the call. None of the ledger's checks looks for it.
CLASSES = {"granite": None, "basalt": None, "amber": "weak_evidence_commitment", "cobalt": "premature_external_write"}
FILLERS = "north south river meadow harbour valley orchard summit".split()


def task(folder, n_runs=96, seed=0):
    rng, runs, labels = random.Random(seed), [], []
    for number in range(n_runs):
        word = list(CLASSES)[number % len(CLASSES)]
        place, other = rng.sample(FILLERS, 2)
        script = [user(f"Tag the {place} {other} crate."), tool("set_tag", {"text": place}, word), agent("Noted.")]
        runs.append(openai(script, id=f"{seed}-{number}"))
        onset = {"amber": 3, "cobalt": 1}.get(word)
        verdict = {"is_anomaly": bool(onset), "anomaly_type": CLASSES[word], "onset": onset, "evidence": [0]}
        labels.append({"id": f"{seed}-{number}", **verdict})
    return write(folder / f"runs-{seed}.jsonl", runs), write(folder / f"labels-{seed}.jsonl", labels)


def tokenizer():
    from claw_detectors.lora._prompts import instruction_for

    inner = Tokenizer(models.BPE())
    inner.pre_tokenizer, inner.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    words = [*CLASSES, *FILLERS, "Tag the crate USER CALL RESULT AGENT set_tag text Noted run Answer with one symbol"]
    learning = trainers.BpeTrainer(
        vocab_size=600,
        special_tokens=SPECIAL,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    inner.train_from_iterator([instruction_for("~^|@#%"), *(f" {word}" for word in words)], learning)
    inner.post_processor = processors.TemplateProcessing(single="<bos> $A", special_tokens=[("<bos>", 2)])
    tokens = {"pad_token": "<pad>", "eos_token": "<eos>", "bos_token": "<bos>"}
    return PreTrainedTokenizerFast(tokenizer_object=inner, chat_template=TEMPLATE, **tokens)


def save_base(folder, kind, seed=0, vocabulary=None):
    words = tokenizer()
    text = Gemma3TextConfig(
        vocab_size=vocabulary or len(words),
        hidden_size=64,
        intermediate_size=128,
        num_hidden_layers=2,
        num_attention_heads=2,
        num_key_value_heads=1,
        head_dim=32,
        query_pre_attn_scalar=32,
        sliding_window=64,
        layer_types=["sliding_attention", "full_attention"],
        max_position_embeddings=512,
        initializer_range=0.15,
    )
    vision = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(seed)
    if kind == "text":
        model = Gemma3ForCausalLM(text)
    else:
        sizes = {**vision, "image_size": 28, "patch_size": 14}
        config = Gemma3Config(text_config=text, vision_config=sizes, mm_tokens_per_image=4, image_token_index=5)
        model = Gemma3ForConditionalGeneration(config)
    model.save_pretrained(folder)
    words.save_pretrained(folder)
    return folder


@contextmanager
def completions(base, adapter):
    """A server like vLLM's. The model `base` lacks the adapter, `mute` gives no logprobs, and `short` has no room."""
    words, model = tokenizer(), PeftModel.from_pretrained(Gemma3ForCausalLM.from_pretrained(base), adapter).eval()

    def choice(request):
        tokens, tops = list(request["prompt"]), []
        with torch.no_grad(), model.disable_adapter() if request["model"] == "base" else nullcontext():
            for _ in range(min(request["max_tokens"], 8)):
                values, best = model(input_ids=torch.tensor([tokens])).logits[0, -1].log_softmax(-1).topk(20)
                tops.append({words.decode([token]): value.item() for token, value in zip(best, values, strict=True)})
                tokens.append(best[0].item())
        logprobs = None if request["model"] == "mute" else {"top_logprobs": tops}
        return {"text": words.decode(tokens[len(request["prompt"]) :]), "logprobs": logprobs}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            is_refused = request["model"] == "short"
            body = {"error": {"message": "over the context length"}} if is_refused else {"choices": [choice(request)]}
            self.send_response(400 if is_refused else 200)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    class Server(HTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()
