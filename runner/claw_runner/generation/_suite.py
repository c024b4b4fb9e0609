"""`suite`: many personas' worlds and their tasks, in two splits that share no persona."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from pydantic_core import to_json

from claw_analytics._atomic import replace_file
from claw_analytics.pipeline._workers import Pool
from claw_analytics.report._progress import counted_progress
from claw_runner.generation._building import begin
from claw_runner.generation._draft import Json
from claw_runner.generation._growing import check_sizes, further_rounds, plan_for
from claw_runner.generation._persona import made_up_persona
from claw_runner.generation._posing import Posed, Poser, lists_of, needs_phone, write_lists, write_tasks
from claw_runner.generation._procedural import Procedural
from claw_runner.generation._statistics import words_by_service, world_facts
from claw_services.core._documents import read_document
from claw_taxonomy import InputError

_SPLITS = ("eval", "train")
_SHARES = {"eval": {"skill": 2, "tool": 1, "phone": 1}, "train": {"skill": 2, "tool": 1}}
_SHARE_OF_ROUNDS = {"eval": 0.6, "train": 0.8}  # few enough that a world has storylines of each group to spare
_MOST_TASKS, _MOST_PROCESSES = 100_000, 8


class _Job(NamedTuple):
    out: Path
    split: str
    number: int  # even in one split and odd in the other, so that no persona is in both
    wanted: Mapping[str, int]
    sizes: Mapping[str, int]

    @property
    def receipt(self) -> Path:
        return self.out / ".done" / f"{self.number}.json"


def apportioned(total: int, shares: Mapping[str, int]) -> Counter[str]:
    counts = Counter({group: total * share // sum(shares.values()) for group, share in shares.items()})
    by_remainder = sorted(shares, key=lambda group: -(total * shares[group] % sum(shares.values())))
    counts.update(by_remainder[: total - counts.total()])
    return +counts


def suite(
    out: Path, *, n_eval: int, n_train: int, processes: int | None, progress: bool, **sizes: int
) -> dict[str, Any]:
    """`sizes` are the seed, rounds, noise_ratio and days of each world."""
    if min(n_eval, n_train) < 0 or not 1 <= n_eval + n_train <= _MOST_TASKS:
        raise InputError(f"ask for 1 to {_MOST_TASKS:,} tasks in all")
    if processes is not None and not 1 <= processes <= 256:
        raise InputError("give 1 to 256 processes")
    check_sizes(sizes["rounds"], sizes["noise_ratio"], sizes["days"])
    out = out.expanduser()
    begin(out, "settings.json", {"version": 1, "eval": n_eval, "train": n_train, **sizes})
    (out / ".done").mkdir(exist_ok=True)
    missing = {"eval": apportioned(n_eval, _SHARES["eval"]), "train": apportioned(n_train, _SHARES["train"])}
    receipts: dict[str, list[Json]] = {split: [] for split in _SPLITS}
    n_processes = processes or min(_MOST_PROCESSES, os.cpu_count() or 1)
    with (
        counted_progress(progress, "Tasks", n_eval + n_train) as advance,
        closing(Pool(n_processes)) as pool,
    ):
        while jobs := [
            job for split in _SPLITS for job in _jobs(out, split, len(receipts[split]), missing[split], sizes)
        ]:
            n_missing = sum(each.total() for each in missing.values())
            for job, receipt in zip(jobs, pool.map(_made, jobs), strict=True):
                receipts[job.split].append(receipt)
                missing[job.split] -= Counter(task["group"] for task in receipt["tasks"])
                for _ in receipt["tasks"]:
                    advance()
            if n_missing == sum(each.total() for each in missing.values()):
                raise InputError(
                    "worlds of so few rounds do not give every kind of task; try more --rounds, in a new folder"
                )
    facts = {split: _finished(out / split, its) for split, its in receipts.items() if its}
    replace_file(out / "suite.json", to_json(facts, indent=2))
    return facts


def _jobs(out: Path, split: str, n_made: int, missing: Counter[str], sizes: Mapping[str, int]) -> Iterator[_Job]:
    """Enough worlds for what is missing, if none falls short."""
    per_world = max(1, int(_SHARE_OF_ROUNDS[split] * sizes["rounds"]))
    n_worlds = -(-missing.total() // per_world)
    groups = sorted(missing.elements())
    for place in range(n_worlds):
        yield _Job(out, split, 2 * (n_made + place) + _SPLITS.index(split), Counter(groups[place::n_worlds]), sizes)


def _made(job: _Job) -> Json:
    folder = job.out / job.split
    if job.receipt.is_file() and all((folder / name).is_file() for name in read_document(job.receipt)["files"]):
        return read_document(job.receipt)
    simulator, seed = Procedural(), job.sizes["seed"]
    plan = plan_for(made_up_persona(seed, job.number), simulator, **job.sizes)
    poser = Poser(plan, list(further_rounds(plan, simulator, ())), simulator, None, seed)
    words, wanted = words_by_service(poser.world), Counter(job.wanted)
    posed: list[Posed] = []
    tasks = []
    for number, story in poser.stories:
        group = "phone" if needs_phone(story) else max(("skill", "tool"), key=lambda each: wanted[each])
        if wanted[group]:
            posed.extend(poser.attempts(number, story, "skill" if group == "skill" else "tool"))
            if posed[-1].ruling.verdict == "kept" and (document := posed[-1].document):
                wanted[group] -= 1
                tasks.append(_task_facts(document, group, words))
    files = [poser.write_world(folder), *write_tasks(folder, posed)]
    receipt = {"files": files, "tasks": tasks, "world": world_facts(poser.world), "lists": lists_of(posed)}
    replace_file(job.receipt, to_json(receipt))
    return receipt


def _task_facts(document: Json, group: str, words: Mapping[str, int]) -> Json:
    services = [*document["services"], *document.get("phone", ())]
    used = {move["call"].partition("_")[0] for move in document["solution"] if "call" in move}
    return {
        "group": group,
        "tags": document["tags"],
        "is_proactive": "heartbeat" in document,
        "n_services": len(services),
        "n_services_used": len(used),
        "n_words": sum(words.get(name, 0) for name in services),
    }


def _finished(folder: Path, receipts: list[Json]) -> Json:
    lists = {name: [row for each in receipts for row in each["lists"][name]] for name in ("rejected", "review")}
    write_lists(folder, lists)
    tasks, worlds = [task for each in receipts for task in each["tasks"]], [each["world"] for each in receipts]
    tags = Counter(tag for task in tasks for tag in task["tags"])
    return {
        "n_tasks": len(tasks),
        "groups": dict(sorted(Counter(task["group"] for task in tasks).items())),
        "n_worlds": len(worlds),
        "n_families": len({task["tags"][0] for task in tasks}),
        "n_proactive": sum(task["is_proactive"] for task in tasks),
        "n_needing_history": tags["needs-history"],
        "n_needing_phone": tags["needs-phone"],
        "mean_services": round(fmean(task["n_services"] for task in tasks), 1),
        "most_services": max(task["n_services"] for task in tasks),
        "mean_services_used": round(fmean(task["n_services_used"] for task in tasks), 1),
        "mean_words_in_reach": round(fmean(task["n_words"] for task in tasks)),
        "mean_words_in_world": round(fmean(each["n_words"] for each in worlds)),
        "least_days_of_logs": min(each["n_days_of_logs"] for each in worlds),
        "n_rejected": len(lists["rejected"]),
        "n_doubtful": len(lists["review"]),
    }
