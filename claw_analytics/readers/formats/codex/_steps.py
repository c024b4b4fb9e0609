"""Turns a gathered rollout into steps, and uses up its entries."""

import hashlib
import re

from claw_analytics.readers._fields import as_list, as_text
from claw_analytics.readers._responses import Item, Items, is_call, is_output
from claw_analytics.readers._transcript import Transcript
from claw_analytics.readers.formats.codex._calls import Calls
from claw_analytics.readers.formats.codex._rollout import Entry, Rollout, texts_of
from claw_taxonomy import Speaker

_SETTING = re.compile(r"\s*(?:# AGENTS\.md instructions|<(?:user_instructions|environment_context|skill)>)")
_TAGGED = re.compile(r"\s*<([a-z]+(?:_[a-z]+)+)[ >]")
_SUMMARY = "Another language model started to solve this problem"
_IDE_CONTEXT, _IDE_REQUEST = "# Context from my IDE setup:", "## My request for Codex:"
_SAME_IN_A_COPY = ("type", "role", "call_id", "name", "arguments", "input", "output", "content", "summary", "text")
_SPENT = Entry(None, {})


class _Chain:
    """Ids that a fork shares with its parent. The reader adds the id of the first session of their line.

    A subagent may be handed only the prompts and final answers, so those depend on nothing in between.
    """

    def __init__(self) -> None:
        self._spoken = self._latest = ""

    def next(self, item: Item) -> str:
        is_spoken = item.get("role") == "user" or item.get("phase") == "final_answer"
        content = as_text([self._spoken if is_spoken else self._latest, *map(item.get, _SAME_IN_A_COPY)])
        self._latest = hashlib.blake2b(content.encode(), digest_size=12).hexdigest()
        self._spoken = self._latest if is_spoken else self._spoken
        return self._latest


class Steps:
    def __init__(self, rollout: Rollout, *, is_subagent: bool) -> None:
        self.transcript = Transcript()
        self._rollout, self._is_subagent = rollout, is_subagent
        self._items = Items(self.transcript)
        self._calls = Calls(self.transcript, self._add)
        self._index = 0
        self._record_id: str | None = None
        chain = _Chain()
        for index, entry in enumerate(rollout.entries):
            # The host writes its own context afresh in each session, so that says nothing of where a copy ends.
            is_context = entry.item.get("role") in ("developer", "system") or _is_marked(entry.item)
            self._index = index
            self._record_id = chain.next(entry.item) if not is_context else None
            self._add_entry(entry)
            for usage in entry.usage:
                self.transcript.count(usage)
            if index:  # no later entry looks so far back, and its text is now in a step
                rollout.entries[index - 1] = _SPENT

    def _add_entry(self, entry: Entry) -> None:
        item = entry.item
        if is_call(item):
            self._calls.add_call(entry)
        elif is_output(item):
            self._calls.add_output(entry)
        elif item.get("type") == "agent_message":  # from another agent of the team
            self._add({"role": "user", "content": item.get("content")}, Speaker.RUNTIME)
        elif item.get("role") == "user":
            for part, speaker in _user_parts(item, _speaker(self._rollout, self._index), self._is_subagent):
                self._add(part, speaker)
        else:
            self._add(item)

    def _add(self, item: Item, speaker: Speaker | None = None) -> None:
        self._items.add(item, self._index, self._rollout.entries[self._index].time, self._record_id, speaker)


def _is_marked(item: Item) -> bool:
    """Whether a user item is in the wrapping that the host gives its own text."""
    text = next(iter(texts_of(item)), "") if item.get("role") == "user" else ""
    tag = _TAGGED.match(text)
    return bool(_SETTING.match(text) or (tag and text.rstrip().endswith(f"</{tag[1]}>")))


def _speaker(rollout: Rollout, index: int) -> Speaker:
    entry = rollout.entries[index]
    if entry.typed:
        return Speaker.USER
    if _is_marked(entry.item):
        # Standing instructions, which must not be taken for the task.
        return Speaker.SYSTEM if _SETTING.match(texts_of(entry.item)[0]) else Speaker.RUNTIME
    return Speaker.USER if not rollout.has_user_events or _lost_its_event(rollout.entries, index) else Speaker.RUNTIME


def _lost_its_event(entries: list[Entry], index: int) -> bool:
    """Nothing else here can have prompted the model."""
    follows_input = any(each.typed or is_output(each.item) or is_call(each.item) for each in entries[index - 1 : index])
    return not follows_input and not any(each.item.get("role") == "user" for each in entries[index + 1 : index + 2])


def _user_parts(item: Item, speaker: Speaker, is_subagent: bool) -> list[tuple[Item, Speaker]]:
    text = next(iter(texts_of(item)), "")
    if text.startswith(_SUMMARY):
        return [({"type": "compaction", "text": text}, Speaker.RUNTIME)]
    speaker = Speaker.RUNTIME if is_subagent and speaker is Speaker.USER else speaker
    context, marker, request = text.partition(_IDE_REQUEST)
    if not (marker and context.startswith(_IDE_CONTEXT)):
        return [(item, speaker)]
    others = [part for part in as_list(item["content"]) if not isinstance(part, dict) or part.get("text") != text]
    return [
        ({"role": "user", "content": context}, Speaker.SYSTEM),
        ({"role": "user", "content": [{"text": request.strip()}, *others]}, speaker),
    ]
