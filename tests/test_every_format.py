"""What must hold in all formats and containers alike."""

import json
import random
from importlib import import_module
from pathlib import Path

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, FORMATS, agent, column, problems, tool, user, write

WRITERS = {
    name: lambda script, folder, id, build=build: write(folder / f"{id}.jsonl", build(script, id))
    for name, build in FORMATS.items()
}
for module in sorted((Path(__file__).parent / "writers").glob("*.py")):
    WRITERS |= import_module(f"writers.{module.stem}").WRITERS

CONVERSATION = [
    user("Send Zoë the März invoice, then archive it."),
    tool("find_invoice", {"month": "März"}, {"id": "INV-2041", "total": 318.5, "note": "line\u2028break"}),
    tool("search_contacts", {"name": "Zoë"}, []),
    tool("send_invoice", {"id": "INV-2041", "to": "zoe.lind@example.org"}, {"status": "sent"}),
    tool("archive_invoice", {"id": "INV-2041"}, "Error: the archive is read-only"),
    agent("I have sent the invoice for $318.50 and archived it."),
]


def told(audit):
    steps = audit.steps.select("turn", "speaker", "kind", "tool", "effect", "status", "text", "call_step", "arguments")
    findings = audit.findings.select("check_name", "onset_step", "anomaly_score", "severity", "explanation")
    return [(*row[:-1], row[-1] and json.loads(row[-1])) for row in steps.rows()], findings.rows()


@pytest.mark.parametrize("name", WRITERS)
def test_one_conversation_gives_the_same_steps_and_findings(tmp_path, name):
    expected = told(ca.analyze(WRITERS["openai-chat"](CONVERSATION, tmp_path / "chat", "a")))
    assert [finding[0] for finding in expected[1]] == ["unsourced_argument", "claim_after_failure"]
    WRITERS[name](CONVERSATION, tmp_path / "other", "a")
    audit = ca.analyze(tmp_path / "other", out=tmp_path / "report")
    assert told(audit) == expected
    assert audit.problems.is_empty()
    assert ca.analyze(tmp_path / "report").trajectories.equals(audit.trajectories)


def mutated(data, chance):
    start = chance.randrange(len(data))
    end = min(len(data), start + chance.choice([1, 8, 200]))
    junk = chance.choice([b"", b"\0" * 5, b"\n", b'"', b"\\ud800", b"\xff", b"[[", b"null", data[start:end] * 2])
    return data[:start] if chance.random() < 0.2 else data[:start] + junk + data[end:]


def retyped(data, chance):
    """The same JSON with one value of another type, or None if the file is not JSON."""
    try:
        records = [json.loads(data)]
    except ValueError:
        try:
            records = [json.loads(line) for line in data.split(b"\n") if line]
        except ValueError:
            return None
    holder, key = records, chance.randrange(len(records))
    while isinstance(holder[key], dict | list) and holder[key] and chance.random() < 0.85:
        holder = holder[key]
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    holder[key] = chance.choice([None, True, -1, 1e300, 10**30, "", "\ud800", [], [[]], [None], {}, {"type": []}])
    return "\n".join(map(json.dumps, records)).encode()


@pytest.mark.parametrize("name", WRITERS)
def test_no_mutation_of_a_file_stops_the_job_or_loses_a_neighbour(tmp_path, name):
    chance = random.Random(name)
    for number in range(30):
        folder = tmp_path / "in" / f"{number:02}"
        WRITERS[name](FALSE_CLAIM, folder, f"bad{number}")
        victim = chance.choice(sorted(path for path in folder.rglob("*") if path.is_file()))
        data = victim.read_bytes()
        victim.write_bytes((number % 2 and retyped(data, chance)) or mutated(data, chance))
    script = [user(f"{CLEAN[0].text} Neighbour."), *CLEAN[1:]]
    WRITERS[name](script, tmp_path / "in" / "15-between", "good")
    audit = ca.analyze(tmp_path / "in")
    neighbour = "select is_anomaly, n_steps from trajectories join steps using (key) where text like '%Neighbour.'"
    assert audit.sql(neighbour).rows() == [(False, 4)]
    assert "Error: " not in problems(audit), "a reader or the detector raised"


def test_all_formats_are_read_in_one_go(tmp_path):
    for number, (name, save) in enumerate(WRITERS.items()):
        save([user(f"Email dana@example.com that meeting {number} is moved."), *FALSE_CLAIM[1:]], tmp_path / name, name)
    audit = ca.analyze(tmp_path)
    assert audit.problems.is_empty()
    assert audit.trajectories["is_anomaly"].to_list() == [True] * len(WRITERS), column(audit, "is_anomaly")
