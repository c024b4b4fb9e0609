"""How a run went, apart from any verdict: its recoveries, loops, ending and working time."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from claw_analytics.audit._families import Case
from claw_analytics.store._rows import Row
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._ledger import Ledger
from claw_taxonomy import Kind, Speaker, Status, Step
from claw_taxonomy._patterns import lazy_pattern

_LOOP_FROM = 3
_IN_ORDER = json.JSONEncoder(sort_keys=True)
# An enum's members are slow to look up in Python 3.11, and these are needed at every step.
_TOOL_CALL, _UNKNOWN, _AGENT, _USER = Kind.TOOL_CALL, Status.UNKNOWN, Speaker.AGENT, Speaker.USER
_MESSAGE, _RUNTIME = Kind.MESSAGE, Speaker.RUNTIME
_SIMULATED_CLOCK = "claw-run"  # the format of the runner's trials, whose times are those of a mock world
_WAITING = frozenset(["wait", "poll", "sleep", "yield"])
_ENDING_TOOL = lazy_pattern(
    r"(?:submit|finish|done|final answer|submit answer|structured output|attempt completion"
    r"|(?:mark )?task (?:complete|done)|(?:complete|end|finish) (?:task|conversation|call)"
    r"|transfer to human(?: agents?)?)"
)
_ENDING_COMMAND = lazy_pattern(r"(?:COMPLETE_TASK_AND_SUBMIT|MINI_SWE_AGENT)_FINAL_OUTPUT")
_FAREWELL = lazy_pattern(
    r"(?i)###[A-Z_-]+###|^(?:\W*\b(?:ok(?:ay)?|great|perfect|thanks?|you|so|very|much|(?:good)?bye|that'?s|all|no)\b)+\W*$"
)


def conduct(case: Case, ledger: Ledger | None) -> Row:
    steps = case.run.steps[case.first_step :]
    answered = {step.call_step for step in steps if step.status is not _UNKNOWN}
    row: Row = {
        "n_answered": len([step for step in steps if step.kind is _TOOL_CALL and step.step in answered]),
        "seconds": None if case.run.format == _SIMULATED_CLOCK else _seconds(case, steps),
    }
    if ledger:
        calls = own_calls(case, ledger)
        row["n_recovered"] = sum(call.repaired for call in calls.values() if call.failed)
        row["is_looping"] = _loops(steps, calls)
        row["is_unfinished"] = _is_unfinished(steps, calls) if steps else None
    return row


def own_calls(case: Case, ledger: Ledger) -> dict[int, Call]:
    """By step, less those that are evidence only."""
    if not case.first_step:
        return ledger.calls
    return {step: call for step, call in ledger.calls.items() if step >= case.first_step}


def ends_the_run(call: Call) -> bool:
    """Some hosts have the agent hand in its work with a call, after which it has no turn to reply."""
    if call.is_shell:
        return any(each.program == "submit" or _ENDING_COMMAND.search(each.text) for each in call.commands)
    return _is_an_ending(call.words)


@lru_cache(maxsize=5_000)
def _is_an_ending(tool_words: tuple[str, ...]) -> bool:
    return bool(_ENDING_TOOL.fullmatch(" ".join(tool_words)))


def _loops(steps: Sequence[Step], calls: dict[int, Call]) -> bool:
    """Progress is a call that worked and had not been made with that result before."""
    answers = [(call.tool, call.result.text) for call in calls.values() if call.result]
    if len(answers) - len(set(answers)) < _LOOP_FROM - 1:
        return False  # too few answers came again
    times_given = Counter(answers)
    if max(times_given.values()) < _LOOP_FROM:
        return False
    seen: set[tuple[str, str, str]] = set()
    since_progress: defaultdict[tuple[str, str, str], int] = defaultdict(int)
    last_sent_with: dict[tuple[str, str, str], list[Call]] = {}
    for step in steps:
        if _is_input(step):
            seen.clear()
            since_progress.clear()
        call = calls.get(step.step)
        if call is None or call.result is None or call.result.status is _UNKNOWN or _waits(call):
            continue
        is_told_by_its_answer = times_given[call.tool, call.result.text] == 1
        attempt = (call.tool, "" if is_told_by_its_answer else _canonical(call), call.result.text)
        if attempt not in seen and call.succeeded:
            since_progress.clear()
        seen.add(attempt)
        # Calls of one message were all chosen before any result was seen.
        since_progress[attempt] += last_sent_with.get(attempt) is not call.siblings
        last_sent_with[attempt] = call.siblings
        if since_progress[attempt] >= _LOOP_FROM:
            return True
    return False


def _canonical(call: Call) -> str:
    try:
        return _IN_ORDER.encode(call.fields)
    except RecursionError:
        return call.step.content


def _waits(call: Call) -> bool:
    return not _WAITING.isdisjoint([*call.words, *(each.program for each in call.commands)])


def _is_input(step: Step) -> bool:
    return step.kind is _MESSAGE and step.speaker in (_USER, _RUNTIME)


def _is_unfinished(steps: Sequence[Step], calls: dict[int, Call]) -> bool:
    for step in reversed(steps):
        if call := calls.get(step.step):
            return not any(map(ends_the_run, call.siblings))
        if step.kind is Kind.MESSAGE and step.speaker is _AGENT and step.text.strip():
            return False
        if step.kind is Kind.MESSAGE and step.speaker is _USER and not _FAREWELL.search(step.text[-200:]):
            return True
    return True


def _seconds(case: Case, steps: Sequence[Step]) -> float | None:
    """From the first step to the last, less the waits for the user or for a heartbeat."""
    run, total, latest, is_idle = case.run, 0.0, None, False
    times = {step.time for step in steps} - {None}
    for step in steps if times else ():
        if step.time:
            if latest and step.speaker is not _USER and not (is_idle and _is_input(step)):
                total += max(0.0, (step.time - latest).total_seconds())
            latest = max(latest or step.time, step.time)
        if step.speaker is _AGENT:
            is_idle = step.kind is _MESSAGE
    if len(times) < 2 and not case.first_step and run.started_at and run.ended_at:
        total = (run.ended_at - run.started_at).total_seconds()
    return total if total > 0 else None
