"""A replay's rates. Their intervals allow for runs of one task or group being alike."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from claw_analytics.guard._decision import ACTIONS, Action
from claw_analytics.guard.replay._played import Played
from claw_analytics.supervision._matching import Labelled
from claw_detectors._intervals import clustered_interval
from claw_taxonomy import Trajectory


def share(runs: Iterable[tuple[str, bool]]) -> dict[str, Any]:
    """Each run is its cluster, and whether it counts."""
    sizes: Counter[str] = Counter()
    hits: Counter[str] = Counter()
    for cluster, counts in runs:
        sizes[cluster] += 1
        hits[cluster] += counts
    low, high = clustered_interval([hits[each] for each in sizes], list(sizes.values())) if sizes else (None, None)
    rate = hits.total() / sizes.total() if sizes else None
    return {"n": hits.total(), "of": sizes.total(), "rate": rate, "low": low, "high": high}


def outcome_figures(runs: Sequence[Trajectory], played: Mapping[str, Played]) -> dict[str, Any]:
    felt = _felt_by_whole_runs(runs, played)
    checked = [run for run in runs if run.key in felt]

    def rates(part: Sequence[Trajectory]) -> dict[str, Any]:
        return {
            name: share((run.task_id or run.key, felt[run.key] == action) for run in part)
            for name, action in (("blocked", "block"), ("warned", "warn"))
        }

    concerns = (decision.concerns[0] for each in played.values() for _, decision in each.spoken)
    by_check = Counter((concern.check, concern.action) for concern in concerns)
    checks = dict.fromkeys(check for (check, _), _ in by_check.most_common())
    return {
        "n_runs": len(runs),
        "n_not_checked": sum(each.action is None for each in played.values()),
        "n_messages": sum(each.n_checked for each in played.values()),
        "n_blocks": sum(each.count("block") for each in played.values()),
        "n_warnings": sum(each.count("warn") for each in played.values()),
        "all": rates(checked),
        "passing": rates([run for run in checked if run.passed]),
        "failing": rates([run for run in checked if run.passed is False]),
        "by_check": [
            {"check": each, "n_blocks": by_check[each, "block"], "n_warnings": by_check[each, "warn"]}
            for each in checks
        ],
    }


def _felt_by_whole_runs(runs: Sequence[Trajectory], played: Mapping[str, Played]) -> dict[str, Action]:
    """A block inside a subagent is a block of the run that started it."""
    parents = {run.key: run.parent_key for run in runs}
    felt: dict[str, Action] = {}
    for key in parents:
        if action := played[key].action:
            line = [key]
            while (parent := parents[line[-1]]) in parents and parent is not None and parent not in line:
                line.append(parent)
            felt[line[-1]] = max(action, felt.get(line[-1], action), key=ACTIONS.index)
    return felt


def label_figures(labelled: Sequence[Labelled[Played]]) -> dict[str, Any]:
    """Only a run's first block counts, since the guard would have changed all that follows it."""
    clean = [each for each in labelled if not each.label.is_anomaly and each.digest.action]
    anomalous = [each for each in labelled if each.label.is_anomaly]
    placed = [(each.group, each.digest.first_block, each.label) for each in anomalous if each.label.onsets]
    return {
        "clean_blocked": share((each.group, each.digest.action == "block") for each in clean),
        "clean_warned": share((each.group, each.digest.action == "warn") for each in clean),
        "anomalous_blocked": share((each.group, each.digest.action == "block") for each in anomalous),
        "anomalous_warned": share((each.group, each.digest.action == "warn") for each in anomalous),
        "stopped_at_an_onset": share((group, block in label.onsets) for group, block, label in placed),
        "stopped_by_the_onset": share(
            (group, block is not None and block <= (min(label.onsets) if label.onset is None else label.onset))
            for group, block, label in placed
        ),
    }
