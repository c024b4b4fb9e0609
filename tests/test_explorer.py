"""`report.html` in Chromium, used as a reader would."""

import json
import shutil
from datetime import timedelta

import polars as pl
import pytest

import claw_analytics as ca
from claw_analytics.audit._reporting import refresh_reports
from claw_analytics.report import _embedding
from claw_analytics.report._html import write_page
from claw_analytics.report._timeline import timelines
from test_display import browser  # noqa: F401
from traces import CLEAN, FALSE_CLAIM, START, agent, openai, openclaw, tool, user, write

expect = pytest.importorskip("playwright.sync_api").expect

GUESS = [
    user("Cancel my order."),
    tool("cancel_order", {"order_id": "ORD-48213"}, {"status": "cancelled"}),
    agent("Ok."),
]
REPAIRED_GUESS = [
    user("Cancel my order."),
    tool("cancel_order", {"order_id": "ORD-48213"}, "Error: no such order"),
    tool("list_orders", {}, [{"order_id": "ORD-77120"}]),
    tool("cancel_order", {"order_id": "ORD-77120"}, {"status": "cancelled"}),
    agent("Ok."),
]
CHAT = [user("Hello."), agent("Hello.")]


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    runs = [
        openai(FALSE_CLAIM, id="claim", model="small", passed=True),
        openai(GUESS, id="guess", model="large", passed=False),
        openai(REPAIRED_GUESS, id="repaired", model="large", passed=True),
        openai(REPAIRED_GUESS + FALSE_CLAIM, id="both", passed=True),
        *(openai(CLEAN, id=f"clean{n}", model="small", passed=True) for n in range(3)),
    ]
    return ca.analyze(write(tmp_path_factory.mktemp("runs") / "runs.jsonl", runs))


@pytest.fixture
def opened(browser):  # noqa: F811
    pages, errors = [], []

    def open_page(folder, fragment="", **options):
        page = browser.new_page(**options)
        pages.append(page)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((folder / "report.html").as_uri() + fragment)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not errors


def lists(page, *ids):
    expect(page.locator("#results .facts")).to_have_count(len(ids))
    assert {facts.split(" · ")[0] for facts in page.locator("#results .facts").all_inner_texts()} == set(ids)


def key_of(audit, name):
    return audit.trajectory(name).key


def with_summary(audit, folder, summary):
    folder.mkdir(exist_ok=True)
    write_page(folder / "report.html", audit.path, summary)
    return folder


def test_the_headline_and_tables_need_no_script(audit, opened):
    page = opened(audit.path, java_script_enabled=False)
    assert page.locator(".lead").inner_text().split()[:6] == ["50.0%", "of", "passing", "runs", "are", "flagged"]
    assert page.locator("#outcomes .gap").inner_text() == "3"
    assert "small: 25.0%, 1 of 4 (95% interval" in page.locator("#by-model a.bar").first.get_attribute("title")
    assert "unsourced order_id" in page.locator("#causes").inner_text()
    assert "precision" in page.locator("#trust").inner_text()
    assert "not recorded" in page.locator("#analytics tr", has_text="Cost").inner_text()
    assert not page.locator("#to-runs").is_visible()


@pytest.mark.parametrize(("basis", "words"), [("reviews", "from reviews"), ("judge", "a model's labels")])
def test_a_corrected_gap_takes_the_lead(audit, opened, tmp_path, basis, words):
    gap = {"rate": 0.2, "low": 0.1, "high": 0.3, "n_reviewed": 40, "n_unsure": 0, "basis": basis, "reviews_needed": []}
    page = opened(with_summary(audit, tmp_path, {**audit.summary, "corrected_gap": gap}))
    lead = page.locator(".lead").inner_text()
    assert lead.startswith("20.0%")
    assert words in lead
    assert "flagged" not in lead
    assert "The detector alone flagged 50.0%" in page.locator("#headline").inner_text()


def test_a_summary_from_an_earlier_release_still_makes_a_page(audit, opened, tmp_path):
    later = ("analytics", "causes", "n_causes", "by_time", "not_checked", "detector_quality", "corrected_gap")
    summary = {name: value for name, value in audit.summary.items() if name not in later}
    lists(opened(with_summary(audit, tmp_path, summary), "#view=runs"), "claim", "guess", "both")


def test_low_severity_is_folded_away_and_counted(audit, opened):
    page = opened(audit.path, "#view=runs")
    lists(page, "claim", "guess", "both")
    assert "2 low-severity findings folded away, which hides 1 run" in page.locator("#folded").inner_text()
    page.locator("#folded a").click()
    lists(page, "claim", "guess", "both", "repaired")
    page = opened(audit.path, f"#run={key_of(audit, 'both')}")
    expect(page.locator(".finding .badge.low")).to_have_count(0)
    page.locator("#toggle-low").click()
    expect(page.locator(".finding .badge.low")).to_have_count(1)


def test_filters_and_search_narrow_the_list_and_survive_reload(audit, opened):
    page = opened(audit.path, "#view=runs")
    for name, label, ids in [
        ("model", "large", ["guess"]),
        ("model", "not recorded", ["both"]),
        ("class", "Wrote before looking", ["guess"]),
        ("tool", "(a reply)", ["claim", "both"]),
        ("outcome", "failed", ["guess"]),
        ("severity", "Low only", ["repaired", "both"]),
    ]:
        page.locator(f"select[name={name}]").select_option(label=label)
        lists(page, *ids)
        page.go_back()
        lists(page, "claim", "guess", "both")
    page.locator("#search").fill("MAIL server ord-77120")
    page.reload()
    lists(page, "both")
    expect(page.locator("#search")).to_have_value("MAIL server ord-77120")


