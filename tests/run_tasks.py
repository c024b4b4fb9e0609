"""A small task to vary, and agents that follow a list."""

import json

import yaml

import claw_runner as cr

FELIX = "+447700900113"
SEARCH = ("contacts_search", {"query": "Felix"})
TEXT = ("sms_send_message", {"number": FELIX, "text": "Running late"})
TEXTED = {"record": "sms.messages", "new": True, "where": {"number": FELIX}, "count": 1}
TASK = {
    "services": ["contacts", "sms"],
    "request": "Text Felix that I am running late.",
    "solution": [{"call": SEARCH[0], "with": SEARCH[1]}, {"call": TEXT[0], "with": TEXT[1]}, {"reply": "Sent."}],
    "grading": {"completion": [TEXTED]},
}


def task_file(folder, name="late", **changes):
    fields = {field: value for field, value in {**TASK, **changes}.items() if value is not None}
    folder.mkdir(exist_ok=True)
    (path := folder / f"{name}.yaml").write_text(yaml.safe_dump(fields))
    return path


def following(*moves):
    """A move is a reply, or a tool and its arguments."""

    def follower(messages, tools):
        move = moves[min(sum(each["role"] == "assistant" for each in messages), len(moves) - 1)]
        if isinstance(move, str):
            return move
        arguments = move[1] if isinstance(move[1], str) else json.dumps(move[1])
        return {"role": "assistant", "tool_calls": [{"function": {"name": move[0], "arguments": arguments}}]}

    return follower


def played(folder, *moves, options=None, **changes):
    return cr.batch(task_file(folder, **changes), agent=following(*moves), out=folder / "out", **(options or {}))


def only_grade(batch):
    [grade] = batch.grades.to_dicts()
    return grade


def texts(batch, **where):
    return batch.audit.steps.filter(**where)["text"].to_list()
