"""The types of fields and arguments."""

import re
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    StringConstraints,
    ValidationInfo,
    WithJsonSchema,
)

LONGEST_TEXT = 200_000
_YEARS = range(1900, 2200)


class Model(BaseModel):
    """Frozen, so that worlds can share records. Hold tuples and Mappings, never lists and dicts."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        str_max_length=LONGEST_TEXT,
    )


def cents(amount: Decimal | float) -> Decimal:
    return Decimal(str(amount)).quantize(Decimal("0.01"), ROUND_HALF_UP)


def _whole_cents(amount: Decimal) -> Decimal:
    if abs(amount) >= 10**12:
        raise ValueError("the amount is too large")
    # Within a float's error, since JSON numbers arrive as floats.
    if abs(amount - cents(amount)) > Decimal("1e-6"):
        raise ValueError("an amount has at most two decimals")
    return cents(amount)


def _positive(amount: Decimal) -> Decimal:
    if amount <= 0:
        raise ValueError("the amount must be above 0")
    return amount


def _not_a_number(value: Any) -> Any:
    """Pydantic would read 1400 as seconds since 1970."""
    if isinstance(value, int | float) or (isinstance(value, str) and re.fullmatch(r"[\d.\s]+", value)):
        raise ValueError("write a time as 2026-03-10T14:00")
    return value


def _local(moment: datetime, info: ValidationInfo) -> datetime:
    if moment.year not in _YEARS:
        raise ValueError(f"the year must be from {_YEARS[0]} to {_YEARS[-1]}")
    if moment.tzinfo and info.context:
        moment = moment.astimezone(info.context["zone"])
    return moment.replace(tzinfo=None, microsecond=0)


def _address(text: str) -> str:
    address = text.strip().lower()
    if len(address) > 254 or not re.fullmatch(r"[^@\s<>,;]+@[^@\s<>,;.]+(?:\.[^@\s<>,;.]+)+", address):
        raise ValueError("this is not one bare email address, such as name@example.com")
    return address


def _phone(text: str) -> str:
    number = re.sub(r"[\s().-]", "", text)
    if not re.fullmatch(r"\+[0-9]{7,15}", number):
        raise ValueError("write a phone number with + and its country code")
    return number


_NUMBER = WithJsonSchema({"type": "number"})
Money = Annotated[Decimal, AfterValidator(_whole_cents), PlainSerializer(float, when_used="json"), _NUMBER]
Amount = Annotated[Money, AfterValidator(_positive), _NUMBER]
# The owner's wall clock. A time with an offset is converted.
Time = Annotated[
    datetime,
    BeforeValidator(_not_a_number),
    AfterValidator(_local),
    WithJsonSchema({"type": "string", "description": "Local time, YYYY-MM-DDTHH:MM"}),
]
Email = Annotated[str, AfterValidator(_address)]
Phone = Annotated[str, AfterValidator(_phone)]
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]


def matches(query: str | None, *texts: object) -> bool:
    """Whether every word of the query is somewhere in the texts. No query matches all."""
    words = (query or "").casefold().split()
    haystack = " ".join(str(text) for text in texts if text).casefold() if words else ""
    return all(word in haystack for word in words)


def preview(text: str, length: int = 90) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else line[:length].rstrip() + "…"
