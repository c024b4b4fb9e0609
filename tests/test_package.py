"""The package as it is installed and imported."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import claw_analytics as ca
import claw_runner as cr

CHECKOUT = Path(__file__).parent.parent


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_importing_the_package_loads_no_library(tmp_path):
    loaded = python("-c", "import sys, claw_analytics, claw_runner; print(*sys.modules)", cwd=tmp_path).split()
    assert not {"polars", "duckdb", "pydantic", "typer", "rich", "jinja2", "numpy", "sklearn"} & set(loaded)


def test_every_public_name_resolves():
    assert all(getattr(ca, name) for name in ca.__all__)
    assert all(getattr(cr, name) for name in cr.__all__)


def test_a_built_wheel_runs_the_demo_and_a_batch_outside_the_checkout(tmp_path):
    python("-m", "build", "--wheel", "--outdir", tmp_path, CHECKOUT, cwd=tmp_path)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if not name.startswith("claw_")]
    site = tmp_path / "site"
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    # -S skips the hook of the editable install, so only the wheel's copy can be imported.
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    env = {**os.environ, "PYTHONPATH": os.pathsep.join([str(site), *libraries])}
    summary = json.loads(python("-S", site / "bin/claw-analyze", "demo", "--json", cwd=tmp_path, env=env))
    assert summary["n_flagged"] > 0
    assert "Agent audit" in (tmp_path / "claw-report/report.html").read_text("utf-8")
    assert all(
        Path(path).is_relative_to(site) for path in ca.Audit(tmp_path / "claw-report").trajectories["source_path"]
    )

    python("-S", site / "bin/claw-run", "batch", "--agent", "careless", "--out", "runs", cwd=tmp_path, env=env)
    gap = json.loads(python("-S", site / "bin/claw-analyze", "runs", "--json", cwd=tmp_path, env=env))["gap"]
    assert 0 < gap["n_flagged"] < gap["n_judged"]
