"""One reviewer's verdict on one run."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from claw_taxonomy import AnomalyType, InputError, Severity

Queue = Literal["random", "doubtful"]


class Review(BaseModel):
    model_config = ConfigDict(extra="allow")  # a column that the user added is kept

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
        raise InputError(f"{place}: {' '.join([*map(str, fault['loc']), fault['msg']])}") from None
