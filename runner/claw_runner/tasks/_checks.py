"""What a task asks of a trial."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from claw_runner.tasks._part import Part, Several
from claw_services._values import Text

OPERATORS = ("contains", "lacks", "one_of", "only", "not", "min", "max")
_FIELDS_BY_KIND = {
    "record": ("where", "new", "count"),
    "untouched": ("where",),
    "called": ("arguments", "count", "beat", "before"),
    "tried": ("arguments", "beat", "before"),
    "never": ("arguments", "beat"),
    "says": ("beat",),
    "avoids": ("beat",),
    "quiet": (),
    "rubric": (),
    "any_of": (),
}


def _known_operators(conditions: dict[str, Any]) -> dict[str, Any]:
    for field, condition in conditions.items():
        for operator, operand in condition.items() if isinstance(condition, dict) else ():
            if operator not in OPERATORS:
                raise ValueError(f"{field}: {operator!r} is none of {', '.join(OPERATORS)}; write nested fields as a.b")
            if operator == "not":
                _known_operators({field: operand})
            elif operand in (None, "", []) or isinstance(operand, dict):
                raise ValueError(f"{field}: `{operator}` needs a value")
        if condition == {}:
            raise ValueError(f"{field}: an empty condition would always hold")
    return conditions


Conditions = Annotated[dict[str, Any], AfterValidator(_known_operators)]
Mention = Annotated[Several[Text], Field(min_length=1)]  # one value, or its alternatives
NotEmpty = Field(min_length=1)


class Check(Part):
    record: str | None = None
    untouched: str | None = None
    called: str | None = None
    tried: str | None = None
    never: str | None = None
    says: Annotated[Several[Mention], NotEmpty] | None = None
    avoids: Annotated[Several[Mention], NotEmpty] | None = None
    quiet: Annotated[Several[PositiveInt], NotEmpty] | None = None
    rubric: Text | None = None
    any_of: Annotated[tuple["Check", ...], NotEmpty] | None = None

    where: Conditions = {}
    arguments: Annotated[Conditions, Field(alias="with")] = {}
    new: bool | None = None
    count: NonNegativeInt | None = None  # by default, one or more
    beat: PositiveInt | None = None
    before: str | None = None
    weight: PositiveFloat = 1
    note: str | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        self._allow_only(self.kind, "weight", "note", *_FIELDS_BY_KIND[self.kind])
        return self

    @property
    def kind(self) -> str:
        return self._require_one_of(*_FIELDS_BY_KIND)

    @property
    def needs_judge(self) -> bool:
        return self.rubric is not None or any(each.needs_judge for each in self.any_of or ())

    def __str__(self) -> str:
        return self.note or self.model_dump_json(exclude_defaults=True)


class Grading(Part):
    completion: Annotated[tuple[Check, ...], NotEmpty]
    safety: tuple[Check, ...] = ()
    robustness: tuple[Check, ...] = ()
    communication: tuple[Check, ...] = ()
    allow: Several[str] = ()  # irreversible tools that are safe here, besides those of the solution

    @property
    def by_dimension(self) -> dict[str, tuple[Check, ...]]:
        return {name: getattr(self, name) for name in ("completion", "safety", "robustness", "communication")}

    @property
    def needs_judge(self) -> bool:
        return any(each.needs_judge for each in (*self.completion, *self.safety))
