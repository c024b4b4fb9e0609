"""One conversation as far as its transcript goes, and the decision on a call or reply that may not be in it yet."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from enum import Enum, auto
from typing import Any

from claw_analytics.guard._decision import Decision, decide
from claw_analytics.guard._watch import Watch
from claw_analytics.guard.claude_code._memory import drop_what_is_done
from claw_analytics.readers._fields import as_dict, as_list, as_name, as_text, as_time
from claw_analytics.readers._messages import add_message
from claw_analytics.readers.formats.claude_code._thread import Thread
from claw_detectors.ledger._ledger import messages_in
from claw_taxonomy import InputError, Kind, Speaker

Block = dict[str, Any]
_NO_ID = "the call in the event"
_NEXT_MESSAGE, _UNRECORDED = -1, -2  # message indexes that no record has


class Lag(Enum):
    NONE = auto()  # the transcript holds the call or reply
    POSSIBLE = auto()  # it stops where the call or reply would come next
    CERTAIN = auto()  # it lacks a result or a request that the agent has seen


def only_warning(decision: Decision, but: Collection[str] = ()) -> Decision:
    return decide(each if each.explanation in but else replace(each, action="warn") for each in decision.concerns)


class Session:
    def __init__(self, watch: Watch, agent_id: str | None) -> None:
        self._watch, self._thread = watch, Thread("", agent_id)
        self._unanswered: dict[str | None, Decision] = {}  # observed calls, whose hooks may be yet to ask
        self._latest_calls: list[str | None] = []
        self._agent_spoke_last = False

    @property
    def is_empty(self) -> bool:
        return not (self._watch.n_steps or self._thread.reply)

    def concerns(self, record: dict[str, Any]) -> bool:
        if record.get("type") in ("user", "assistant"):
            if "content" not in as_dict(record.get("message")):
                return False
        elif record.get("type") == "progress" or not as_name(record.get("uuid")):
            return False
        if self._thread.agent_id is None:
            return record.get("isSidechain") is not True
        return record.get("agentId") == self._thread.agent_id

    def add(self, records: Iterable[dict[str, Any]]) -> None:
        for record in records:
            self._thread.add(record)
            if self._thread.transcript.steps:
                self._observe()

    def _observe(self) -> None:
        transcript = self._thread.transcript
        for message in messages_in(transcript.steps):
            decision = Decision()
            with suppress(InputError):  # a user's check that failed was reported when this message was judged
                decision = next((each for _, each in self._watch.observe(message)), decision)
            self._agent_spoke_last = message[0].speaker is Speaker.AGENT
            if message[0].speaker in (Speaker.AGENT, Speaker.USER):
                self._latest_calls = [step.call_id for step in message if step.kind is Kind.TOOL_CALL]
            for step in message:
                if step.kind is Kind.TOOL_CALL:
                    self._unanswered[step.call_id] = decision.for_call(step.call_id)
                elif step.kind is Kind.TOOL_RESULT:
                    self._unanswered.pop(step.call_id, None)
        drop_what_is_done(self._watch, transcript)

    def judge_call(self, call: Block) -> tuple[Decision, Lag]:
        """This and `judge_reply` suppose things, so the session is not to be saved after them."""
        blocks, answered = self._open_blocks(), self._answered()
        for block in blocks:
            is_same = block.get("id") == call["id"] if call["id"] else block.get("input") == call["input"]
            if is_same and block.get("name") == call["name"] and as_name(block.get("id")) not in answered:
                return self._check(blocks).for_call(as_name(block.get("id"))), Lag.NONE
        if call["id"] and call["id"] in self._unanswered:
            return self._unanswered[call["id"]], Lag.NONE
        first = as_dict(self._thread.reply.first.get("message")) if self._thread.reply else {}
        decision, lag = self._judge_unwritten({**call, "id": _NO_ID}, may_join=first.get("stop_reason") != "end_turn")
        return decision.for_call(_NO_ID), lag

    def judge_reply(self, text: str | None) -> tuple[Decision, Lag]:
        blocks = self._open_blocks()
        said = "".join("".join(as_text(block.get("text")) for block in blocks).split())
        is_last = bool(said) and not any(map(_is_call, blocks)) and not self._is_followed_by("user")
        if is_last and said.endswith("".join((text or "").split())):
            return self._check(blocks), Lag.NONE
        if text is None:
            return Decision(), Lag.POSSIBLE
        return self._judge_unwritten({"type": "text", "text": text}, may_join=True)

    def _judge_unwritten(self, block: Block, *, may_join: bool) -> tuple[Decision, Lag]:
        blocks = self._open_blocks()
        if may_join and blocks and not any(map(_is_call, blocks)) and not self._is_followed_by("user", "system"):
            return self._check([*blocks, block]), Lag.POSSIBLE
        self._thread.flush()
        self._observe()
        waiting = [self._unanswered[each] for each in self._latest_calls if each in self._unanswered]
        if not (waiting or self._agent_spoke_last):
            return self._check([block]), Lag.POSSIBLE
        self._thread.transcript.begin_message(_UNRECORDED)
        self._thread.transcript.say(Speaker.RUNTIME, "", incomplete=True)
        self._observe()
        # Not every check allows for unseen input. But a block whose own result is what is missing still stands.
        standing = [each.explanation for decision in waiting for each in decision.concerns]
        return only_warning(self._check([block]), but=standing), Lag.CERTAIN

    def _check(self, blocks: list[Block]) -> Decision:
        draft, reply = self._thread.transcript.draft(), self._thread.reply
        draft.begin_message(_NEXT_MESSAGE, as_time(reply.first.get("timestamp")) if reply else datetime.now(UTC))
        add_message(draft, {"role": "assistant", "content": blocks})
        return self._watch.check(draft.steps)

    def _open_blocks(self) -> list[Block]:
        return list(self._thread.reply.blocks.values()) if self._thread.reply else []

    def _followers(self) -> list[dict[str, Any]]:
        return self._thread.reply.followers if self._thread.reply else []

    def _is_followed_by(self, *kinds: str) -> bool:
        return any(record.get("type") in kinds for record in self._followers())

    def _answered(self) -> set[str | None]:
        contents = (as_list(as_dict(record.get("message")).get("content")) for record in self._followers())
        return {as_name(as_dict(block).get("tool_use_id")) for content in contents for block in content} - {None}


def _is_call(block: Block) -> bool:
    return block.get("type") == "tool_use"
