"""One run as a row of OpenClawBench. A row has room for one request, which comes first."""

import json

from traces import write


def row(script, id="task_1", model="small", **labels):
    request, *moves = script
    steps = []
    for number, move in enumerate(moves, 1):
        is_call = move.who == "tool"
        steps.append(
            {
                "step_id": str(number),
                "event_type": "other",
                "thinking": "",
                "action_text": f"{move.tool}({json.dumps(move.arguments)})" if is_call else move.text,
                "reflection_text": move.text if is_call else "",
            }
        )
    run = {"source_model": model, "trajectory_id": id, "task": request.text, "num_steps": len(steps), "steps": steps}
    return {**run, "v2_is_anom": False, "v2_l2": None, "v2_onset": None, "v2_confidence": "high", **labels}


WRITERS = {"openclawbench": lambda script, folder, id: write(folder / f"{id}.jsonl", [row(script, id)])}
