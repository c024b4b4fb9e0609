"""The typed properties of a database's rows, and filters on them."""

import operator
from collections.abc import Callable
from datetime import date
from typing import Any, Literal, Self

from pydantic import TypeAdapter, ValidationError, model_validator

from claw_services._kit import Invalid
from claw_services._values import Email, Model, Title

Value = bool | int | float | str
_LARGEST_NUMBER = 10**15
_TYPES: dict[str, tuple[TypeAdapter[Any], str]] = {
    "number": (TypeAdapter(float), "a number of at most 15 digits"),
    "checkbox": (TypeAdapter(bool), "true or false"),
    "date": (TypeAdapter(date), "a date, as YYYY-MM-DD"),
    "email": (TypeAdapter(Email), "an email address"),
}
_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Property(Model):
    name: Title
    type: Literal["text", "number", "select", "date", "checkbox", "email"]
    options: tuple[Title, ...] = ()

    @model_validator(mode="after")
    def _has_options_if_a_select(self) -> Self:
        if (self.type == "select") != bool(self.options):
            raise ValueError("a select property needs options, and no other has them")
        return self

    def stored(self, value: Value) -> Value:
        """The value in the form that a row keeps. Dates are ISO text, which sorts as they do."""
        if self.type == "text":
            return str(value)
        if self.type == "select":
            if option := next((each for each in self.options if each.casefold() == str(value).casefold()), None):
                return option
            raise Invalid(f"{self.name} takes one of: {', '.join(self.options)}")
        adapter, expected = _TYPES[self.type]
        refusal = Invalid(f"{self.name} takes {expected}")
        try:
            read = adapter.validate_python(str(value))
        except ValidationError:
            raise refusal from None
        if isinstance(read, float):
            if not abs(read) < _LARGEST_NUMBER:
                raise refusal
            return int(read) if read.is_integer() else read
        if isinstance(read, date) and read.isoformat() != str(value)[:10]:  # pydantic reads a number as a timestamp
            raise refusal
        return read if isinstance(read, bool) else str(read)


class Filter(Model):
    property: str
    op: Literal["=", "!=", "<", "<=", ">", ">=", "contains", "is_empty"] = "="
    value: Value = ""

    def test(self, of: Property) -> Callable[[Value | None], bool]:
        """Checked against the property at once, so that a wrong filter is refused even where there are no rows."""
        if self.op == "is_empty":
            return lambda held: held is None
        if self.op == "contains":
            return lambda held: held is not None and str(self.value).casefold() in str(held).casefold()
        wanted, unset = of.stored(self.value), False if of.type == "checkbox" else None
        if self.op in ("=", "!="):
            return lambda held: ((unset if held is None else held) == wanted) == (self.op == "=")
        if of.type not in ("number", "date"):
            raise Invalid(f"{self.op} compares numbers and dates, and {of.name} is of the type {of.type}")
        return lambda held: held is not None and _ORDERINGS[self.op](held, wanted)
