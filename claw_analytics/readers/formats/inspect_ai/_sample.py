"""The runs of an Inspect log: one for each sample and epoch, and one for each subagent."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text, as_time
from claw_analytics.readers._messages import flatten
from claw_analytics.readers._source import Source
from claw_analytics.readers.formats.inspect_ai._events import Agent, Events, Turn, calls_of
from claw_analytics.readers.formats.inspect_ai._messages import Conversation, is_summary
from claw_analytics.readers.formats.inspect_ai._scores import Outcome, outcome_of
from claw_taxonomy import Speaker, Trajectory


class Log:
    def __init__(self, header: dict[str, Any], source: Source) -> None:
        self._eval = as_dict(header.get("eval"))
        self._source = source
        self._unknown_outcomes: Counter[str] = Counter()

    def runs(self, sample: Any, place: str) -> list[Trajectory]:
        """`place` names the sample in a problem."""
        if not as_dict(sample).keys() & {"messages", "events"}:
            self._source.report(None, f"{place} skipped: not a sample")
            return []
        try:
            return list(self._runs(sample, place))
        except RecursionError:
            self._source.report(None, f"{place} skipped: JSON nested too deeply")
            return []

    def report_outcomes(self) -> None:
        for cause, samples in self._unknown_outcomes.items():
            self._source.report(None, f"outcome left unknown for {samples} sample(s): {cause}")

    def _runs(self, sample: dict[str, Any], place: str) -> Iterator[Trajectory]:
        task, model = as_name(self._eval.get("task")), as_name(self._eval.get("model"))
        sample_id, epoch = as_name(sample.get("id")) or place, as_name(sample.get("epoch")) or "1"
        # `task_id` is random for each evaluation, and a retry keeps it.
        name = f"{as_name(self._eval.get('task_id'), task, sample.get('uuid')) or 'sample'}/{sample_id}_epoch_{epoch}"
        attachments = as_dict(sample.get("attachments") or as_dict(sample.get("transcript")).get("content"))
        events = Events(sample)
        main = Conversation(attachments, events.agents_by_tool)
        _add_history(main, _history(sample), events)
        if not any(turn.usage for agent in (events.main, *events.subagents) for turn in agent.turns):
            usage = as_dict(sample.get("model_usage"))
            for totals in [usage[model]] if model in usage else usage.values():
                main.count(as_dict(totals))
        if main.unread:
            self._source.report(None, f"{place}: {main.unread} message(s) skipped: no known role")
        try:
            outcome = outcome_of(sample)
        except ValueError as error:
            outcome = Outcome()
            self._unknown_outcomes[str(error)] += 1
        fields = {"task_id": f"{task}/{sample_id}" if task else sample_id, "trial": epoch, "source": task}
        times = {"started_at": as_time(sample.get("started_at")), "ended_at": as_time(sample.get("completed_at"))}
        yield main.transcript.trajectory(
            self._source, "inspect", name, model=model or _model(events.main), **fields, **times, **outcome._asdict()
        )
        names = {id(events.main): name}
        for agent in events.subagents:
            names[id(agent)] = parent_id = names[id(agent.parent)]
            if any(not turn.in_history for turn in agent.turns):
                names[id(agent)] = f"{name}/{agent.name}"
                conversation = Conversation(attachments, events.agents_by_tool)
                _add_subagent(conversation, agent)
                yield conversation.transcript.trajectory(
                    self._source, "inspect", names[id(agent)], parent_id=parent_id, model=_model(agent), **fields
                )


def _model(agent: Agent) -> str | None:
    return as_name(*(turn.message.get("model") for turn in agent.turns))


def _history(sample: dict[str, Any]) -> list[dict[str, Any]]:
    given = sample.get("input")
    messages = as_list(sample.get("messages")) or as_list(given) or [{"role": "user", "content": as_text(given)}]
    return [as_dict(message) for message in messages]


def _identity(message: dict[str, Any]) -> Hashable:
    """The same for a reply in the history and in its event, although agents drop `submit` from the history."""
    calls = [(as_name(call.get("id")), as_name(call.get("function"))) for call in calls_of(message)]
    work = tuple(call for call in calls if call[1] != "submit")
    return work or as_name(message.get("id")) or flatten(message.get("content"))[0]


def _turns_behind(history: list[dict[str, Any]], events: Events) -> list[Turn | None]:
    turns: defaultdict[Hashable, deque[Turn]] = defaultdict(deque)
    for agent in (events.main, *events.subagents):
        for turn in agent.turns:
            turns[_identity(turn.message)].append(turn)
    found: list[Turn | None] = []
    for message in history:
        same = turns.get(_identity(message)) if message.get("role") == "assistant" else None
        if same:
            same[0].in_history = True
        found.append(same.popleft() if same else None)
    return found


def _is_relayed(message: dict[str, Any], agent: str) -> bool:
    """After a handoff, the host retells the subagent's work in the user's and the model's name."""
    if message.get("role") == "user":
        return message.get("source") not in ("input", "operator")
    return not calls_of(message) and flatten(message.get("content"))[0].startswith(f"[{agent}]")


def _add_history(conversation: Conversation, history: list[dict[str, Any]], events: Events) -> None:
    """The final history, with the work that compaction or a crash removed from it put back."""
    behind = _turns_behind(history, events)
    pending = deque(events.main.turns)
    unmatched: list[Turn] = []
    has_reply = any(message.get("role") == "assistant" for message in history)

    def restore_dropped() -> None:
        while pending and not pending[0].in_history:
            turn = pending.popleft()
            if not has_reply or (turn.results and isinstance(_identity(turn.message), tuple)):
                _add_turn(conversation, turn)
            else:
                unmatched.append(turn)

    times: dict[str | None, Any] = {}
    handed_to: str | None = None
    for message, turn in zip(history, behind, strict=True):
        tool = as_text(message.get("function"))
        if tool.startswith("transfer_to_"):
            handed_to = events.agents_by_tool.get(tool)
        elif handed_to and not turn and _is_relayed(message, handed_to):
            conversation.add(message, speaker=Speaker.RUNTIME)
            continue
        elif message.get("role") != "tool":
            handed_to = None
        if is_summary(message) or (message.get("role") == "assistant" and message.get("source") != "input"):
            restore_dropped()
        conversation.add(message, turn.time if turn else as_time(times.get(as_name(message.get("tool_call_id")))))
        if turn:
            conversation.count(turn.usage)
            times = {as_name(result.get("tool_call_id")): result.get("timestamp") for result in turn.results}
            if pending and pending[0] is turn:
                pending.popleft()
    while pending:
        restore_dropped()
        if pending:
            pending.popleft()
    for dropped in unmatched:
        conversation.count(dropped.usage)


def _add_turn(conversation: Conversation, turn: Turn) -> None:
    conversation.add(turn.message, turn.time)
    conversation.count(turn.usage)
    for result in turn.results:
        conversation.add(result, as_time(result.get("timestamp")))


def _add_subagent(conversation: Conversation, agent: Agent) -> None:
    for message in agent.prompt:
        # What it inherited is evidence, and was not its own work.
        role = "system" if message.get("role") == "system" else "user"
        given = {"role": role, "content": message.get("content")}
        conversation.add(given, speaker=None if role == "system" else Speaker.RUNTIME)
    for turn in agent.turns:
        if not turn.in_history:
            _add_turn(conversation, turn)
