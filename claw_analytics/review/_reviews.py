"""A report folder's reviews. They are a label file, which an analysis never replaces."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from claw_analytics._atomic import replace_file

if TYPE_CHECKING:
    from claw_analytics.review._review import Review

REVIEWS = "reviews.jsonl"


def read_reviews(folder: Path) -> dict[str, "Review"]:
    """By key, the latest last. They may name runs that the report no longer holds."""
    if not (path := folder / REVIEWS).is_file():
        return {}
    from claw_analytics.review._review import parse_review  # pydantic is slow to import

    lines = enumerate(path.read_text("utf-8-sig", "replace").split("\n"), 1)
    reviews = (parse_review(line, f"{path}, line {number}") for number, line in lines if line.strip())
    return {review.id: review for review in reviews}


def save_reviews(folder: Path, new: Iterable["Review"], withdrawn: Iterable[str] = ()) -> None:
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
