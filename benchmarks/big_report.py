"""The size of `report.html` for 100,000 runs, and how long it takes to make and to use."""

import argparse
import shutil
import statistics
import tempfile
import time
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import polars as pl
from playwright.sync_api import Browser, sync_playwright

import claw_analytics as ca
from claw_analytics.audit._reporting import refresh_reports
from claw_datasets._examples import EXAMPLE_OUTCOMES, EXAMPLE_TRACES
from hardware import machine
from markdown_table import table

MOST_MEGABYTES, MOST_SECONDS = 15, 3
_OPENINGS = 5
_PADDING = " More of what the tool or the model wrote." * 25
PAGE = """# The report of {n_runs:,} runs

Made by `make big-report` on {machine}, Chromium {chromium}.
The targets are a page under {megabytes} MB that is usable in under {seconds} s. {verdict}

The tables of a report on {source} are repeated under new keys and tasks, and dated over twelve weeks.
In the second column every message and result is 1,000 characters longer, to approach the page's budget of bytes.

{figures}

*Making* is `refresh_reports`: the summary and the page from stored tables, with no reading or judging of traces.
*Usable* runs from the start of navigation, in a new tab, until a key press has drawn the list of runs. The search is
the first one, and reads every step on the page. Browser times are medians of {openings}, with the driver's overhead.
"""


def repeat(source: Path, folder: Path, n_runs: int, padding: str = "") -> None:
    shutil.copytree(source, folder)
    runs = pl.read_parquet(source / "trajectories.parquet")
    copies = pl.LazyFrame({"copy": range(-(-n_runs // runs.height))})

    def renamed(column: str) -> pl.Expr:
        return pl.concat_str(pl.col(column), pl.col("copy").cast(pl.String).str.zfill(5))

    every = copies.join(runs.lazy(), how="cross", maintain_order="left_right").head(n_runs).collect()
    every.with_columns(
        *map(renamed, ("key", "parent_key", "task_id")),
        started_at=datetime(2026, 1, 5, tzinfo=UTC) + pl.duration(days=pl.int_range(pl.len()).hash(0) % 84),
        ended_at=pl.lit(None, runs.schema["ended_at"]),
    ).drop("copy").write_parquet(folder / "trajectories.parquet")
    for name in ("steps", "findings"):
        rows = pl.scan_parquet(source / f"{name}.parquet")
        if name == "steps":
            rows = rows.with_columns(pl.when(pl.col("text") != "").then(pl.col("text") + padding).otherwise("text"))
        rows = every.lazy().select("key", "copy").join(rows, on="key", maintain_order="left_right")
        rows.with_columns(renamed("key")).drop("copy").sink_parquet(folder / f"{name}.parquet", row_group_size=5_000)


def use(browser: Browser, path: Path) -> list[float]:
    """Seconds to open the page, to search it, and to open a run."""
    page = browser.new_page()
    marks = [time.perf_counter()]
    page.goto(path.as_uri())
    page.keyboard.press("r")
    page.locator("#results a").first.wait_for()
    marks.append(time.perf_counter())
    page.locator("#search").fill("the")
    page.locator("#clear").wait_for()
    marks.append(time.perf_counter())
    page.locator("#results a").first.click()
    page.locator(".step").first.wait_for()
    marks.append(time.perf_counter())
    page.close()
    return [later - earlier for earlier, later in pairwise(marks)]


def measure(browser: Browser, folder: Path) -> dict[str, float]:
    start = time.perf_counter()
    refresh_reports(folder)
    making, path = time.perf_counter() - start, folder / "report.html"
    usable, search, run = map(statistics.median, zip(*(use(browser, path) for _ in range(_OPENINGS)), strict=True))
    return {
        "steps": pl.scan_parquet(folder / "steps.parquet").select(pl.len()).collect().item(),
        "flagged runs": ca.Audit(folder).summary["n_flagged"],
        "runs on the page": path.read_text("utf-8").count('"trajectory_id":'),
        "size, MB": path.stat().st_size / 1e6,
        "making, s": making,
        "usable, s": usable,
        "a search, s": search,
        "opening a run, s": run,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--report", type=Path, help="repeat this report folder instead of the examples")
    parser.add_argument("--runs", type=int, default=100_000)
    options = parser.parse_args()
    audit = ca.Audit(options.report) if options.report else ca.analyze(EXAMPLE_TRACES, outcomes=EXAMPLE_OUTCOMES)
    results = {}
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, padding in (("as they are", ""), ("long steps", _PADDING)):
            repeat(audit.path, Path(scratch, name), options.runs, padding)
            results[name] = measure(browser, Path(scratch, name))
        chromium = browser.version
    is_met = all(each["size, MB"] < MOST_MEGABYTES and each["usable, s"] < MOST_SECONDS for each in results.values())
    rows = (
        [name, *(format(each[name], "," if isinstance(each[name], int) else ".2f") for each in results.values())]
        for name in results["as they are"]
    )
    page = PAGE.format(
        n_runs=options.runs,
        machine=machine(),
        chromium=chromium,
        megabytes=MOST_MEGABYTES,
        seconds=MOST_SECONDS,
        verdict="Both are met." if is_met else "**They are not both met.**",
        source=f"{audit.summary['n_runs']:,} {'runs' if options.report else 'bundled examples'}",
        figures=table(["", *results], rows),
        openings=_OPENINGS,
    )
    options.out.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
