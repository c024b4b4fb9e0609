"""The two commands, as tests call them. Starting a process costs a second, and most tests do not need one."""

import io
import os
import signal
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from importlib.metadata import distribution
from pathlib import Path
from unittest.mock import patch

_TERMINAL = {"COLUMNS": "80"}


def command(name, tmp_path, *, own_process=False):
    """Runs in the test's folder, and holds the command to an exit status and to printing no traceback.

    With `env` it gets a process too, since libraries read their variables when they are imported.
    """

    def run(*arguments, status=0, cwd=tmp_path, env=None):
        words = list(map(str, arguments))
        done = _spawned(name, words, cwd, env or {}) if own_process or env else _called(name, words, cwd)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


def _spawned(name, words, cwd, env):
    return subprocess.run(
        [Path(sys.executable).with_name(name), *words],
        cwd=cwd,
        env={**os.environ, **_TERMINAL, **env},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def _called(name, words, cwd):
    main = distribution("claw-analytics").entry_points[name].load()
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", errors) for errors in ("strict", "backslashreplace"))
    status, on_termination = 0, signal.getsignal(signal.SIGTERM)
    with chdir(cwd), patch.dict(os.environ, _TERMINAL), patch.object(sys, "argv", [name, *words]):
        try:
            with redirect_stdout(out), redirect_stderr(err):
                main()
        except SystemExit as ending:
            status = ending.code or 0
        finally:
            if signal.getsignal(signal.SIGTERM) != on_termination:
                signal.signal(signal.SIGTERM, on_termination)
    return subprocess.CompletedProcess(words, status, _printed(out), _printed(err))


def _printed(stream):
    stream.seek(0)
    return stream.read()