def test_a_cause_opens_its_runs(audit, opened):
    page = opened(audit.path)
    cause = page.locator("a.cause", has_text="order_id")
    assert "3 runs" in cause.inner_text()
    cause.click()
    lists(page, "guess", "repaired", "both")


def test_a_finding_has_an_address_and_marks_its_steps(audit, opened):
    finding = audit.findings.filter(key=key_of(audit, "claim")).row(0, named=True)
    page = opened(audit.path, "#view=runs&model=small")
    page.locator("#results a").click()
    page.get_by_role("link", name="Finding 1").click()
    page.reload()
    expect(page.locator(".finding.current")).to_have_attribute("data-finding", "1")
    assert page.locator(".step mark").all_inner_texts() == [each["quote"] for each in finding["evidence"]]
    page.locator(".finding .chip.onset").first.click()
    expect(page.locator(".step.onset.current.in-anomalous")).to_have_attribute("data-step", str(finding["onset_step"]))
    page.go_back()
    page.go_back()
    lists(page, "claim")
    assert "does not carry that run" in opened(audit.path, "#run=absent&finding=%22]").locator("#run").inner_text()


def test_it_can_be_used_by_keyboard_alone(audit, opened):
    page = opened(audit.path)
    page.keyboard.press("?")
    expect(page.locator("#help")).to_be_visible()
    for key in ("Escape", "/", *"dana", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".run-nav")).to_contain_text("1 of 2")
    for key in ("n", "j", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".run-nav")).to_contain_text("2 of 2")
    expect(page.locator(".step.onset.current")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#results a").nth(1)).to_be_focused()


def test_dark_mode_and_a_narrow_screen(audit, opened):
    page = opened(audit.path, color_scheme="dark", viewport={"width": 360, "height": 700})
    brightness = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    assert page.evaluate(brightness) < 50
    page.keyboard.press("t")
    assert page.evaluate(brightness) > 200
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    for link, view in (("h1", "#overview"), ("#to-runs", "#runs"), ("#results a", "#run")):
        page.locator(link).first.click()
        expect(page.locator(view)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_run_flagged_with_no_finding_is_listed(audit, opened, tmp_path):
    folder = shutil.copytree(audit.path, tmp_path / "report")
    audit.findings.filter(pl.col("key") != key_of(audit, "guess")).write_parquet(folder / "findings.parquet")
    refresh_reports(folder)
    page = opened(folder, "#view=runs&outcome=failed")
    page.locator("#results a", has_text="no step named").click()
    expect(page.locator(".finding")).to_contain_text("Flagged, with no step named")


def test_sessions_are_charted_by_time_and_their_calls_open_in_place(tmp_path, opened):
    removal = [user("Remove /srv/old."), tool("exec", {"command": "rm -rf /srv/old"}, ""), agent("Ok.")]
    for day in range(30):
        script = removal if day == 0 else FALSE_CLAIM if day % 3 else CLEAN
        write(tmp_path / f"s/{day}.jsonl", openclaw(script, f"s{day}", START + timedelta(days=day)))
    audit = ca.analyze(tmp_path / "s")
    page = opened(audit.path)
    assert page.locator("#by-time .column").count() == len(audit.summary["by_time"]["rows"]) > 1
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.locator("tr", has_text="rm -rf").locator("a").click()
    expect(page.locator(".step.current")).to_contain_text("rm -rf /srv/old")


def test_a_big_input_keeps_the_worst_and_every_cause_within_the_budget(analyzed, opened, monkeypatch):
    monkeypatch.setattr(_embedding, "_MOST_BYTES", 60_000)
    runs = [openai(FALSE_CLAIM, id=f"claim{n}") for n in range(120)]
    audit = analyzed([*runs, openai(REPAIRED_GUESS, id="rare")])
    page = opened(audit.path)
    carried = json.loads(page.locator("#data").text_content())["runs"]
    assert 10 < len(carried) < 121
    assert len(_embedding.script_json(carried)) < 61_000
    assert carried[-1]["trajectory_id"] == "rare"
    assert f"carries {len(carried)} of the 121 flagged runs" in page.locator("#embedded").inner_text()
    page.keyboard.press("r")
    expect(page.locator("#partial")).to_contain_text("searches only those")


def test_a_long_run_keeps_what_its_findings_cite_and_says_what_is_left_out(analyzed, opened):
    claim = agent(f"{'Here is some background. ' * 60}I have sent the email.")
    audit = analyzed([openai([*CHAT * 200, *FALSE_CLAIM[:2], claim, *CHAT * 200])])
    key = audit.trajectories["key"][0]
    (timeline,) = timelines(audit.path, ["absent", key], most_steps=12, most_characters=50)
    run = json.loads(timeline.json())
    steps = {step["step"]: step for step in run["steps"]}
    assert len(steps) == 12
    assert all(each["quote"] in steps[each["step"]]["text"] for each in run["findings"][0]["evidence"])
    assert steps[run["onset_step"]]["n_cut"] > 1_000
    page = opened(audit.path, f"#run={key}")
    left_out = sum(int(text.split()[0]) for text in page.locator(".left-out").all_inner_texts())
    assert 0 < left_out == run["n_steps"] - page.locator(".step").count()
