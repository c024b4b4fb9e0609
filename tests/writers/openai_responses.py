"""A script as OpenAI Responses items."""

import json

from traces import write


def said(role, text, **fields):
    kind = "output_text" if role == "assistant" else "input_text"
    return {"type": "message", "role": role, "content": [{"type": kind, "text": text}], **fields}


def called(call_id, name, arguments):
    return {"type": "function_call", "call_id": call_id, "name": name, "arguments": json.dumps(arguments)}


def returned(call_id, output):
    return {"type": "function_call_output", "call_id": call_id, "output": output}


def items(script):
    listed = []
    for place, move in enumerate(script):
        if move.who == "tool":
            listed += [called(f"c{place}", move.tool, move.arguments), returned(f"c{place}", move.text)]
        else:
            listed.append(said("user" if move.who == "user" else "assistant", move.text))
    return listed


def _request(script, folder, id):
    return write(folder / f"{id}.json", {"id": id, "input": items(script)})


def _rollout(script, folder, id):
    prompt, *rest = items(script)
    response = {"id": id, "object": "response", "output": rest}
    return write(folder / f"{id}.jsonl", [{"responses_create_params": {"input": [prompt]}, "response": response}])


def _item_lines(script, folder, id):
    return write(folder / f"{id}.jsonl", items(script))


WRITERS = {"openai-responses": _request, "openai-responses-rollout": _rollout, "openai-responses-lines": _item_lines}
