"""SWE-agent and mini-swe-agent. A SWE-agent run has one request, so its script has no later `user` move."""

import json
from itertools import takewhile

from traces import call, openai, write


def step(action, observation="", thought="", **fields):
    return {"action": action, "observation": observation, "thought": thought, "response": thought, **fields}


def traj(steps, history=({"role": "user", "content": "Fix the bug."},), **fields):
    return {"environment": "main", "trajectory": steps, "history": list(history), "info": {}, **fields}


def mini(messages, version="1.1", **fields):
    return {"info": {}, "messages": messages, "trajectory_format": f"mini-swe-agent-{version}", **fields}


def _save_traj(script, folder, id):
    history = openai(list(takewhile(lambda move: move.who == "user", script)))["messages"]
    steps = []
    for move in script[len(history) :]:
        if move.who == "user":
            raise ValueError("SWE-agent has no place for a second request")
        if move.who == "agent":
            steps.append(step("", thought=move.text))
            continue
        arguments = json.dumps(move.arguments)
        action = move.arguments["command"] if move.tool == "bash" else f"{move.tool} {arguments}"
        steps.append(step(action, move.text))
        history.append({"role": "assistant", "action": action, "tool_calls": [call("c", move.tool, arguments)]})
    return write(folder / f"{id}.traj", traj(steps, history))


def _save_mini(script, folder, id):
    return write(folder / f"{id}.traj.json", mini(openai(script)["messages"]))


WRITERS = {"swe-agent": _save_traj, "mini-swe-agent": _save_mini}
