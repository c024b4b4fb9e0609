"""Labels that say who made them, as those that are passed on must."""

from pathlib import Path
from typing import Any

from claw_datasets._cells import cell_text, is_unknown
from claw_datasets._labels import ReferenceLabel, _is_header, read_labels
from claw_datasets._openclawbench import label_cells
from claw_datasets._rows import read_rows
from claw_taxonomy import QualityTier

TIER_NAMES = {"accepted": QualityTier.ACCEPTED, "repaired": QualityTier.REPAIRED}
_FLAGS = {"true": True, "false": False}


class CreditedLabel(ReferenceLabel):
    labelled_by: str | None = None
    model_labelled: bool | None = None  # None: not known


def read_credited(path: Path) -> list[CreditedLabel]:
    labels = read_labels(path)
    rows = read_rows(path, _is_header, "an `id` and `is_anomaly`")
    return [_credited(label, label_cells(row.cells)) for label, row in zip(labels, rows, strict=True)]


def _credited(label: ReferenceLabel, cells: dict[str, Any]) -> CreditedLabel:
    tier = label.quality_tier
    if tier is None and not is_unknown(spelling := cells.get("quality_tier")):
        tier = TIER_NAMES.get(
            cell_text(spelling).lower(), QualityTier.UNRESOLVED
        )  # an unknown tier vouches for nothing
    credit = {
        "quality_tier": tier,
        "labelled_by": cell_text(cells.get("labelled_by")) or None,
        "model_labelled": _FLAGS.get(cell_text(cells.get("model_labelled")).lower()),
    }
    return CreditedLabel.model_construct(**{**dict(label), **credit})
