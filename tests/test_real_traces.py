"""Other people's real files. Only counts are compared; the folder is found through CORPUS."""

import csv

import pytest

import claw_analytics as ca


def test_harbor_trials_are_33_runs_with_their_rewards(shared):
    trials = shared / "corpus/openclaw-trials"
    audit = ca.analyze(trials)
    rewards = {path.parents[1].name: float(path.read_text()) for path in trials.glob("*/verifier/reward.txt")}
    assert audit.trajectories.height == 33
    assert dict(audit.trajectories.drop_nulls("reward").select("trial", "reward").iter_rows()) == rewards
    assert rewards
    assert audit.problems.is_empty()


@pytest.mark.parametrize("folder", ["openai-chat", "anthropic-messages", "openclaw", "pi", "claw-eval"])
def test_tool_calls_match_the_published_counts(shared, folder):
    samples = shared / "samples"
    with (samples / "SOURCES.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["file"].startswith(f"{folder}/")]
    expected = {str(samples / row["file"]): int(row["tool_calls"]) for row in rows if row["tool_calls"].isdigit()}
    audit = ca.analyze(samples / folder)
    assert dict(audit.sql("select source_path, sum(n_tool_calls) from trajectories group by 1").iter_rows()) == expected
    assert set(audit.trajectories["format"]) == {"openclaw" if folder == "pi" else folder}
    assert audit.problems.is_empty()
