"""What the parts of a task file share."""

from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, ConfigDict, Field

from claw_services._values import Model

T = TypeVar("T")
Several = Annotated[tuple[T, ...], BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])]
Arguments = Annotated[dict[str, Any], Field(alias="with")]


class Part(Model):
    model_config = ConfigDict(serialize_by_alias=True)

    def _require_one_of(self, *names: str) -> str:
        given = [name for name in names if getattr(self, name) is not None]
        if len(given) != 1:
            raise ValueError(f"give exactly one of: {', '.join(names)}")
        return given[0]

    def _allow_only(self, kind: str, *names: str) -> None:
        if extra := sorted(self.model_fields_set - {kind, *names}):
            raise ValueError(f"`{type(self).model_fields[extra[0]].alias or extra[0]}` does not go with `{kind}`")
