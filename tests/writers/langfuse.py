"""A script as Langfuse's observations."""

import json
from datetime import timedelta

from traces import START, write
from writers.otel import exchanges


def observation(number, kind, given=None, returned=None, *, trace="t1", **fields):
    def encoded(value):
        return value if value is None or isinstance(value, str) else json.dumps(value)

    return {
        "id": f"o{number}",
        "traceId": trace,
        "type": kind,
        "startTime": (START + timedelta(seconds=number)).isoformat(),
        "endTime": (START + timedelta(seconds=number + 0.5)).isoformat(),
        "level": "DEFAULT",
        "input": encoded(given),
        "output": encoded(returned),
        **fields,
    }


def observations_of(script, trace="t1", first=1):
    return [
        observation(number, "GENERATION", *exchange, trace=trace)
        if len(exchange) == 2
        else observation(number, "TOOL", *exchange[2:], trace=trace, name=exchange[0])
        for number, exchange in enumerate(exchanges(script), first)
    ]


def download(observations, **trace):
    trace = {"id": observations[0]["traceId"], "observations": observations, **trace}
    return {"trace": trace, "observations": observations[::-1]}


WRITERS = {
    "langfuse": lambda script, folder, id: write(folder / f"{id}.json", download(observations_of(script, id))),
    "langfuse-rows": lambda script, folder, id: write(folder / f"{id}.jsonl", observations_of(script, id)),
}
