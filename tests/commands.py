import os
import subprocess
import sys
from pathlib import Path


def command(name, tmp_path):
    """Runs in the test's folder, and holds the command to an exit status and to printing no traceback."""

    def run(*arguments, status=0, cwd=tmp_path, env=None):
        done = subprocess.run(
            [Path(sys.executable).with_name(name), *map(str, arguments)],
            cwd=cwd,
            env={**os.environ, "COLUMNS": "80", **(env or {})},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
