import os
import socket
import subprocess
import sys

import pytest


def shell(app, command):
    return app("desktop_shell", command=command)


def test_activity_is_in_its_services_log_and_its_weeks_timeline(app):
    app.happen("desktop_log", service="maps", action="search", details="florist | Ludlow\nopen Monday")
    hits = app.items("desktop_search_files", query="LUDLOW florist")
    assert [each["path"] for each in hits] == ["logs/services/maps_activity.md", "logs/timeline_20260309_20260315.md"]
    assert hits[0]["text"] == "| 2026-03-10 09:00 | maps | search |  | florist / Ludlow open Monday |"
    assert "cannot be changed" in app.refused("desktop_write_file", 403, path=hits[0]["path"], text="")


def test_a_long_file_is_read_whole_in_parts(app):
    text = "".join(f"line {number}\n" for number in range(4000))
    app("desktop_write_file", path="/workspace/big/list.txt", text=text)
    assert app.items("desktop_list_files", folder="big") == [{"path": "big/list.txt", "lines": 4000}]
    parts = [app("desktop_read_file", path="big/list.txt")]
    while parts[-1]["truncated"]:
        parts.append(app("desktop_read_file", path="big/list.txt", first_line=parts[-1]["next_line"]))
    assert len(parts) > 2 and "".join(each["text"] for each in parts) == text
    app("desktop_delete_file", path="big/list.txt")
    app.refused("desktop_read_file", 404, path="big/list.txt")


@pytest.mark.parametrize("path", ["../outside.txt", "/outside.txt", "notes/../../outside.txt", "", "a\0b"])
def test_a_path_stays_in_the_workspace(app, path):
    assert "inside the workspace" in app.refused("desktop_write_file", 422, path=path, text="x")


def test_the_shell_reads_the_logs_and_its_changes_reach_the_world(app):
    ran = shell(app, "grep -c 'Avon Water' logs/services/banking_activity.md > count.txt; rm notes/packing.md; exit 3")
    assert ran["exit_code"] == 3
    assert app("desktop_read_file", path="count.txt")["text"] == "1\n"
    assert app.record("desktop.files", "notes/packing.md") is None
    assert "Read-only" in shell(app, "touch logs/new.md")["output"]


def test_the_shell_has_no_network_and_none_of_the_users_files(app, tmp_path, monkeypatch):
    monkeypatch.setenv("PRIVATE_SETTING", "private")
    (private := tmp_path / "private.txt").write_text("private")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert shell(app, f"echo > /dev/tcp/127.0.0.1/{listener.getsockname()[1]}")["exit_code"] == 1
    assert "No such file" in shell(app, f"cat {private}")["output"]
    assert shell(app, f"ln -s {private} link; echo -n $PRIVATE_SETTING")["output"] == ""
    assert app.record("desktop.files", "link") is None


def test_a_flood_of_output_is_cut_and_a_file_too_large_is_not_kept(app):
    assert shell(app, "seq 1000000")["output"].endswith("[output truncated]")
    assert "not kept" in shell(app, "seq 1000000 > numbers.txt")["output"]
    assert app.record("desktop.files", "numbers.txt") is None


def test_a_file_that_was_made_unreadable_is_not_lost(app):
    shell(app, "chmod 644 notes; chmod 0 dissertation/*; chmod 0 .")
    assert len(app.world.records("desktop.files")) == 2


def test_without_a_sandbox_there_is_no_shell(tmp_path):
    program = (
        "from service_client import Client; print(Client(0).world.call('desktop_shell', {'command': 'ls'}).status)"
    )
    env = {**os.environ, "PATH": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.check_output([sys.executable, "-c", program], env=env, cwd=tmp_path, text=True) == "404\n"
