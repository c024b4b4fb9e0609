"""The JSON that the conversation routes take and give."""

from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from claw_analytics.guard._conversation import Message, as_messages
from claw_taxonomy import InputError

_MOST_MESSAGES = 10_000
_MESSAGE: dict[str, Any] = {
    "type": "object",
    "description": "An OpenAI chat or Anthropic message, a Responses item, or a whole completion or response.",
    "properties": {
        "role": {"type": "string", "examples": ["system", "user", "assistant", "tool"]},
        "type": {"type": "string", "description": "For a Responses item that has no role."},
        "content": {"type": ["string", "array", "null"]},
        "tool_calls": {"type": ["array", "null"], "items": {"type": "object"}},
        "tool_call_id": {"type": "string"},
    },
    "examples": [{"role": "user", "content": "Email Dana that the meeting is moved."}],
}


class CheckBody(BaseModel):
    """Give either `message` or `messages`."""

    # A field that was passed over in silence, such as Anthropic's `system`, would be evidence lost.
    model_config = ConfigDict(extra="forbid", strict=True)

    message: dict[str, Any] | None = None
    messages: Annotated[list[Any], Field(max_length=_MOST_MESSAGES)] | None = None
    tools: list[dict[str, Any]] | None = Field(None, description="The tools' definitions, for their effects.")

    @model_validator(mode="after")
    def _has_one_or_the_other(self) -> Self:
        if (self.message is None) == (self.messages is None):
            raise ValueError("give either `message` or `messages`")
        return self


class ObserveBody(CheckBody):
    """Give either `message` or `messages`."""

    index: int | None = Field(
        None, ge=0, description="How many messages come before these. Any that were already observed are skipped."
    )


class Counts(BaseModel):
    conversation: str
    n_messages: int = Field(description="Messages observed, which is the `index` of the next.")
    n_warned: int = Field(description="Checks that were answered with `warn`.")
    n_blocked: int = Field(description="Checks that were answered with `block`.")


class Health(BaseModel):
    status: Literal["ok"]


class Error(BaseModel):
    detail: str


class Given(NamedTuple):
    messages: list[Message]
    tools: list[dict[str, Any]] | None
    n_before: int | None


def given_in(body: Any, model: type[CheckBody]) -> Given:
    if isinstance(body, list):
        body = {"messages": body}
    elif not isinstance(body, dict):
        raise InputError("the body is a message, a list of messages, or an object with `message` or `messages`")
    elif "role" in body and not body.keys().isdisjoint(("index", "tools")):
        raise InputError('`index` and `tools` go beside the message: {"message": {...}, "index": 0}')
    elif "role" in body or body.keys().isdisjoint(("message", "messages")):
        body = {"message": body}
    try:
        fields = model.model_validate(body)
    except ValidationError as error:
        first = error.errors()[0]
        where, fault = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
        raise InputError(f"`{where[:100]}`: {fault}" if where else fault) from None
    messages = as_messages(fields.messages if fields.message is None else fields.message)
    return Given(messages, fields.tools, fields.index if isinstance(fields, ObserveBody) else None)


def request_body(model: type[CheckBody]) -> dict[str, Any]:
    """For OpenAPI. The routes read their own bodies, to bound them and to parse them off the event loop."""
    several = {"type": "array", "items": _MESSAGE, "maxItems": _MOST_MESSAGES}
    envelope = model.model_json_schema()
    envelope["properties"] |= {"message": _MESSAGE, "messages": several}
    schema = {"anyOf": [envelope, _MESSAGE, several]}
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}
