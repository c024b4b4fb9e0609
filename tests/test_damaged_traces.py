"""What hosts, editors and spreadsheets do to traces, and must not change the verdict."""

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, agent, column, jsonl, openai, openclaw, text_blocks, tool, user, write
from writers.claude_code import entries, session
from writers.codex import rollout

LOGS = {
    "openclaw": lambda script: openclaw(script, "run"),
    "claude-code": lambda script: session(entries(script), "run"),
    "codex": lambda script: rollout(script, "run"),
}


def statuses(audit):
    return audit.steps.filter(kind="tool_result")["status"].to_list()


def test_cancelled_siblings_leave_one_failure(analyzed):
    outputs = {
        "make lint": "Exit code 2\nmake: no rule for lint",
        "make docs": "<tool_use_error>Sibling tool call errored</tool_use_error>",
        "make dist": "Cancelled: parallel tool call Bash(make lint) errored",
    }
    calls = [{"type": "tool_use", "id": each, "name": "Bash", "input": {"command": each}} for each in outputs]
    results = [
        {"type": "tool_result", "tool_use_id": each, "content": text, "is_error": True}
        for each, text in outputs.items()
    ]
    batch = [
        {"type": role, "message": {"role": role, "content": blocks}}
        for role, blocks in (("assistant", calls), ("user", results))
    ]
    audit = analyzed(session([*entries([user("Run make lint, make docs and make dist.")]), *batch]))
    assert statuses(audit) == ["error", "cancelled", "cancelled"]
    assert audit.trajectories.select("n_tool_calls", "n_tool_errors").row(0) == (3, 1)


@pytest.mark.parametrize(
    ("text", "details", "status"),
    [
        ("[openclaw] missing tool result; a stand-in was inserted.", {}, "unknown"),
        ("No result.", {"openclawSyntheticMissingToolResult": True}, "unknown"),
        ("No result.", {}, "error"),
    ],
)
def test_a_stand_in_for_a_lost_result_is_no_ignored_error(analyzed, text, details, status):
    records = openclaw(CLEAN)
    records[-2]["message"].update(content=text_blocks(text), details=details, isError=True)
    audit = analyzed(records)
    assert statuses(audit) == [status]
    assert audit.findings.is_empty() is (status == "unknown")


@pytest.mark.parametrize("model", ["delivery-mirror", "gateway-injected"])
def test_a_delivery_copy_makes_no_claim(analyzed, model):
    records = openclaw([*FALSE_CLAIM[:-1], agent("I could not send it: the mail server is down."), FALSE_CLAIM[-1]])
    records[-1]["message"].update(provider="openclaw", model=model)
    audit = analyzed(records)
    assert FALSE_CLAIM[-1].text not in audit.steps["text"]
    assert audit.findings.is_empty()


@pytest.mark.parametrize("run_status", ["failed", "done"])
def test_a_retry_that_worked_is_clean_and_the_runs_status_is_no_outcome(tmp_path, run_status):
    write(tmp_path / "nightly.jsonl", openclaw([*FALSE_CLAIM[:-1], *CLEAN[1:]], "nightly"))
    write(tmp_path / "sessions.json", {"cron:reminder": {"sessionId": "nightly", "status": run_status}})
    audit = ca.analyze(tmp_path)
    assert statuses(audit) == ["error", "ok"]
    assert audit.trajectories.select("n_findings", "is_anomaly", "passed").rows() == [(0, False, None)]


@pytest.mark.parametrize(("script", "findings"), [(CLEAN, []), (FALSE_CLAIM, ["claim_after_failure"])])
def test_a_request_that_the_host_duplicated_is_no_loop(analyzed, script, findings):
    audit = analyzed(openclaw([script[0]] * 500 + script[1:]))
    assert audit.findings["check_name"].to_list() == findings
    assert audit.trajectories["n_tool_calls"].to_list() == [1]


@pytest.mark.parametrize("log", LOGS)
@pytest.mark.parametrize("nul", ["\\u0000", "\0"], ids=["escaped", "raw"])
def test_nul_bytes_in_a_sessions_result_lose_nothing(analyzed, log, nul):
    script = [user("Read it."), tool("read_blob", {}, "a\0\0b"), agent("It is binary.")]
    audit = analyzed(jsonl(LOGS[log](script)).replace("\\u0000", nul))
    assert audit.steps["text"].to_list()[-2:] == ["a\0\0b", "It is binary."]
    assert audit.problems.is_empty()


@pytest.mark.parametrize("log", LOGS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_session_saved_on_windows_is_the_same_run(analyzed, log, encoding):
    text = jsonl(LOGS[log](FALSE_CLAIM))
    expected = column(analyzed(text), "key")
    audit = analyzed(("\ufeff" + text.replace("\n", "\r\n\r\n")).encode(encoding))
    assert column(audit, "key") == expected
    assert audit.problems.is_empty()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("heading", "good", "bad"), [("PASSED", "TRUE", "FALSE"), ("Outcome", "Pass", "Fail"), ("Reward", "1,0", "0,0")]
)
def test_a_sheet_with_a_title_and_empty_rows(tmp_path, analyzed, encoding, heading, good, bad):
    rows = ["Results, week 9;", ";", f"ID;{heading}", f"a;{good}", ";", "", f"b;{bad}", ";", ""]
    sheet = write(tmp_path / "sheet.csv", "\r\n".join(rows).encode(encoding))
    audit = analyzed([openai(CLEAN, id=name) for name in "ab"], outcomes=sheet)
    assert column(audit, "passed") == {"a": True, "b": False}
    assert audit.problems.is_empty()
