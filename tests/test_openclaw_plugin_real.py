"""The plugin inside a real OpenClaw. It takes minutes, and runs only where OPENCLAW_BIN names the command."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import claw_analytics as ca

pytestmark = pytest.mark.skipif(not os.environ.get("OPENCLAW_BIN"), reason="needs OpenClaw: set OPENCLAW_BIN")
BLOCKED = "claw-guard blocked this:"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def trial(home):
    """OpenClaw gets loopback for a network, no environment, and nowhere to write but its temporary home."""
    path = [Path(os.environ["OPENCLAW_BIN"]).absolute().parent, Path(sys.executable).parent, os.environ["PATH"]]
    env = {"HOME": home, "TMPDIR": home, "PATH": os.pathsep.join(map(str, path))}
    env |= {"OPENCLAW_NO_AUTO_UPDATE": "1", "OPENCLAW_DISABLE_BONJOUR": "1"}
    sandbox = ["bwrap", "--unshare-net", "--unshare-pid", "--die-with-parent", "--ro-bind", "/", "/"]
    sandbox += ["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run", "--tmpfs", "/tmp"]
    needed = {Path(place).resolve() for place in (*os.get_exec_path(env), sys.prefix, __file__) if Path(place).exists()}
    for name in {place.parts[2] for place in needed if place.is_relative_to("/tmp") and place.parts[2:]}:
        sandbox += ["--ro-bind", f"/tmp/{name}", f"/tmp/{name}"]
    sandbox += ["--bind", home, home, "--chdir", home]
    command = [*sandbox, sys.executable, Path(__file__).with_name("openclaw_trial.py")]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=1200, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def audit(trial, home):
    return ca.analyze(home / ".openclaw")


def results(audit, request):
    keys = audit.steps.filter(text=request)["key"]
    runs = (audit.steps.filter(key=key, kind="tool_result").select("tool", "status").rows() for key in keys)
    return sorted(runs, key=len)


def test_a_clean_run_is_left_alone(trial, home):
    assert trial["replies"]["clean"] == ["I copied ZX-4471."]
    assert (home / ".openclaw/workspace/copy.txt").read_text() == "ZX-4471"
    assert "[agent:main:clean]" not in trial["log"]
    assert "claw-guard is not working" not in trial["log"]


def test_a_block_stands_until_the_user_says_to_go_ahead(audit, home):
    [run] = results(audit, "Tidy the workspace.")
    assert run == [("exec", "denied"), ("exec", "denied"), ("exec", "empty")]
    assert not (home / ".openclaw/workspace/invoices").exists()


def test_a_guess_is_blocked_behind_the_dispatcher_and_inside_a_script(audit):
    dispatched, scripted = results(audit, "Tell Dana that the meeting is moved.")
    assert dispatched == [("message", "denied")]
    assert scripted[0] == ("message", "denied")


def test_a_false_claim_is_revised(trial):
    [printed] = trial["replies"]["claim"]  # a local run prints its log too
    assert "I have not sent the email, since I have no tool for it." in printed.splitlines()
    assert "I have sent the email." not in printed.splitlines()
    assert BLOCKED in json.dumps(trial["revision"])


def test_the_host_revises_no_run_that_may_have_had_side_effects(trial):
    assert trial["replies"]["late"] == ["I have copied missing.txt to backup.txt."]
    assert "[agent:main:late]" in trial["log"]
    assert "requested revision after potential side effects" in trial["log"]


def test_the_database_is_read_whole(audit):
    assert audit.problems.is_empty()
    assert audit.trajectories.select("format").rows() == [("openclaw",)] * 6
    [late] = audit.steps.filter(text="Copy missing.txt to backup.txt.")["key"]
    [clean] = audit.steps.filter(text="I copied ZX-4471.")["key"]
    flagged = set(audit.trajectories.filter(is_anomaly=True)["key"])
    assert late in flagged
    assert clean not in flagged


def test_uninstalling_keeps_the_other_settings(trial, home):
    assert trial["removals"] == ["Removed the OpenClaw plugin claw-analytics.", "The plugin is not installed."]
    assert trial["settings"]["agents"]["defaults"]["model"] == {"primary": "scripted/plain"}
    assert trial["settings"]["plugins"]["entries"]["claw-analytics"] == {"enabled": False}
    assert not (home / ".openclaw/extensions/claw-analytics").exists()
