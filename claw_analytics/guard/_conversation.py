"""A guard's intake: messages as an SDK gives them, turned into steps by the decoders that read files."""

from collections.abc import Mapping, Sequence
from typing import Any

from claw_analytics.guard._decision import Decision
from claw_analytics.guard._settings import Settings
from claw_analytics.guard._watch import Watch
from claw_analytics.readers._foreign import foreign_messages
from claw_analytics.readers._messages import add_message, declare_tools
from claw_analytics.readers._responses import Items, is_item
from claw_analytics.readers._transcript import Transcript
from claw_taxonomy import InputError, Speaker, Step
from claw_taxonomy._patterns import compile_patterns

Message = dict[str, Any]


def plain(value: Any) -> Any:
    """An SDK's objects, which callers mix freely with dicts, as plain data."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", exclude_none=True, warnings=False)
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | set):
        return list(map(plain, value))
    return value if value is None or isinstance(value, str | int | float) else str(value)  # a date, say


def as_messages(given: Any) -> list[Message]:
    """One message, a list of them or of Responses items, or a whole completion or response."""
    try:
        given = plain(given)
    except RecursionError:
        raise InputError("the message is nested too deeply") from None
    if isinstance(given, dict) and "role" not in given:
        if isinstance(given.get("choices"), list):
            given = [choice.get("message") if isinstance(choice, dict) else None for choice in given["choices"][:1]]
        elif given.get("object") == "response":
            given = given.get("output")
    messages = given if isinstance(given, list) else [given]
    for message in messages:
        if not isinstance(message, dict) or not ("role" in message or "type" in message):
            found = "one without" if isinstance(message, dict) else type(message).__name__
            raise InputError(f"a message is an object with a `role`, or an item with a `type`, not {found}")
    if name := foreign_messages(messages):
        raise InputError(f"the guard takes OpenAI and Anthropic messages, not {name}")
    return messages


class Conversation:
    def __init__(self, settings: Settings) -> None:
        compile_patterns()
        self._watch = Watch(settings)
        self._transcript = Transcript()
        self._items = Items(self._transcript)
        self._n_messages = 0

    def declare_tools(self, tools: Any) -> None:
        declare_tools(self._transcript, plain(tools))

    def observe(self, messages: Sequence[Message]) -> list[tuple[Step, Decision]]:
        """All of the messages are taken in or, if one cannot be read, none."""
        self.draft(messages)
        for message in messages:
            _add(message, self._n_messages, self._transcript, self._items)
            self._n_messages += 1
        waiting = self._transcript.steps[self._watch.n_steps :]
        # The next Responses item may be a call that was chosen along with these.
        return self._watch.observe(step for step in waiting if step.message_index != self._items.open_message)

    def check(self, messages: Sequence[Message]) -> Decision:
        proposed = self.draft(messages)
        if any(step.speaker not in (Speaker.AGENT, Speaker.TOOL) for step in proposed) or (
            proposed and proposed[0].speaker is not Speaker.AGENT
        ):
            raise InputError("only the assistant's messages are checked; give the others to `observe`")
        begun = self._transcript.steps[self._watch.n_steps :]
        return self._watch.check([*begun, *proposed], first_step=len(self._transcript.steps))

    def draft(self, messages: Sequence[Message]) -> list[Step]:
        """The steps that the messages would add. Raises InputError if one cannot be read."""
        draft = self._transcript.draft()
        items = Items(draft, self._items.open_message)
        for index, message in enumerate(messages, self._n_messages):
            _add(message, index, draft, items)
        return draft.steps


def _add(message: Message, index: int, transcript: Transcript, items: Items) -> None:
    if "role" not in message or is_item(message):
        is_known = items.add(message, index)
    else:
        items.open_message = None
        transcript.begin_message(index)
        is_known = add_message(transcript, message)
    if not is_known:
        raise InputError(
            f"a message cannot have the role or type {str(message.get('role', message.get('type')))[:50]!r}"
        )
