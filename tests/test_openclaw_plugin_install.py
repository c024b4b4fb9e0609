"""`hook install openclaw`, against a stand-in for the `openclaw` command that records what it is asked."""

import json
import shutil
import subprocess
import sys

import pytest

from openclaw_host import Host

OPENCLAW = """
import json, os, shutil, sys
arguments = sys.argv[1:]
with open("asked.jsonl", "a") as file:
    print(json.dumps(arguments), file=file)
if arguments[:2] == ["plugins", "list"]:
    print(json.dumps({"plugins": [{"id": os.environ.get("LISTED", "claw-analytics")}]}))
elif complaint := os.environ.get("COMPLAINT"):
    sys.exit(complaint)
if arguments[:2] == ["plugins", "install"]:
    shutil.copytree(arguments[2], "installed", dirs_exist_ok=True)
"""
ENTRY = "plugins.entries.claw-analytics."


@pytest.fixture
def hook(cli, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/openclaw").write_text(f"#!{sys.executable}{OPENCLAW}")
    (tmp_path / "bin/openclaw").chmod(0o755)

    def run(verb, *options, status=0, **env):
        env = {"HOME": str(tmp_path), "PATH": str(tmp_path / "bin"), **env}
        return cli("hook", verb, "openclaw", *options, status=status, env=env)

    return run


def asked(folder):
    return list(map(json.loads, (folder / "asked.jsonl").read_text().splitlines()))


def set_values(folder):
    batch = json.loads(asked(folder)[-2][-1])
    assert all(each["path"].startswith(ENTRY) for each in batch)
    return {each["path"].removeprefix(ENTRY): each["value"] for each in batch}


def test_it_copies_the_plugin_grants_access_and_says_so(hook, tmp_path):
    said = hook("install").stdout
    assert "warn mode" in said
    assert "conversation access" in said
    assert [each[:2] for each in asked(tmp_path)] == [["plugins", "install"], ["config", "set"], ["plugins", "enable"]]
    names = {path.name for path in (tmp_path / "installed").iterdir()}
    assert names == {"bridge.js", "index.js", "openclaw.plugin.json", "package.json"}
    values = set_values(tmp_path)
    assert (values["hooks.allowConversationAccess"], values["config.failClosed"]) == (True, False)


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_recorded_command_works_from_any_folder(hook, tmp_path):
    (tmp_path / "my guard.toml").write_text('[effects]\nherald = "irreversible"')
    hook("install", "--mode", "block", "--config", "my guard.toml", "--fail-closed")
    values = set_values(tmp_path)
    host = Host(tmp_path / "bin", {"command": values["config.command"], "failClosed": values["config.failClosed"]})
    reason = host.chat().user("Tell Dana.").call("herald", {"to": "dana.reyes@example.com"})
    host.close()
    assert "dana.reyes@example.com" in reason


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--mode", "loud"], "warn, block"),
        (["--detector", "nowhere"], "nowhere"),
        (["--config", "nowhere.toml"], "nowhere.toml"),
        (["--fail-closed"], "--mode block"),
    ],
)
def test_bad_options_change_nothing(hook, tmp_path, options, complaint):
    assert complaint in hook("install", *options, status=2).stderr
    assert not (tmp_path / "asked.jsonl").exists()


@pytest.mark.parametrize("verb", ["install", "uninstall"])
def test_a_missing_or_refusing_host_is_reported(hook, tmp_path, verb):
    assert "not on PATH" in hook(verb, status=2, PATH=str(tmp_path)).stderr
    assert "the config is read-only" in hook(verb, status=2, COMPLAINT="the config is read-only").stderr
    assert ["config", "set"] not in [each[:2] for each in asked(tmp_path)]


def test_uninstalling_names_only_our_plugin(hook, tmp_path):
    assert "Removed" in hook("uninstall").stdout
    assert asked(tmp_path) == [["plugins", "uninstall", "claw-analytics", "--force"]]
    assert "not installed" in hook("uninstall", COMPLAINT="No such install.", LISTED="claw-analytics-2").stdout


def test_the_bridge_refuses_a_plugin_from_another_release():
    lines = b'\xff not JSON\n{"protocol": 2, "id": 5, "hook": "before_tool_call"}\n'
    command = [shutil.which("claw-analyze", path=sys.prefix + "/bin"), "hook", "openclaw"]
    answer = json.loads(subprocess.run(command, input=lines, capture_output=True, check=True).stdout)
    assert answer["id"] == 5
    assert "hook install openclaw" in answer["error"]
