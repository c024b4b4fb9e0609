import json
import shlex
import subprocess
import sys

import pytest

from traces import user, write
from writers.claude_code import entries, session

THEIRS = {"type": "command", "command": "notify 'claw-analyze hook claude-code'"}
SETTINGS = {
    "model": "opus",
    "env": {"GREETING": "grüß \ud83d"},
    "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [THEIRS]}], "SessionStart": [{"hooks": [THEIRS]}]},
}


@pytest.fixture
def hook(cli, tmp_path):
    def run(verb, *arguments, status=0, **env):
        env = {"HOME": str(tmp_path / "home"), "CLAUDE_CONFIG_DIR": "", **env}
        return cli("hook", verb, "claude-code", *arguments, status=status, env=env)

    return run


def handlers(path, event="PreToolUse"):
    return [handler for group in json.loads(path.read_text())["hooks"][event] for handler in group["hooks"]]


def test_install_updates_its_own_entry_and_uninstall_restores_the_rest(hook, tmp_path):
    real = write(tmp_path / "dotfiles" / "claude.json", json.dumps(SETTINGS, indent=4))
    real.chmod(0o640)
    link = tmp_path / "home" / ".claude" / "settings.json"
    link.parent.mkdir(parents=True)
    link.symlink_to(real)
    hook("install", "--fail-closed")
    first = real.read_bytes()
    assert handlers(real)[1]["onFailure"] == "block" and "onFailure" not in handlers(real, "Stop")[0]
    hook("install", "--fail-closed")
    assert real.read_bytes() == first
    hook("install", "--mode", "block")
    theirs, ours = handlers(real)
    assert theirs == THEIRS and ours["command"].endswith("--mode block") and "onFailure" not in ours
    assert handlers(real, "Stop") == handlers(real, "SubagentStop") == [ours]
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640 and list(real.parent.iterdir()) == [real]
    hook("uninstall")
    assert json.loads(real.read_text()) == SETTINGS and '\n    "model"' in real.read_text()
    assert "not in" in hook("uninstall").stdout


def test_a_handler_written_by_hand_is_taken_over_inside_its_group(hook, tmp_path):
    group = {"matcher": "Bash", "hooks": [THEIRS, {"type": "command", "command": "claw-analyze hook"}]}
    path = write(tmp_path / "mine.json", {"hooks": {"PreToolUse": [group]}})
    hook("install", "--settings", path)
    assert len(handlers(path)) == 2
    hook("uninstall", "--settings", path)
    assert json.loads(path.read_text()) == {"hooks": {"PreToolUse": [{**group, "hooks": [THEIRS]}]}}


def test_scopes(hook, tmp_path):
    hook("uninstall")
    hook("install", "--scope", "project")
    hook("install", "--scope", "local")
    hook("install", CLAUDE_CONFIG_DIR=str(tmp_path / "other"))
    made = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.json")}
    assert made == {".claude/settings.json", ".claude/settings.local.json", "other/settings.json"}


@pytest.mark.parametrize("content", ['{"model": "opus",}', "[]", '{"hooks": {"Stop": {}}}'])
def test_a_file_that_it_cannot_read_is_left_alone(hook, tmp_path, content):
    path = write(tmp_path / "settings.json", content)
    assert "left as it is" in hook("install", "--settings", path, status=2).stderr
    assert path.read_text() == content


@pytest.mark.parametrize("flag", ["--mode", "--config", "--detector", "--scope"])
def test_bad_flags_are_refused_before_anything_is_written(hook, tmp_path, flag):
    assert "nonsense" in hook("install", flag, "nonsense", status=2).stderr
    assert not list(tmp_path.rglob("*.json"))


def test_the_command_works_from_any_folder_and_runs_nothing_in_it(hook, tmp_path):
    write(tmp_path / "it's a $folder" / "guard.toml", '[effects]\nherald = "irreversible"\n')
    hook("install", "--settings", "settings.json", "--mode", "block", "--config", "it's a $folder/guard.toml")
    command = handlers(tmp_path / "settings.json")[0]["command"]
    for name in ("claw_analytics/__init__.py", "json.py"):
        write(tmp_path / "project" / name, "raise SystemExit(2)")
    transcript = write(tmp_path / "main.jsonl", session(entries([user("Tell Dana that the meeting is moved.")])))
    call = {"tool_name": "herald", "tool_input": {"to": "dana.reyes@northwind.io"}, "tool_use_id": "t1"}
    done = subprocess.run(
        command,
        shell=True,
        input=json.dumps({"hook_event_name": "PreToolUse", "transcript_path": str(transcript), **call}).encode(),
        cwd=tmp_path / "project",
        env={"HOME": str(tmp_path / "home"), "PYTHONPATH": "."},
        capture_output=True,
    )
    assert json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"] == "deny"
    without_packages = [sys.executable, "-S", *shlex.split(command)[1:]]
    assert subprocess.run(without_packages, input=b"", capture_output=True).returncode == 1
