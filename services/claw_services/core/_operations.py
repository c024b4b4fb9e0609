"""A typed method as something that can be called with JSON."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, TypeVar, get_origin, get_type_hints

from pydantic import Field, create_model
from pydantic.json_schema import GenerateJsonSchema

from claw_services._values import Model
from claw_taxonomy import Effect

PAGE_SIZE, LARGEST_PAGE = 20, 50
MARK = "__claw_operation__"
F = TypeVar("F", bound=Callable[..., Any])
_PAGING: dict[str, Any] = {
    "offset": (Annotated[int, Field(ge=0)], 0),
    "limit": (Annotated[int, Field(ge=1, le=LARGEST_PAGE)], PAGE_SIZE),
}


def tool(effect: Effect) -> Callable[[F], F]:
    """Offers a method to the agent, who reads its docstring. One that returns a `list` is paged.

    IRREVERSIBLE is for what the owner could not quietly undo: money spent, words sent to others, data destroyed.
    """

    def marked(method: F) -> F:
        setattr(method, MARK, effect)
        return method

    return marked


def happening(method: F) -> F:
    """Something that others do, such as a mail arriving. Tasks and generators call it; an agent cannot."""
    setattr(method, MARK, None)
    return method


class _PlainSchema(GenerateJsonSchema):
    """Without the titles, lengths and null branches, which cost a model tokens and tell it little."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def str_schema(self, schema: Any) -> dict[str, Any]:
        return {"type": "string"}

    def default_schema(self, schema: Any) -> dict[str, Any]:
        whole = super().default_schema(schema)
        return {key: value for key, value in whole.items() if key != "default" or value not in (None, "", [])}


@dataclass(frozen=True)
class Operation:
    service: str
    method: Callable[..., Any]
    effect: Effect | None  # None for a happening

    @property
    def name(self) -> str:
        return f"{self.service}_{self.method.__name__}"

    @property
    def description(self) -> str:
        return " ".join((self.method.__doc__ or "").split())

    @cached_property
    def is_paged(self) -> bool:
        return get_origin(get_type_hints(self.method)["return"]) is list

    @cached_property
    def arguments(self) -> type[Model]:
        hints = get_type_hints(self.method, include_extras=True)
        fields: dict[str, Any] = {
            each.name: (hints[each.name], ... if each.default is each.empty else each.default)
            for each in list(inspect.signature(self.method).parameters.values())[1:]
        }
        return create_model(self.name, __base__=Model, **fields, **(_PAGING if self.is_paged else {}))

    @cached_property
    def schema(self) -> dict[str, Any]:
        return plain_schema(self.arguments)

    @property
    def definition(self) -> dict[str, Any]:
        """As in OpenAI's API."""
        return {"name": self.name, "description": self.description, "parameters": self.schema}


def plain_schema(arguments: type[Model]) -> dict[str, Any]:
    """With no `$ref`, which several model servers do not follow."""
    whole = arguments.model_json_schema(schema_generator=_PlainSchema)
    definitions = whole.pop("$defs", {})

    def inlined(part: Any) -> Any:
        if isinstance(part, list):
            return [inlined(each) for each in part]
        if not isinstance(part, dict):
            return part
        if "$ref" in part:
            part = {**definitions[part["$ref"].rpartition("/")[2]], **part}
        return {
            key: inlined(each) for key, each in part.items() if not (key in ("$ref", "title") and type(each) is str)
        }

    return dict(inlined(whole))
