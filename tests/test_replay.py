import gzip
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import claw_analytics as ca
from test_checks import PAIRS, messages
from test_guard import ASK, GUESS
from traces import CLEAN, FALSE_CLAIM, NEVER_ACTED, openai, user, write

SCRIPTS = [script for _, *twins in PAIRS.values() for script in twins]
MOVES = [*(move for script in SCRIPTS for move in script), *map(user, ["Yes, go ahead.", "No, don't.", "Why?"])]
# Whole scripts make the guard speak, and stray moves between them put it in states that nobody planned.
PIECES = st.one_of(st.sampled_from(SCRIPTS), st.lists(st.sampled_from(MOVES), max_size=3))
CONVERSATIONS = st.lists(PIECES, min_size=1, max_size=6).map(lambda pieces: messages(sum(pieces, [])))  # noqa: RUF017
MODES = st.sampled_from(["warn", "block"])


def stepwise(conversation, mode):
    guard, spoken = ca.Guard(mode), {}
    for index, message in enumerate(conversation):
        if message["role"] == "assistant":
            decision = guard.check(message)
            assert guard.check(message) == decision
            if decision.action != "allow":
                spoken[index] = (decision.action, decision.reason, decision.concerns[0].score)
        guard.observe(message)
    return spoken


def replayed(folder, conversations, mode):
    runs = [{"id": str(place), "messages": each} for place, each in enumerate(conversations)]
    spoken = [{} for _ in runs]
    for row in ca.replay(write(folder / "runs.jsonl", runs), mode=mode).decisions.iter_rows(named=True):
        spoken[int(row["trajectory_id"])][row["message_index"]] = (row["action"], row["reason"], row["score"])
    return spoken


@settings(max_examples=100)
@given(CONVERSATIONS, MODES)
def test_stepwise_decisions_equal_a_replay_of_every_prefix(tmp_path_factory, conversation, mode):
    conversation = [{"role": "user", "content": "Hello."}, *conversation]
    live, ends = stepwise(conversation, mode), range(1, len(conversation) + 1)
    prefixes = replayed(tmp_path_factory.mktemp("prefixes"), [conversation[:end] for end in ends], mode)
    assert prefixes == [{index: each for index, each in live.items() if index < end} for end in ends]


@given(CONVERSATIONS, CONVERSATIONS, CONVERSATIONS, MODES)
def test_a_later_message_never_changes_an_earlier_decision(tmp_path_factory, start, one, another, mode):
    start = messages([ASK, GUESS]) + start
    earlier = [
        {index: each for index, each in spoken.items() if index < len(start)}
        for spoken in replayed(tmp_path_factory.mktemp("endings"), [start, start + one, start + another], mode)
    ]
    assert earlier[0] and earlier[0] == earlier[1] == earlier[2]


def test_stepwise_decisions_equal_a_replay_of_real_runs(shared, tmp_path):
    lines = [
        line
        for path in sorted((shared / "corpus/runs").glob("*.gz"))
        for line in gzip.decompress(path.read_bytes()).splitlines()
    ]
    conversations = [json.loads(line)["messages"] for line in random.Random(0).sample(lines, 300)]
    live = [stepwise(each, "block") for each in conversations]
    assert sum(map(bool, live)) > 10
    assert replayed(tmp_path, conversations, "block") == live


def test_the_real_sessions_draw_no_block(shared):
    summary = ca.replay(shared / "samples").summary
    assert summary["n_messages"] > 1000 and summary["n_blocks"] == 0


@pytest.fixture
def runs(tmp_path):
    late = [ASK, GUESS, *FALSE_CLAIM]
    records = [
        openai([ASK, GUESS], id="guess", passed=True),
        openai(CLEAN, id="clean", passed=True),
        openai(FALSE_CLAIM, id="claim", passed=False),
        openai(late, id="late"),
        openai(NEVER_ACTED, id="idle", passed=True),
    ]
    return write(tmp_path / "runs.jsonl", records)


def test_the_command_says_how_many_passing_runs_it_would_block_and_which(cli, runs):
    printed = " ".join(cli("replay", runs).stdout.split())
    assert printed.startswith("It would have blocked 50.0% of passing runs: 1 of 2.")
    assert printed.index("guess `send_email` would use") < printed.index("claim The reply says")
    assert "1 run had nothing to check" in printed


def test_warn_mode_and_a_policy_are_replayed_as_they_would_run(cli, runs, tmp_path):
    warned = json.loads(cli("replay", runs, "--mode", "warn", "--json").stdout)
    assert (warned["n_blocks"], warned["passing"]["warned"]["rate"]) == (0, 0.5)
    config = write(tmp_path / "claw.toml", '[[policy]]\neffect = "reply"\naction = "allow"')
    decisions = json.loads(cli("replay", runs, "--config", config, "--json").stdout)["decisions"]
    assert [each["trajectory_id"] for each in decisions] == ["guess", "late"]


def test_labels_show_what_was_stopped_in_time(cli, runs, tmp_path):
    rows = "id,is_anomaly,onset\nguess,yes,1\nclaim,yes,1\nlate,yes,6\nclean,no,\n"
    labels = write(tmp_path / "labels.csv", rows)
    figures = ca.replay(runs, labels=labels).summary["labels"]
    counts = {name: (each["n"], each["of"]) for name, each in figures.items()}
    assert counts["anomalous_blocked"] == (3, 3) and counts["clean_blocked"] == (0, 1)
    assert (counts["stopped_at_an_onset"], counts["stopped_by_the_onset"]) == ((1, 3), (2, 3))
    assert "2 of 3" in cli("replay", runs, "--labels", labels).stdout


def test_an_outcomes_file_and_a_report_folder_are_read(runs, tmp_path):
    ca.analyze(runs, out=tmp_path / "report")
    outcomes = write(tmp_path / "outcomes.csv", "id,passed\nclaim,yes\n")
    blocked = ca.replay(tmp_path / "report", outcomes=outcomes).summary["passing"]["blocked"]
    assert (blocked["n"], blocked["of"]) == (2, 3)


def test_what_cannot_be_replayed_is_an_error(cli, runs, tmp_path):
    assert "does not exist" in cli("replay", tmp_path / "nothing", status=2).stderr
    assert "warn, block" in cli("replay", runs, "--mode", "deny", status=2).stderr
