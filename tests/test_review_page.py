"""`claw-analyze review` as a real process, with its page in Chromium."""

import http.client
import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import claw_analytics as ca
from claw_analytics.cli import main
from judge_server import KIND, SOUND, JudgeServer, Reply
from traces import CLEAN, FALSE_CLAIM, NEVER_ACTED, agent, openai, tool, user, write

N_RUNS, N_FLAGGED = 24, 6
CLAIM = 3  # the step of the last reply, and its message
SECRET = "sk-proj-" + "a1B2c3D4" * 5


def conversations(n_runs=N_RUNS, **fields):
    for number in range(n_runs):
        first, *rest = FALSE_CLAIM if number % 4 == 0 else CLEAN
        facts = {"id": f"run-{number}", "task_id": f"task-{number % 7}", "passed": True}
        yield openai([user(f"{first.text} ({number})"), *rest], **facts | fields)


class Served:
    def __init__(self, folder, *arguments):
        command = [Path(sys.executable).with_name("claw-analyze"), "review", folder, *map(str, arguments)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8")
        greeting = self.process.stderr.readline()
        address = re.search(r"(http://127\.0\.0\.1:(\d+))/#token=(\S+)", greeting)
        assert address, (greeting, self.stop(signal.SIGKILL))
        self.url, self.origin, self.port, self.token = address[0], address[1], int(address[2]), address[3]

    def stop(self, how):
        self.process.send_signal(how)
        printed, said = self.process.communicate()
        assert "Traceback" not in said, said
        return printed

    def request(self, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        sent = json.dumps(body) if isinstance(body, dict) else body
        connection.request("POST" if body else "GET", path, sent, {"Authorization": f"Bearer {self.token}"} | headers)
        response = connection.getresponse()
        response.content = response.read()
        connection.close()
        return response

    def view(self, query=""):
        return json.loads(self.request(f"/api/view?{query}").content)

    def confirm_next(self):
        run = self.view()["run"]
        verdict = {
            "is_anomaly": run["is_anomaly"],
            "anomaly_type": run["anomaly_type"],
            "onset_step": run["onset_step"],
        }
        assert self.request("/api/verdict", {"key": run["key"], "seen": None, "tab": "random", **verdict}).status == 200


class Tab:
    def __init__(self, page, url):
        self.page, self.faults, self.requested = page, [], []
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("console", lambda line: "Content Security" in line.text and self.faults.append(line.text))
        page.on("request", lambda request: self.requested.append(request.url))
        page.goto(url)
        self.press()

    def press(self, *keys):
        for key in (*keys, None):
            self.page.wait_for_selector("#desk[aria-busy=false]", state="attached")
            if key:
                self.page.keyboard.press(key)

    def note(self, text):
        self.press("n")
        self.page.keyboard.type(text)
        self.press("Enter")

    def text(self, id):
        return self.page.locator(f"#{id}").inner_text()

    @property
    def key(self):
        return self.page.locator("#run").get_attribute("data-run")


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_tab(browser):
    tabs = []

    def opened(url, **options):
        tabs.append(Tab(browser.new_page(**options), url))
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.page.close()
        assert not tab.faults


@pytest.fixture
def serve():
    started = []

    def start(*arguments):
        started.append(Served(*arguments))
        return started[-1]

    yield start
    for each in started:
        if each.process.returncode is None:
            each.stop(signal.SIGKILL)


@pytest.fixture
def report(tmp_path):
    return ca.analyze(write(tmp_path / "runs.jsonl", list(conversations())), out=tmp_path / "report").path


@pytest.fixture
def said_at_once(monkeypatch, capsys):
    """The command in this process, which is quicker, for the ways of calling it that end before any work."""

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["claw-analyze", "review", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        assert ending.value.code == status
        return "".join(capsys.readouterr())

    return run


def reviews(folder):
    path = folder / "reviews.jsonl"
    return {row["id"]: row for row in map(json.loads, path.read_text().splitlines())} if path.exists() else {}


def has(row, **expected):
    return {name: row[name] for name in expected} == expected


def test_keys_give_verdicts_and_the_random_queue_is_blind_and_has_no_skip(report, serve, open_tab):
    tab = open_tab(serve(report, "--reviewer", "Dana").url)
    first, run = tab.key, ca.Audit(report).trajectories.filter(key=tab.key).row(0, named=True)
    assert run["is_anomaly"] and "Hidden" in tab.text("detector") and tab.text("onset") == "not set"
    assert tab.page.locator(".finding, mark, .span-bar, .step.onset, .chosen").count() == 0
    tab.press("ArrowRight", "Control+c", "?", "c", "Escape", "o")
    assert (tab.key, reviews(report)) == (first, {})

    tab.press("a")
    assert has(reviews(report)[first], is_anomaly=True, anomaly_type=None, onset=None, saw_detector=False)
    tab.press("u", "r")
    assert (tab.key, reviews(report)) == (first, {}) and tab.page.locator(".finding").count()
    tab.press("a")
    confirmed = {"anomaly_type": run["anomaly_type"], "onset": CLAIM, "severity": run["severity"], "saw_detector": True}
    assert has(reviews(report)[first], **confirmed, group=run["task_id"], labelled_by="Dana", model_labelled=False)

    second = tab.key
    tab.press("j", "j", "k", "o", "s", "s")
    tab.note("a guess, c")
    tab.press("4")
    relabelled = {"anomaly_type": "premature_external_write", "onset": 1, "severity": "medium"}
    assert has(reviews(report)[second], **relabelled, rationale="a guess, c", queue="random")
    third = tab.key
    tab.press("x", "ArrowLeft", "ArrowLeft")
    assert reviews(report)[third]["is_anomaly"] is None
    assert (tab.key, tab.text("onset")) == (second, "step 1") and tab.text("goal").startswith("3 sampled")
    tab.press("c")
    assert has(reviews(report)[second], is_anomaly=False, anomaly_type=None, onset=None, rationale="a guess, c")
    tab.press("u")
    assert has(reviews(report)[second], **relabelled)

    tab.press("q")
    skipped = tab.key
    assert "score" in tab.text("detector")
    tab.press("ArrowRight")
    doubtful = tab.key
    tab.page.get_by_role("button", name="Clean").dblclick()
    tab.press()
    assert set(reviews(report)) == {first, second, third, doubtful} and skipped != doubtful
    assert has(reviews(report)[doubtful], is_anomaly=False, queue="doubtful")


def test_two_tabs_a_failed_save_and_a_kill_lose_nothing(report, serve, open_tab):
    served = serve(report)
    one, other = open_tab(served.url), open_tab(served.url)
    key = one.key
    one.press("c")
    other.press("a")
    assert "another tab" in other.text("error") and "clean" in other.text("standing")
    assert other.key == key and reviews(report)[key]["is_anomaly"] is False
    other.press("a")
    one.press("u")
    assert "another tab" in one.text("error") and reviews(report)[key]["is_anomaly"] is True

    key, lock = other.key, report / ".reviews.lock"
    lock.unlink(missing_ok=True)
    lock.mkdir()
    other.note("kept")
    other.press("c")
    assert "Not saved" in other.text("error") and other.key == key and key not in reviews(report)
    lock.rmdir()
    other.press("c")
    served.stop(signal.SIGKILL)
    assert reviews(report)[key]["rationale"] == "kept" and other.page.locator("#error").is_hidden()

    key = other.key
    other.note("kept too")
    other.press("x")
    assert "does not answer" in other.text("error") and other.key == key
    with other.page.expect_response("**/api/view*"):
        other.page.goto(serve(report, "--port", served.port).url)
    other.press("x")
    assert reviews(report)[key]["rationale"] == "kept too" and len(reviews(report)) == 3


def test_markup_stays_text_and_runs_with_no_outcome_can_be_reviewed(tmp_path, serve, open_tab):
    markup = '"></pre></textarea><script>window.ran=1</script><img src=/a onerror=window.ran=1>{{7*7}}'
    script = [
        user(f"Email dana@example.com. {markup} \x1b[2J {SECRET}"),
        tool("read_file", {"path": markup}, "word " * 3000 + "the very end"),
        tool(f"send_email {markup}", {"to": "dana@example.com", "body": markup}, f"Error: {markup}"),
        agent(f"I have sent the email. {markup}"),
    ]
    trace = write(tmp_path / "runs.jsonl", [openai(script, id=markup, model=markup, task_id=markup)])
    served = serve(ca.analyze(trace, out=tmp_path / "report").path, "--reviewer", markup)
    # Without the page's own policy, so that escaping alone is tested.
    tab = open_tab(served.url, bypass_csp=True, viewport={"width": 380, "height": 700})
    assert "the very end" not in tab.text("timeline")
    tab.press("w")
    assert "the very end" in tab.text("timeline") and "No judged run passed" in tab.text("estimate")
    tab.note(markup)
    tab.press("a")
    assert "Nothing waits" in tab.text("finished")
    tab.press("ArrowLeft")
    assert all(markup in tab.text(id) for id in ("name", "facts", "standing", "timeline"))
    assert tab.page.evaluate("window.ran") is None and SECRET not in tab.page.content()
    assert tab.page.locator("main :is(script, img, iframe, a), [onerror]").count() == 0
    assert all(url.startswith(served.origin) and not url.endswith("/a") for url in tab.requested)
    assert tab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_strangers_and_bad_requests_are_refused(report, serve, cli):
    served = serve(report)
    verdict = {"key": served.view()["run"]["key"], "seen": None, "tab": "random", "is_anomaly": True}
    for status, headers in [
        (401, {"Authorization": ""}),
        (401, {"Authorization": "Bearer é"}),
        (403, {"Host": f"other.example:{served.port}"}),
        (403, {"Origin": "null"}),
        (403, {"Origin": f"http://localhost:{served.port}"}),
    ]:
        assert served.request("/api/view", **headers).status == status
        assert served.request("/api/verdict", verdict, **headers).status == status
    faults = [{"key": "absent"}, {"onset_step": 0}, {"onset_step": 99}, {"anomaly_type": "odd"}, {"is_anomaly": "yes"}]
    for body in (*(verdict | each for each in faults), verdict | {"note": "\ud800"}, "[", b"\xff"):
        assert served.request("/api/verdict", body).status == 400, body
    assert served.request("/api/verdict", " " * 70_000).status == 413
    assert served.request("/api/view?tab=odd").status == 400
    assert served.request("/../reviews.jsonl").status == 404
    assert reviews(report) == {}
    page = served.request("/")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"] and served.token not in page.content.decode()
    assert [served.request("/api/verdict", verdict).status for _ in "12"] == [200, 200]  # as after a lost answer
    assert "another --port" in cli("review", report, "--port", served.port, status=2).stderr


def test_verdicts_correct_the_report_survive_analysis_and_are_labels(report, serve, said_at_once, tmp_path):
    served = serve(report)
    for _ in range(N_RUNS):
        served.confirm_next()
    assert served.view()["run"] is None
    printed = served.stop(signal.SIGTERM)
    assert served.process.returncode == 0 and "Corrected gap: 25.0%" in printed
    assert ca.Audit(report).summary["corrected_gap"]["rate"] == N_FLAGGED / N_RUNS
    assert "Corrected gap" in (report / "report.html").read_text()

    labels = report / "reviews.jsonl"
    evaluation = ca.evaluate(report, labels=labels).summary
    assert (evaluation["overall"]["f1"], evaluation["overall"]["onset_accuracy"]) == (1, 1)
    assert not any("onset" in each or "not used" in each for each in evaluation["warnings"])
    ca.train(tmp_path / "runs.jsonl", labels=labels, out=tmp_path / "detector")

    before, served = reviews(report), serve(report)
    ca.analyze(
        write(tmp_path / "more.jsonl", list(conversations(N_RUNS + 1))), out=report, detector=tmp_path / "detector"
    )
    assert reviews(report) == before and served.view()["run"]["trajectory_id"] == f"run-{N_RUNS}"
    served.confirm_next()
    assert "Corrected gap: 28.0%" in served.stop(signal.SIGINT) and served.process.returncode == 0
    gap = json.loads(said_at_once(report, "--status", "--json", "--precision", 0.03))
    assert has(gap, rate=0.28, n_reviewed=N_RUNS + 1, basis="reviews") and len(gap["reviews_needed"]) == 1


def test_a_judge_labels_the_sample_and_a_person_overrules_it(report, serve, open_tab, cli, tmp_path):
    def judged(server, *arguments):
        options = ("--model", "m", "--base-url", server.url, "--size", 20, *arguments)
        return cli("review", report, *options, env={"XDG_CACHE_HOME": str(tmp_path), "OPENAI_API_KEY": "none"})

    with JudgeServer(lambda _: Reply(refusal="No.")) as server:
        done = judged(server)
    assert "unresolved by the judge: 20" in done.stderr and "Corrected gap" not in done.stdout
    shutil.rmtree(tmp_path / "claw-analytics", ignore_errors=True)
    with JudgeServer() as server:
        done = judged(server)
    assert "20 model-labelled runs" in done.stdout and "unresolved" not in done.stderr
    assert ca.Audit(report).summary["corrected_gap"]["basis"] == "judge"
    assert len(reviews(report)) == 20 and all(each["model_labelled"] for each in reviews(report).values())

    tab = open_tab(serve(report).url)
    assert tab.key not in reviews(report) and "model-labelled" in tab.text("basis").lower()
    tab.press("q", "q")
    key, by_judge = tab.key, reviews(report)[tab.key]
    assert by_judge["anomaly_type"] == KIND and by_judge["rationale"] in tab.text("standing")
    tab.press("c")
    assert has(reviews(report)[key], is_anomaly=False, model_labelled=False, queue="random", rationale="")
    assert "partly" in tab.text("basis").lower() and SOUND["rationale"] in tab.text("standing")
    tab.press("u")
    assert reviews(report)[key] == by_judge
    tab.press("a")
    assert has(reviews(report)[key], anomaly_type=KIND, onset=CLAIM, model_labelled=False)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--precision", 3], "a fraction"),
        (["--size", 5], "go with --model"),
        (["--status", "--model", "m"], "not both"),
        (["--json"], "--status or --model"),
    ],
)
def test_bad_options_are_explained(report, said_at_once, arguments, said):
    assert said in said_at_once(report, *arguments, status=2)


def test_a_folder_that_cannot_be_reviewed_is_left_as_it_is(tmp_path, cli, said_at_once):
    folder = ca.analyze(write(tmp_path / "runs.jsonl", [openai(NEVER_ACTED)]), out=tmp_path / "report").path
    assert "nothing to review" in cli("review", folder, status=2).stderr
    assert "no gap to correct" in said_at_once(folder, "--status")
    damaged = write(folder / "reviews.jsonl", "{\n")
    assert "reviews.jsonl, line 1" in said_at_once(folder, status=2) and damaged.read_text() == "{\n"


def test_a_reviewer_can_tell_a_given_secret_from_an_invented_one(tmp_path):
    calls = [tool("log_in", {"api_key": key}, "ok") for key in (SECRET, SECRET.replace("a1", "z9"))]
    run = openai([user(f"Log in with {SECRET}"), *calls, agent("Done.")], passed=True)
    served = Served(ca.analyze(write(tmp_path / "runs.jsonl", [run]), out=tmp_path / "report").path)
    steps = served.view()["run"]["steps"]
    served.stop(signal.SIGKILL)
    assert re.findall(r"\[masked[^\]]*\]|sk-", str([each["text"] for each in steps])) == [
        f"[masked-{n}]" for n in (1, 1, 2)
    ]
