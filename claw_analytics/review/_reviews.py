"""A report folder's reviews. They are a label file, which an analysis never replaces."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, ValidationError

from claw_analytics._atomic import replace_file
from claw_taxonomy import AnomalyType, InputError, Severity

REVIEWS = "reviews.jsonl"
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


def read_reviews(folder: Path) -> dict[str, Review]:
    """By key, the latest last. They may name runs that the report no longer holds."""
    path, reviews = folder / REVIEWS, {}
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").split("\n") if path.is_file() else (), 1):
        try:
            if line.strip():
                review = Review.model_validate_json(line)
                reviews[review.id] = review
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"{path}, line {number}: {' '.join([*map(str, fault['loc']), fault['msg']])}") from None
    return reviews


def save_reviews(folder: Path, new: Iterable[Review], withdrawn: Iterable[str] = ()) -> None:
    """On disk when it returns. A run has one row, and a model's verdict never replaces a person's."""
    with FileLock(folder / ".reviews.lock", mode=0o600):
        reviews = read_reviews(folder)
        for key in withdrawn:
            reviews.pop(key, None)
        for review in new:
            if not (review.model_labelled and review.id in reviews and not reviews[review.id].model_labelled):
                reviews.pop(review.id, None)
                reviews[review.id] = review
        replace_file(folder / REVIEWS, "".join(f"{each.model_dump_json()}\n" for each in reviews.values()).encode())
