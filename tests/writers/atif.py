"""Harbor's ATIF: with call ids, without them, and with each result in a step of its own."""

from traces import write


def document(steps, id="run", name="agent", **fields):
    numbered = [{"step_id": place, **step} for place, step in enumerate(steps, 1)]
    return {"schema_version": "ATIF-v1.7", "session_id": id, "agent": {"name": name}, "steps": numbered, **fields}


def said(source, message, **fields):
    return {"source": source, "message": message, **fields}


def acted(calls, results, message="", **fields):
    """`calls` holds (name, arguments), with the ids c0, c1 and so on. A result is its text, or the whole object."""
    listed = [
        {"tool_call_id": f"c{place}", "function_name": name, "arguments": arguments}
        for place, (name, arguments) in enumerate(calls)
    ]
    observation = {"results": [{"content": each} if isinstance(each, str) else each for each in results]}
    return said("agent", message, tool_calls=listed or None, observation=observation, **fields)


def steps_of(script, dialect="ids"):
    steps = []
    for move in script:
        calls = [(move.tool, move.arguments)]
        if move.who != "tool":
            steps.append(said(move.who, move.text))
        elif dialect == "apart":
            steps += [acted(calls, []), acted([], [move.text], move.text, extra={"tool_call_id": "c0"})]
        else:
            steps.append(acted(calls, [{"content": move.text, "source_call_id": "c0" if dialect == "ids" else None}]))
    return steps


def _saver(dialect):
    return lambda script, folder, id: write(folder / f"{id}.json", document(steps_of(script, dialect), id))


WRITERS = {"atif": _saver("ids"), "atif-no-ids": _saver("no-ids"), "atif-results-apart": _saver("apart")}
