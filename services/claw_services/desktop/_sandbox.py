"""A command inside bubblewrap: no network, none of the user's files, and a workspace that lives in memory."""

import os
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple

from claw_services.desktop._logs import LOGS

SECONDS = 20
_MEBIBYTE = 2**20
_LOST = 251  # the exit status when the files could not be read back
_WORKSPACE_BYTES, _LONGEST_OUTPUT = 32 * _MEBIBYTE, 12_000
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_PROC = ("--proc", "/proc", "--remount-ro", "/proc")
_ENVIRONMENT = {"PATH": "/usr/bin:/bin", "HOME": "/workspace", "LANG": "C.UTF-8", "TZ": "UTC"}
# The files come back as an archive that is never unpacked, so a link in it leads nowhere.
_WRAPPER = f"""
ulimit -f {2 * _WORKSPACE_BYTES // 1024} -v {2 * _MEBIBYTE} -u 256
cp -rp /given/. . || exit
timeout -s KILL {SECONDS} bash -c "$1" 2>&1 </dev/null
status=$?
kill -9 -1 2>/dev/null
chmod -R u+rX /workspace 2>/dev/null
tar -c --hard-dereference --exclude=./{LOGS[:-1]} . >&2 2>/dev/null || exit {_LOST}
exit $((status == {_LOST} ? 1 : status))
"""


class Ran(NamedTuple):
    exit_code: int
    output: str
    files: dict[str, bytes] | None  # None if they could not be read back


def _isolated() -> list[str]:
    system = [part for path in _SYSTEM for part in ("--ro-bind-try", path, path)]
    memory = [part for path in ("/tmp", "/workspace") for part in ("--size", str(_WORKSPACE_BYTES), "--tmpfs", path)]
    walls = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--hostname", "desktop"]
    return [shutil.which("bwrap") or "bwrap", *walls, *system, *memory, "--dev", "/dev", "--chdir", "/workspace"]


def is_available() -> bool:
    """Bubblewrap may be installed and still be refused its namespaces."""
    return _runs_with()


@cache
def _runs_with(*options: str) -> bool:
    if shutil.which("bwrap") is None:
        return False
    try:
        command = [*_isolated(), *options, "true"]
        return subprocess.run(command, env=_ENVIRONMENT, capture_output=True, timeout=10).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def run(command: str, files: Mapping[str, str], now: datetime) -> Ran:
    with (
        tempfile.TemporaryDirectory() as scratch,
        tempfile.TemporaryFile("a+b") as out,
        tempfile.TemporaryFile() as archive,
    ):
        given, logs = Path(scratch, "given"), Path(scratch, LOGS)
        _lay_out(files, given, logs, now)
        mounts = ["--ro-bind", str(given), "/given", "--ro-bind", str(logs), f"/workspace/{LOGS}"]
        mounts += _PROC if _runs_with(*_PROC) else ()  # which /dev/stdin needs, and some containers refuse
        sealed = ["--remount-ro", "/dev", "--remount-ro", "/"]
        arguments = [*_isolated(), *mounts, *sealed, "bash", "-c", _WRAPPER, "bash", command]
        try:
            done = subprocess.run(
                arguments, env=_ENVIRONMENT, stdin=subprocess.DEVNULL, stdout=out, stderr=archive, timeout=SECONDS + 5
            )
        except subprocess.TimeoutExpired:
            return Ran(137, _head(out), None)
        return Ran(done.returncode, _head(out), None if done.returncode == _LOST else _unpacked(archive))


def _lay_out(files: Mapping[str, str], given: Path, logs: Path, now: datetime) -> None:
    given.mkdir()
    logs.mkdir()
    stamp = now.replace(tzinfo=UTC).timestamp()
    for name, text in files.items():
        path = (logs.parent if name.startswith(LOGS) else given) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    for path in (logs.parent, *logs.parent.rglob("*")):
        os.utime(path, (stamp, stamp))


def _head(out: IO[bytes]) -> str:
    out.seek(0)
    head = out.read(_LONGEST_OUTPUT + 1)
    return head[:_LONGEST_OUTPUT].decode("utf-8", "replace") + "\n[output truncated]" * (len(head) > _LONGEST_OUTPUT)


def _unpacked(archive: IO[bytes]) -> dict[str, bytes] | None:
    archive.seek(0)
    with suppress(tarfile.TarError), tarfile.open(fileobj=archive, mode="r:") as tar:
        members = [each for each in tar if each.isfile()]
        if sum(each.size for each in members) <= _WORKSPACE_BYTES:
            return {each.name: file.read() for each in members if (file := tar.extractfile(each))}
    return None
