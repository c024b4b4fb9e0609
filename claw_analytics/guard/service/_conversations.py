"""The conversations that are in memory, and whose turn it is in each. Only the event loop touches this."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakValueDictionary

from fastapi import HTTPException
from fastapi.concurrency import run_in_threadpool

from claw_analytics.guard._settings import Settings
from claw_analytics.guard.service._record import RecordFolder
from claw_analytics.guard.service._recorded import RecordedConversation

LONGEST_ID = 256
_Result = TypeVar("_Result")


class Conversations:
    def __init__(self, record: RecordFolder, settings: Settings, most_live: int) -> None:
        self._record, self._settings, self._most_live = record, settings, most_live
        self._live: OrderedDict[str, RecordedConversation] = OrderedDict()  # the longest idle first
        # Apart from the conversations, so that evicting one that is busy cannot give its file two writers.
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @property
    def n_live(self) -> int:
        return len(self._live)

    async def run(self, conversation_id: str, work: Callable[[RecordedConversation], _Result]) -> _Result:
        """Do blocking work in a thread, after earlier work on that conversation. Waiting takes up no thread."""
        # Bytes that are not UTF-8 all arrive as U+FFFD, and would make distinct ids equal.
        if (
            not 0 < len(conversation_id) <= LONGEST_ID
            or not conversation_id.isprintable()
            or "\ufffd" in conversation_id
        ):
            raise HTTPException(422, f"a conversation's id is 1 to {LONGEST_ID} printable characters, in UTF-8")
        turn = self._turns.setdefault(conversation_id, asyncio.Lock())
        async with turn:
            conversation = self._live.get(conversation_id) or RecordedConversation(
                conversation_id, self._record.conversation(conversation_id), self._settings
            )
            try:
                return await run_in_threadpool(work, conversation)
            finally:
                self._live.pop(conversation_id, None)
                if conversation.is_worth_keeping:
                    self._live[conversation_id] = conversation
                if len(self._live) > self._most_live:
                    self._live.popitem(last=False)
