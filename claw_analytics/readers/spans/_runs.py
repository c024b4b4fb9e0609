"""From spans to runs: one for each conversation, and one for each subagent."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from claw_analytics.readers.spans._conversation import Conversation
from claw_analytics.readers.spans._span import Role, Span
from claw_analytics.readers.spans._threads import Thread, threads_of
from claw_taxonomy import Trajectory


def runs_from_spans(
    spans: Iterable[Span], format: str, on_idle_trace: Callable[[str], None] | None = None
) -> Iterator[Trajectory]:
    """Spans may come in any order, and more than once. They are left unchanged, so a caller can add more and ask again.

    A trace with no model call, tool call or agent message gives no run, and its id goes to `on_idle_trace`.
    """
    traces: defaultdict[str, list[Span]] = defaultdict(list)
    for span in spans:
        traces[span.trace_id].append(span)
    conversations: defaultdict[str, list[list[Thread]]] = defaultdict(list)
    for trace_id, members in traces.items():
        threads = threads_of(map(replace, members))
        if threads[0].is_active:
            named = (span.conversation_id for span in threads[0].spans if span.conversation_id)
            conversations[next(named, trace_id)].append(threads)
        elif on_idle_trace:
            on_idle_trace(trace_id)
    for name, turns in conversations.items():
        turns.sort(key=lambda threads: threads[0].spans[0].period)
        try:
            yield from _family(turns, format, name)
        except RecursionError:
            turns[0][0].spans[0].source.report(None, f"run {name} skipped: JSON nested too deeply")


def _family(turns: Sequence[Sequence[Thread]], format: str, name: str) -> Iterator[Trajectory]:
    callers = (thread.caller for threads in turns for thread in threads)
    delegating = {span.call.tool or "" for span in callers if span and span.call}
    yield _run([threads[0] for threads in turns], format, name, None, delegating)
    for main, *subagents in turns:
        names = {thread: f"{name}/{thread.opener.span_id}" for thread in subagents if thread.opener}
        for thread, own_name in names.items():
            yield _run([thread], format, own_name, names.get(thread.parent or main, name), delegating)


def _run(threads: Sequence[Thread], format: str, name: str, parent: str | None, delegating: set[str]) -> Trajectory:
    conversation = Conversation(is_subagent=parent is not None)
    conversation.transcript.subagent_tools = delegating
    for thread in threads:
        conversation.add_trace(thread)
    spans = [span for thread in threads for span in thread.spans if span.role is not Role.OTHER]
    models = Counter(span.model for span in spans if span.model and span.role is Role.MODEL)
    return conversation.transcript.trajectory(
        spans[0].source,
        format,
        name,
        parent_id=parent,
        model=max(models, key=models.__getitem__, default=None),
        started_at=min((span.start for span in spans if span.start), default=None),
        ended_at=max((span.end for span in spans if span.end), default=None),
    )
