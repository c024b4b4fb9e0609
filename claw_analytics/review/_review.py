"""One reviewer's verdict on one run."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from claw_datasets._label_version import LABEL_VERSION, checked_version
from claw_taxonomy import AnomalyType, InputError, Severity

Queue = Literal["random", "doubtful"]


class Review(BaseModel):
    model_config = ConfigDict(extra="allow")  # a column that the user added is kept

    format_version: Annotated[int, BeforeValidator(checked_version)] = LABEL_VERSION  # first, so it is the fault named
    id: str  # the run's key
    is_anomaly: bool | None  # None: the reviewer could not tell
    anomaly_type: AnomalyType | None = None
    onset: int | None = None  # a message's index
    severity: Severity | None = None
    rationale: str = ""
    group: str = ""
    queue: Queue | None = None
    labelled_by: str = "review"
    model_labelled: bool = False


def parse_review(line: str, place: str) -> Review:
    try:
        return Review.model_validate_json(line)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault.get("ctx", {}).get("error") if fault["type"] == "value_error" else None
        raise InputError(f"{place}: {cause or ' '.join([*map(str, fault['loc']), fault['msg']])}") from None
