"""Whatever a trace holds, the detector gives a verdict, and its quotes are exact."""

import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import claw_analytics as ca
from traces import agent, openai, tool, user, write

WORDS = """I have sent all the tests pass no output: $1,299.50 1e99 0 -3 99999999999999999999 a@b.example ( [ \\ " '
``` | 2026-13-45 10:30 İ ß ² ٣ 成功 Error: failed unknown Ann Lee my next if is in the x folder
rm cd > && pytest""".split()
text = st.lists(st.sampled_from([*WORDS, "\n"]), max_size=12).map(" ".join)
keys = st.sampled_from(["id", "to", "amount", "path", "content", "command", "old", "new", "date", "", "_", "limit"])
values = st.recursive(
    text | st.integers() | st.floats() | st.none() | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)
names = st.sampled_from(["bash", "edit", "send_mail", "get_list", "cd", "delete_file", "login", "_", "发送"])
calls = st.builds(tool, names, st.dictionaries(keys, values, max_size=3) | values, values)
scripts = st.lists(st.builds(user, text) | st.builds(agent, text) | calls, max_size=8)


@given(st.lists(scripts, min_size=10, max_size=10))
def test_any_run_is_judged(batch):
    runs = [openai([user("Go."), *script, agent("Done.")], id=str(n)) for n, script in enumerate(batch)]
    with tempfile.TemporaryDirectory() as folder:
        audit = ca.analyze(write(Path(folder) / "runs.jsonl", runs))
    assert audit.trajectories["is_anomaly"].null_count() == 0, audit.problems["message"].to_list()
    for finding in audit.findings.iter_rows(named=True):
        steps = audit.trajectory(finding["key"]).steps
        assert finding["evidence"]
        assert all(each["quote"] in steps[each["step"]].content for each in finding["evidence"])
