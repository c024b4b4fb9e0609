"""Label files: which runs are anomalous, by someone's reading."""

import re
from collections.abc import Collection
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt, ValidationError

from claw_datasets import _openclawbench
from claw_datasets._cells import cell_text, is_unknown, parse_flag, parse_number
from claw_datasets._label_version import checked_version
from claw_datasets._references import ID_COLUMNS, Reference
from claw_datasets._rows import column_name, read_rows
from claw_taxonomy import AnomalyType, Confidence, InputError, QualityTier, Recoverability, Severity

TIER_NAMES = {"accepted": QualityTier.ACCEPTED, "repaired": QualityTier.REPAIRED}


def _choice(value: Any) -> str | None:
    name = column_name(cell_text(value).lower())
    return None if is_unknown(value) or name in ("normal", "clean") else name


def _indexes(value: Any) -> Any:
    return (
        value if isinstance(value, list) else re.findall(r"[^\s,;\[\]]+", "" if is_unknown(value) else cell_text(value))
    )


def _any_indexes(value: Any) -> list[int]:
    """Some files hold quotes here, which are no fault of theirs."""
    return [int(each) for each in map(str, _indexes(value)) if re.fullmatch("[0-9]{1,9}", each)]


def _known(choices: type[StrEnum]) -> BeforeValidator:
    """For a field that only describes a label, and so cannot make it wrong."""
    return BeforeValidator(lambda value: name if (name := _choice(value)) in list(choices) else None)


def _tier(value: Any) -> QualityTier | None:
    """A tier that is not known vouches for nothing."""
    known = {**TIER_NAMES, **{each.value: each for each in QualityTier}}
    return None if is_unknown(value) else known.get(column_name(cell_text(value).lower()), QualityTier.UNRESOLVED)


def _true_or_false(value: Any) -> bool | None:
    return {"true": True, "false": False}.get(cell_text(value).lower())


_Text = Annotated[str, BeforeValidator(cell_text)]


class ReferenceLabel(BaseModel):
    """One row. Onsets are 0-based places in the run's message list."""

    model_config = ConfigDict(frozen=True)

    run: Reference
    is_anomaly: Annotated[bool | None, BeforeValidator(parse_flag)]
    anomaly_score: Annotated[Annotated[float, Field(ge=0, le=1)] | None, BeforeValidator(parse_number)] = None
    anomaly_type: Annotated[AnomalyType | None, BeforeValidator(_choice)] = None
    onset: Annotated[NonNegativeInt | None, BeforeValidator(parse_number)] = None
    other_onsets: Annotated[tuple[NonNegativeInt, ...], BeforeValidator(_indexes)] = ()
    confidence: Annotated[Confidence | None, BeforeValidator(_choice)] = None
    evidence: Annotated[tuple[int, ...], BeforeValidator(_any_indexes)] = ()
    severity: Annotated[Severity | None, _known(Severity)] = None
    recoverability: Annotated[Recoverability | None, _known(Recoverability)] = None
    quality_tier: Annotated[QualityTier | None, BeforeValidator(_tier)] = None
    rationale: _Text = ""
    labelled_by: Annotated[str | None, BeforeValidator(lambda value: cell_text(value) or None)] = None
    model_labelled: Annotated[bool | None, BeforeValidator(_true_or_false)] = None
    group: _Text = ""
    split: _Text = ""

    @property
    def onsets(self) -> set[int]:
        return {*self.other_onsets, *([] if self.onset is None else [self.onset])} if self.is_anomaly else set()


def read_labels(path: Path, *, foreign: bool = False) -> list[ReferenceLabel]:
    """A row that cannot be read is an error: a score over fewer labels than the user thinks would mislead.

    `foreign` verdicts are another detector's, whose classes and confidences need not be ours.
    """
    labels = []
    for line, cells, fault in read_rows(path, _is_header, "an `id` and `is_anomaly`"):
        try:
            if fault:
                raise ValueError(fault)
            if not foreign:
                checked_version(cells.get("format_version"))
            is_exact = _openclawbench.is_label_header(cells)
            cells = _openclawbench.label_cells(cells)
            cells = {"onset": cells.get("onset_message"), **cells}
            if foreign:
                is_ours = _choice(cells.get("anomaly_type")) in list(AnomalyType)
                cells = {**cells, "confidence": None, "anomaly_type": cells["anomaly_type"] if is_ours else None}
            labels.append(
                ReferenceLabel.model_validate({**cells, "run": replace(Reference.from_cells(cells), is_exact=is_exact)})
            )
        except ValueError as error:
            cause = str(error)
            if isinstance(error, ValidationError):
                first = error.errors()[0]
                cause = f"{first['loc'][0]}: {first['msg'].removeprefix('Value error, ')}"
            raise InputError(f"{path}{f', line {line}' if line else ''}: {cause}") from None
    return labels


def _is_header(names: Collection[str]) -> bool:
    is_ours = "is_anomaly" in names and any(name in names for name in (*ID_COLUMNS, "task_id"))
    return is_ours or _openclawbench.is_label_header(names)
