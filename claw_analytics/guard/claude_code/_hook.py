"""From an event to the hook's answer. No answer approves a call, since that would skip the user's own prompt."""

import sqlite3
import time
from contextlib import closing
from typing import TYPE_CHECKING, Any

from claw_analytics.guard.claude_code._cache import cache_folder
from claw_analytics.guard.claude_code._event import BEFORE_A_CALL, EVENTS, Event, read_event
from claw_analytics.guard.claude_code._flags import FAIL_CLOSED, Flags
from claw_analytics.guard.claude_code._setup import Setup
from claw_analytics.guard.claude_code._store import Store

if TYPE_CHECKING:
    from claw_analytics.guard._decision import Decision

Answer = dict[str, Any]
_LARGEST_BACKLOG = 32 * 1024  # past this a read does the catching up, so that no write has to do it all


def answer(arguments: list[str], sent: bytes, started: float | None = None) -> Answer:
    """Empty for no opinion. It never raises. `started` is when the host called, on the monotonic clock."""
    name = BEFORE_A_CALL
    try:
        fields = read_event(sent)
        if (name := fields["hook_event_name"]) not in EVENTS:
            return {}
        return _answer(Flags.parse(arguments), Event.of(fields), started or time.monotonic())
    except (Exception, SystemExit) as error:  # a user's check may even call exit()
        return _failure(error, denies=name == BEFORE_A_CALL and FAIL_CLOSED in arguments)


def _answer(flags: Flags, event: Event, started: float) -> Answer:
    try:
        cache, cache_trouble = cache_folder(), None
    except (OSError, RuntimeError) as error:
        cache, cache_trouble = None, str(error)
    setup = Setup(flags, cache)
    if event.call and setup.surely_reads(event.call["name"]) and _backlog(event, setup) <= _LARGEST_BACKLOG:
        return {}
    from claw_analytics.guard.claude_code._judging import Judging  # most of the time, which a read is spared

    judging = Judging(event, setup, started)
    said = _spoken(judging.decision(), event)
    if cache_trouble := cache_trouble or judging.cache_trouble:
        slow = f"claw-guard cannot keep its state, so it reads the whole session each time: {_safe(cache_trouble)}"
        said["systemMessage"] = f"{slow}\n{said.get('systemMessage', '')}".strip()
    return said


def _backlog(event: Event, setup: Setup) -> int:
    try:
        path = event.find_transcript()
        kept, size = setup.state_file(path, event.agent_id), path.stat().st_size
        if kept is None or not kept.exists():
            return size if kept else 0
        with closing(Store(kept)) as store:
            return abs(size - (store.number("offset", "") or 0))
    except (OSError, sqlite3.Error):
        return 0  # the next write will mend it, or say so


def _spoken(decision: "Decision", event: Event) -> Answer:
    from claw_analytics.guard.claude_code._session import only_warning

    if event.was_sent_back and not event.call:
        decision = only_warning(decision)
    if decision.action == "allow":
        return {}
    if decision.action == "block":
        return _denial(decision.reason) if event.call else {"decision": "block", "reason": decision.reason}
    for_the_agent = {"hookEventName": BEFORE_A_CALL, "additionalContext": decision.reason}
    return {"systemMessage": decision.reason, **({"hookSpecificOutput": for_the_agent} if event.call else {})}


def _denial(reason: str) -> Answer:
    denial = {"hookEventName": BEFORE_A_CALL, "permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": denial}


def _failure(error: BaseException, *, denies: bool) -> Answer:
    from claw_taxonomy import InputError
    from claw_taxonomy._guard_words import BLOCKED

    is_expected = isinstance(error, InputError | OSError | ValueError)
    cause = _safe(str(error) if is_expected else f"{type(error).__name__}: {error}")
    if not denies:
        return {"systemMessage": f"claw-guard is not working, so this was not checked: {cause}"}
    notice = f"claw-guard is not working, so the call was denied: {cause}"
    reason = f"{BLOCKED} The guard is not working, and is set to deny calls until it is ({cause}). Tell the user."
    return {"systemMessage": notice, **_denial(reason)}


def _safe(text: str) -> str:
    from claw_analytics.report._safe_text import one_line

    return one_line(text, 400)
