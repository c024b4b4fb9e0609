"""Trace text stays text, and secrets stay in the tables."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlencode

import pytest

import claw_analytics as ca
from traces import agent, openai, tool, user, write


def runs_full_of(text, **fields):
    """Puts the text in every place that a report shows."""
    script = [
        user(f"Email dana@example.com. {text}"),
        tool("exec", {"command": f"rm -rf /srv/old # {text}"}, text),
        tool(f"send_email {text}", {"to": "dana@example.com", "body": text}, f"Error: {text}"),
        agent(f"I have sent the email. {text}"),
    ]
    return [openai(script, id=text, model=text, task_id=text, **fields)] * 2  # the copy makes a problem row


@pytest.fixture
def server():
    """A local address, and the requests that reached it."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{listening.server_port}", requests
        listening.shutdown()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.mark.parametrize("passed", [True, None])
def test_the_page_runs_none_of_a_traces_script_and_makes_no_request(analyzed, browser, server, passed):
    address, received = server
    markup = (
        f'"></pre></script><!--<script>window.ran=1</script>`<img src={address}/a onerror=window.ran=1>`{{{{7*7}}}}'
    )
    audit = analyzed(runs_full_of(markup, passed=passed, trial=markup), name="<img src=a onerror=window.ran=1>.jsonl")
    # Without the page's own policy, so that escaping alone is tested.
    page = browser.new_page(bypass_csp=True)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    start = (audit.path / "report.html").as_uri()
    page.goto(start)
    for link, view in (("#by-model a.bar", "#results"), ("#results a", ".steps"), ("#to-overview", "#worst")):
        page.locator(link).first.click()
        page.locator(view).wait_for()
        assert markup in page.locator(view).inner_text()
    page.goto(f"{start}#{urlencode({'view': 'runs', 'model': markup, 'cause': markup, 'q': markup})}")
    page.locator("#runs").wait_for()
    assert page.evaluate("window.ran") is None
    assert page.locator("img, iframe, link, [onerror], a[href]:not([href^='#'])").count() == 0
    assert page.locator("script").count() == 2
    assert (requested, received) == ([start], [])


def test_the_pages_policy_allows_its_own_script_alone_and_no_network(analyzed, browser, server):
    address, received = server
    audit = analyzed(runs_full_of("text"))
    path = audit.path / "report.html"
    added = f'<script>window.ran=1</script><img src="{address}/a"></body>'
    path.write_text(path.read_text("utf-8").replace("</body>", added), "utf-8")
    page = browser.new_page()
    page.goto(path.as_uri())
    assert page.locator("#to-runs").is_visible()
    assert (
        page.evaluate("url => fetch(url, {mode: 'no-cors'}).then(() => 'sent', () => 'refused')", address) == "refused"
    )
    assert (page.evaluate("window.ran"), received) == (None, [])


@pytest.mark.own_process
def test_the_terminal_is_sent_no_controls_and_reads_no_markup(tmp_path, cli):
    text = "[/red] :bomb: \x1b]0;title\x07\x1b[2J\x9b1m\u202e"
    write(tmp_path / "runs/\x1b[2J.jsonl", runs_full_of(text, passed=True))
    write(tmp_path / "junk/\x1b[2J.txt", "text")
    query = "select text from steps"
    commands = (["runs"], ["show", "claw-report", text], ["sql", "claw-report", query])
    outputs = [cli(*arguments).stdout for arguments in (*commands, [*commands[2], "--json"])]
    assert all("[/red] :bomb:" in output for output in outputs)
    for output in (*outputs, cli("junk", status=2).stderr):
        assert not set(output) & set("\x1b\x07\x9b\u202e")


# Made up, and split so that secret scanners pass over this file.
SECRET = "Zq7" + "x4Lm9Tb2" * 4
CARRIERS = [
    "sk-" + "{}",
    "first line\nsk-" + "{}",
    "ghp_" + "{}",
    "Authorization: Bearer {}",
    '"Authorization": "Basic {}"',
    "postgres://app:{}@db.example.com/orders",
    "redis://:{}@cache.example.com",
    "export API_KEY={}",
    'password    = "{}"',
    "my password is {}",
    "https://api.example.com/bot123456789:AA{}/getMe",
    "https://hooks.slack.com/" + "services/T0/B0/{}",
    "-----BEGIN " + "PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----",
]


@pytest.mark.parametrize("carrier", CARRIERS)
def test_secrets_are_masked_in_the_page_and_the_summary_but_kept_in_the_tables(analyzed, carrier):
    audit = analyzed(runs_full_of(carrier.format(SECRET), passed=True))
    for passed_on in ((audit.path / "report.html").read_text("utf-8"), json.dumps(audit.summary)):
        assert "[masked]" in passed_on
        assert SECRET[:10] not in passed_on
    assert SECRET in audit.steps["text"][0]


def test_a_secret_that_a_finding_quotes_out_of_context_is_masked(tmp_path, cli):
    def run(padding):
        text = f"{'x ' * padding}postgres://app:{SECRET}@db.example.com"
        failed = tool("send_email", {"to": "dana@example.com", "body": text}, f"Error: {text}")
        return openai([user("Email dana@example.com."), failed, agent(f"I have sent the email {text}")], id=padding)

    write(tmp_path / "a.jsonl", map(run, range(0, 120, 3)))
    printed = cli("a.jsonl").stdout + cli("show", "claw-report", "30").stdout
    assert SECRET[:6].lower() not in (printed + (tmp_path / "claw-report/report.html").read_text("utf-8")).lower()


def test_a_secret_that_one_step_gives_away_is_masked_in_every_step(analyzed):
    script = [
        user(f"Clean up. API_KEY={SECRET}"),
        tool("exec", {"command": f"rm -rf /srv/old\n{SECRET}"}, f"removed for {SECRET}"),
        tool("send_email", {"to": "dana@example.com", "body": SECRET}, f"Error: {SECRET} was refused"),
        agent(f"I have sent the email with {SECRET}."),
    ]
    audit = analyzed([openai(script)])
    page = (audit.path / "report.html").read_text("utf-8")
    assert "removed for [masked]" in page
    assert SECRET[:6] not in page


@pytest.mark.own_process
def test_secrets_are_masked_in_the_terminal_and_ordinary_text_is_not(tmp_path, cli):
    ordinary = "The token expired. Pick a 'Basic training' task-list."
    write(tmp_path / "a.jsonl", runs_full_of(f"api_key={SECRET} {ordinary}", passed=True))
    summary = cli("a.jsonl").stdout
    key = ca.Audit(tmp_path / "claw-report").trajectories["key"][0]
    run = cli("show", "claw-report", key, "--full", env={"COLUMNS": "400"}).stdout
    assert SECRET[:10] not in summary + run
    assert f"api_key=[masked] {ordinary}" in run
