"""Brings a conversation's kept state up to its transcript, and decides on one event."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, BinaryIO

from claw_analytics.guard._decision import Decision
from claw_analytics.guard.claude_code._cache import version_of
from claw_analytics.guard.claude_code._event import SUBAGENT_STOP, Event
from claw_analytics.guard.claude_code._memory import Memory
from claw_analytics.guard.claude_code._session import Lag, Session
from claw_analytics.guard.claude_code._setup import Setup
from claw_analytics.guard.claude_code._store import Store
from claw_analytics.guard.claude_code._tail import Tail
from claw_analytics.readers._fields import as_name, as_text
from claw_detectors.ledger._calls import Call
from claw_taxonomy import InputError, Kind, Speaker, Step

# Seconds from the hook's start. Claude Code writes a record up to 0.1 s after it happened.
_PATIENCE = {Lag.NONE: 0.0, Lag.POSSIBLE: 0.1, Lag.CERTAIN: 0.5}
_LONGEST_READ = 20  # well inside the host's timeout, which would lose all the work


class Judging:
    def __init__(self, event: Event, setup: Setup, started: float) -> None:
        self._event, self._setup, self._started = event, setup, started
        self._only_reads = event.call is not None and not self._writes(event.call)
        self._trouble: str | None = None  # why nothing could be judged
        self.cache_trouble: str | None = None

    def decision(self) -> Decision:
        """Waits a little for a transcript that lags. A read is not judged, and only shares the work of catching up."""
        while True:
            path, self._trouble = self._event.find_transcript(), None
            before, looked_at = version_of(path), time.monotonic()
            decision, lag = self._judge(path)
            if self._only_reads:
                return Decision()
            deadline = self._started + _PATIENCE[lag]
            if looked_at >= deadline or not self._changes(before, deadline):
                break
        # The host's own helpers, such as the one that suggests prompts, stop without leaving a transcript.
        if self._trouble and self._event.name != SUBAGENT_STOP:
            raise InputError(self._trouble)
        return decision

    def _writes(self, call: dict[str, Any]) -> bool:
        step = Step(step=0, turn=0, message_index=0, speaker=Speaker.AGENT, kind=Kind.TOOL_CALL, tool=call["name"])
        step.arguments = as_text(call["input"])
        return Call(step, self._setup.settings.rules.effects).is_write

    def _changes(self, before: object, deadline: float) -> bool:
        while version_of(self._event.find_transcript()) == before:
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.005)
        return True

    def _judge(self, path: Path) -> tuple[Decision, Lag]:
        if not path.is_file():
            self._trouble = f"there is no transcript at {path}"
            return Decision(), Lag.CERTAIN
        kept = self._setup.state_file(path, self._event.agent_id)
        with path.open("rb") as file:
            if kept:
                try:
                    return self._judge_with(kept, file)
                except InputError:
                    raise
                except Exception:  # damaged state can fail in any way
                    pass
                try:
                    kept.unlink(missing_ok=True)
                    return self._judge_with(kept, file)
                except (OSError, sqlite3.Error) as error:
                    self.cache_trouble = str(error)
            return (Decision(), Lag.NONE) if self._only_reads else self._judge_with(None, file)

    def _judge_with(self, kept: Path | None, file: BinaryIO) -> tuple[Decision, Lag]:
        with closing(Store(kept)) as store:
            store.begin()
            session = self._caught_up(store, file)
            try:
                if session.is_empty and not self._trouble:
                    self._trouble = f"{file.name} holds no records of this conversation"
                    return Decision(), Lag.CERTAIN
                if self._trouble or self._only_reads:
                    return Decision(), Lag.NONE
                event = self._event
                return session.judge_call(event.call) if event.call else session.judge_reply(event.reply)
            finally:
                store.commit()  # only now, since a check reads the store as it goes

    def _caught_up(self, store: Store, file: BinaryIO) -> Session:
        memory, tail, session = Memory(store, self._setup.settings), Tail(), None
        version = ascii((self._setup.version, file.name, self._event.agent_id)).encode()
        if store.blob("version", "") == version:
            tail, session = memory.load()
        if not isinstance(session, Session) or not tail.continues_in(file):
            store.clear()
            store.put_blobs("version", [("", version)])
            memory, tail = Memory(store, self._setup.settings), Tail()
            session = Session(memory.new_watch(), self._event.agent_id)
        start = tail.offset
        session.add(self._unseen(tail.records(file), session, store))
        if tail.offset > start or not start:
            tail.leave(file)
            memory.save((tail, session))
            store.put_numbers("offset", [("", tail.offset)])
        return session

    def _unseen(self, records: Iterator[dict[str, Any]], session: Session, store: Store) -> Iterator[dict[str, Any]]:
        """Resuming a session can write its history again."""
        for record in filter(session.concerns, records):
            uuid = as_name(record.get("uuid"))
            if uuid is None or not store.number("record", uuid):
                store.put_numbers("record", [(uuid or "", 1)])
                yield record
            if time.monotonic() > self._started + _LONGEST_READ:
                self._trouble = "it is still reading this long session, and will go on at the next call"
                return
