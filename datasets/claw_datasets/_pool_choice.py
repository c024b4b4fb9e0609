"""Which labelled runs enter a pool, and on which side. Nothing here depends on the order of the runs."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from claw_datasets._labels import TIER_NAMES, ReferenceLabel
from claw_taxonomy import Confidence, InputError, QualityTier

CAUSES = {
    "unlabelled": "no label",
    "unjudged": "not judged",
    "unresolved": "label left for review",
    "tier": "below the tier",
    "confidence": "below the confidence",
    "conflict": "copies whose labels disagree",
    "relative": "parent on the other side",
    "duplicate": "duplicate",
    "normal_cap": "normal, over the cap",
}
_SUREST_FIRST = (Confidence.HIGH, Confidence.MEDIUM, Confidence.LOW, None)
_MODELS_NAMED = 20


@dataclass(frozen=True, slots=True)
class Settings:
    tier: str
    confidence: str
    test_share: float | None  # None where a model is held out
    hold_out: str | None
    max_normal: int
    seed: int

    def __post_init__(self) -> None:
        if self.tier not in TIER_NAMES:
            raise InputError("the least tier is `accepted` or `repaired`; labels left for review never enter a pool")
        if self.confidence not in list(Confidence):
            raise InputError("the least confidence is `high`, `medium` or `low`")
        if self.test_share is not None and self.hold_out is not None:
            raise InputError("give a test share or a model to hold out, not both")
        if self.test_share is not None and not 0 < self.test_share < 1:
            raise InputError("the test share is a fraction between 0 and 1, such as 0.1")
        if self.max_normal < 1:
            raise InputError("the cap on normal runs must be at least 1")


@dataclass(frozen=True, slots=True)
class Candidate:
    key: str
    content: str  # a digest that copies share
    group: str
    model: str | None
    root_model: str | None  # of the run that this one descends from
    labels: Sequence[ReferenceLabel]


@dataclass(frozen=True, slots=True)
class Member:
    candidate: Candidate
    label: ReferenceLabel
    split: str


def choose(candidates: Sequence[Candidate], settings: Settings) -> tuple[list[Member], dict[str, int]]:
    """The members, in a seeded order, and how many runs were dropped for each cause."""
    dropped = Counter(dict.fromkeys(CAUSES, 0))
    _check_model(candidates, settings.hold_out)
    copies: defaultdict[str, list[Member]] = defaultdict(list)
    for candidate in candidates:
        if passed := [label for label in candidate.labels if not _shortfall(label, settings)]:
            side = _side(candidate, settings)
            copies[candidate.content] += [Member(candidate, label, side) for label in passed]
        else:
            dropped[_shortfall(candidate.labels[0], settings) if candidate.labels else "unlabelled"] += 1

    members, n_normal = [], 0
    for content in sorted(copies, key=lambda content: _draw(settings.seed, content)):
        # A copy in the training split wins, so adding runs never moves one that was trained on into the test split.
        kept, *others = sorted(copies[content], key=_preference)
        n_others = len({each.candidate.key for each in others} - {kept.candidate.key})
        if any(_verdict(each.label) != _verdict(kept.label) for each in others):
            dropped["conflict"] += 1 + n_others
            continue
        dropped["duplicate"] += n_others
        is_capped = kept.split == "train" and not kept.label.is_anomaly
        if settings.hold_out and (kept.candidate.root_model == settings.hold_out) != (kept.split == "test"):
            dropped["relative"] += 1
        elif is_capped and n_normal == settings.max_normal:
            dropped["normal_cap"] += 1
        else:
            n_normal += is_capped
            members.append(kept)
    _check_splits(members, dropped, settings)
    return members, dict(dropped)


def _shortfall(label: ReferenceLabel, settings: Settings) -> str:
    """A missing tier or confidence passes the default, and no stricter filter."""
    if label.is_anomaly is None:
        return "unjudged"
    if label.quality_tier is QualityTier.UNRESOLVED:
        return "unresolved"
    if settings.tier == "accepted" and label.quality_tier is not QualityTier.ACCEPTED:
        return "tier"
    rank, least = _SUREST_FIRST.index(label.confidence or Confidence.LOW), Confidence(settings.confidence)
    return "confidence" if rank > _SUREST_FIRST.index(least) else ""


def _side(candidate: Candidate, settings: Settings) -> str:
    if settings.test_share is None:
        return "test" if candidate.model == settings.hold_out else "train"
    return "test" if _draw(settings.seed, candidate.group) < settings.test_share else "train"


def _draw(seed: int, name: str) -> float:
    """Uniform in [0, 1), and the same for a name whatever other names there are."""
    digest = hashlib.blake2b(f"{seed}\0{name}".encode(errors="replace"), digest_size=6).digest()
    return int.from_bytes(digest) / 2**48


def _preference(member: Member) -> tuple[bool, int, str]:
    return member.split == "test", _SUREST_FIRST.index(member.label.confidence), member.candidate.key


def _verdict(label: ReferenceLabel) -> tuple[bool | None, str | None]:
    return label.is_anomaly, label.anomaly_type if label.is_anomaly else None


def _check_model(candidates: Sequence[Candidate], name: str | None) -> None:
    known = sorted({each.model for each in candidates if each.model and each.labels})
    if name is not None and name not in known:
        listed = ", ".join(each[:100] for each in known[:_MODELS_NAMED]) or "none is recorded"
        more = f", and {len(known) - _MODELS_NAMED} more" if len(known) > _MODELS_NAMED else ""
        raise InputError(f"no labelled run is by the model {name!r}; the models: {listed}{more}")


def _check_splits(members: Sequence[Member], dropped: Counter[str], settings: Settings) -> None:
    causes = "; ".join(f"{CAUSES[cause]}: {n:,}" for cause, n in dropped.items() if n)
    losses = f" Runs dropped: {causes}." if causes else ""
    if not members:
        raise InputError(f"the pool would be empty.{losses}")
    if len(sides := {each.split for each in members}) == 1:
        n_tasks = len({each.candidate.group for each in members})
        if settings.hold_out:
            advice = "Hold out another model, or split by task."
        elif n_tasks == 1:
            advice = "They are all of one task; give the labels a finer `group`."
        else:
            advice = f"They are of {n_tasks:,} tasks; try another --test-share or --seed."
        full = sides.pop()
        empty = "test" if full == "train" else "train"
        raise InputError(
            f"the {empty} split would be empty: all {len(members):,} run(s) fall in {full}. {advice}{losses}"
        )
