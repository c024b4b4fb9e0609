"""Harbor's trial folders, which give a transcript its task and its reward."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from claw_analytics.readers._fields import as_dict, as_list, as_name, encodable
from claw_analytics.readers._records import read_records, read_text
from claw_analytics.readers._source import ARCHIVE_ENDINGS, Problem, Source
from claw_analytics.readers._usage import read_usage
from claw_datasets._cells import parse_number
from claw_taxonomy import Trajectory

_TRIAL_NAME = re.compile(r".+__[A-Za-z0-9]{7}")
_NAMED_AFTER_THEIR_FILE = ("swe-agent", "mini-swe-agent")  # under Harbor, that name is not the task's


@dataclass(frozen=True, slots=True, eq=False)
class Trial:
    name: str
    task_id: str
    reward: float | None
    model: str | None = None
    uncharged: dict[str, float] = field(default_factory=dict)  # the trial's tokens and cost, by field of `Step`

    def describe(self, run: Trajectory) -> None:
        run.task_id = run.task_id if run.task_id and run.format not in _NAMED_AFTER_THEIR_FILE else self.task_id
        run.trial = run.trial or self.name
        if run.parent_id is not None:  # a subagent did a part, and was not graded
            return
        run.model = run.model or self.model
        if self.reward is not None:
            run.reward, run.passed = self.reward, None
        while self.uncharged and run.steps:  # once, however many runs the trial holds
            name, amount = self.uncharged.popitem()
            if not any(getattr(step, name) for step in run.steps):
                setattr(run.steps[-1], name, amount)


class Harbor:
    """Finds the trial that a file lies in. Each folder is examined once."""

    def __init__(self, problems: list[Problem]) -> None:
        self._problems = problems
        self._trials: dict[str, Trial | None] = {}
        self._job_rewards: dict[Path, dict[str, Any]] = {}

    def trial_of(self, path: str | Path) -> Trial | None:
        return self._trial_at(os.path.dirname(os.path.abspath(path)))  # noqa: PTH100, PTH120 (a link stays in its trial)

    def _trial_at(self, folder: str) -> Trial | None:
        """Every file is asked about, so this works on strings, which cost a tenth as much as paths."""
        key = os.path.normcase(folder)
        if key not in self._trials:
            has_agent = os.path.isdir(os.path.join(folder, "agent"))  # noqa: PTH112, PTH118
            own, outer = self._examine(Path(folder)) if has_agent else None, os.path.dirname(folder)  # noqa: PTH120
            self._trials[key] = own or (self._trial_at(outer) if outer != folder else None)
        return self._trials[key]

    def _examine(self, folder: Path) -> Trial | None:
        is_step = folder.parent.name == "steps"
        root = folder.parent.parent if is_step else folder
        result = self._document(root / "result.json")
        job = self._job_rewards.get(root.parent)
        if job is None:
            job = self._job_rewards[root.parent] = _rewards_by_trial(self._document(root.parent / "result.json"))
        # Folders called agent and verifier prove nothing: they may be a project's source code.
        graded = any(stored(folder / "verifier" / name) for name in ("reward.txt", "reward.json"))
        has_atif = stored(folder / "agent" / "trajectory.json")
        is_named_so = _TRIAL_NAME.fullmatch(root.name) or ("__" in root.name and has_atif)
        if not ("trial_name" in result or root.name in job or graded or is_named_so):
            return None
        name = as_name(result.get("trial_name")) or encodable(root.name)
        try:
            if "verifier_result" in result and not is_step:
                reward = _main_reward(as_dict(result["verifier_result"]).get("rewards"))
            else:
                reward = self._verifier_reward(folder / "verifier")
            if reward is not None and result.get("reward_valid") is False and not is_step:
                raise ValueError("Harbor marks the reward as not valid, since the trial ended in an exception")
            if reward is None and not result and not is_step:
                reward = _main_reward(job.get(root.name))
        except (ValueError, OSError) as error:
            Source(folder, self._problems).report(None, f"outcome left unknown: {error}")
            reward = None
        task_id = as_name(result.get("task_name")) or name.rsplit("__", 1)[0]
        model = as_name(as_dict(as_dict(result.get("agent_info")).get("model_info")).get("name"))
        return Trial(name, task_id, reward, model, {} if is_step else _usage(as_dict(result.get("agent_result"))))

    def _verifier_reward(self, verifier: Path) -> float | None:
        if path := stored(verifier / "reward.txt"):
            return parse_number(read_text(Source(path, self._problems)))
        return _main_reward(self._document(verifier / "reward.json"))

    def _document(self, path: Path) -> dict[str, Any]:
        found = stored(path)
        records = read_records(Source(found, self._problems)) if found else ()
        return next((as_dict(value) for _, value in records), {})


def stored(path: Path) -> Path | None:
    """The file, or what `gzip -r` or `zstd -r` made of it."""
    return next(filter(os.path.isfile, (path.with_name(path.name + end) for end in ARCHIVE_ENDINGS)), None)


def _usage(spent: dict[str, Any]) -> dict[str, float]:
    names = {"prompt_tokens": "n_input_tokens", "cached_tokens": "n_cache_tokens", "output_tokens": "n_output_tokens"}
    return read_usage({ours: spent.get(theirs) for ours, theirs in names.items()}, spent.get("cost_usd"))


def _main_reward(rewards: Any) -> float | None:
    named = as_dict(rewards)
    if "reward" not in named and len(named) > 1:
        raise ValueError(f"several rewards ({', '.join(named)}) and none is called `reward`")
    return parse_number(named.get("reward", next(iter(named.values()), None)))


def _rewards_by_trial(job: dict[str, Any]) -> dict[str, Any]:
    trials: dict[str, dict[str, str]] = {}
    for evaluation in map(as_dict, as_dict(as_dict(job.get("stats")).get("evals")).values()):
        for reward_name, by_value in as_dict(evaluation.get("reward_stats")).items():
            for value, names in as_dict(by_value).items():
                for name in as_list(names):
                    trials.setdefault(str(name), {})[reward_name] = value
    return trials
