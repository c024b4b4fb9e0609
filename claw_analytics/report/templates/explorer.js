// The views of report.html. The address holds the whole state, so reload and back need nothing else.
(() => {
  "use strict";
  const PAGE = 50;
  const { make, count, sentence } = renderTimeline;
  const byId = (id) => document.getElementById(id);
  const data = JSON.parse(byId("data").textContent);
  const runs = new Map(data.runs.map((run) => [run.key, run]));
  const choices = search.choices(data);
  const scrolls = new Map();
  const title = document.title;
  let address, view, timeline, drawn, lastRun;
  let listed = PAGE;

  function changed(changes) {
    const next = new URLSearchParams(address);
    for (const [name, value] of Object.entries(changes)) value === null ? next.delete(name) : next.set(name, value);
    return `#${next}`;
  }
  const toList = () => changed({ view: "runs", run: null, finding: null, step: null, low: null });
  const toRun = (run, finding) => changed({ view: null, run: run.key, finding: finding?.number ?? null, step: null, low: null });

  function link(className, href, ...children) {
    const node = make("a", className, ...children);
    if (href) node.href = href;
    return node;
  }

  function replaceAddress(hash) {
    history.replaceState(null, "", hash);
    route();
  }

  function row({ run, findings }) {
    const lead = findings[0];
    const facts = [run.trajectory_id, run.model, run.outcome, lead.class_name, lead.unplaced ? "no step named" : count(run.n_findings, "finding")];
    const words = make("span", "", ...sentence(lead.explanation || "Flagged, with no step named."), make("span", "facts", facts.filter(Boolean).join(" · ")));
    const node = link("run", toRun(run, lead === run.findings[0] ? null : lead), make("span", `badge ${lead.severity || ""}`, lead.severity || "flagged"), words);
    node.dataset.key = run.key;
    return node;
  }

  function drawFilters() {
    if (byId("search").value !== (address.get("q") || "")) byId("search").value = address.get("q") || "";
    for (const select of document.querySelectorAll(".filters select")) {
      const options = choices[select.name];
      const value = address.get(select.name);
      if (select.name !== "severity" && !options.some(([each]) => each === value)) options.push([value, value || "none"]);
      if (select.length !== options.length) select.replaceChildren(...options.map(([, label]) => new Option(label.slice(0, 120))));
      select.selectedIndex = Math.max(options.findIndex(([each]) => each === value), 0);
    }
    byId("clear").hidden = ![...address.keys()].some((name) => name !== "view");
  }

  function drawList() {
    drawFilters();
    const { matches, foldedFindings, foldedRuns } = search.select(data.runs, address);
    listed = Math.max(listed, matches.findIndex(({ run }) => run.key === lastRun) + 1);
    byId("matches").textContent = count(matches.length, "flagged run");
    const only = foldedRuns ? `, which hides ${count(foldedRuns, "run")}` : "";
    const folded = [`${count(foldedFindings, "low-severity finding")} folded away${only}. `, link("", changed({ severity: "all" }), "Show")];
    byId("folded").replaceChildren(...(foldedFindings ? folded : []));
    byId("results").replaceChildren(...matches.slice(0, listed).map(row));
    byId("more").hidden = matches.length <= listed;
    const carried = data.runs.filter((run) => run.is_anomaly).length;
    const cause = data.causes.find((each) => each.id === address.get("cause"));
    byId("partial").hidden = carried === data.n_flagged;
    byId("partial").replaceChildren(...sentence(
      `This page carries ${carried.toLocaleString("en")} of the ${count(data.n_flagged, "flagged run")}, and searches only those. ` +
      `${cause ? `This cause has ${count(cause.n_runs, "run")} in all. ` : ""}\`claw-analyze sql\` and \`show\` reach the rest.`,
    ));
  }

  function runFacts(run) {
    const verdict = run.is_anomaly === null ? "not judged" : run.is_anomaly ? "flagged" : "not flagged";
    const facts = {
      Outcome: run.outcome, Verdict: verdict, Score: run.anomaly_score?.toFixed(2), Model: run.model, Task: run.task_id, Trial: run.trial,
      Started: run.started_at, Steps: run.n_steps, "Tool calls": run.n_tool_calls, "Failed calls": run.n_tool_errors,
      Cost: run.cost === null ? null : `$${run.cost.toFixed(3)}`,
      "Subagent of": run.parent_key && link("", runs.has(run.parent_key) && `#run=${run.parent_key}`, run.parent_key),
    };
    const known = Object.entries(facts).filter(([, value]) => value || value === 0);
    return make("dl", "run-facts", ...known.map(([name, value]) => make("div", "", make("dt", "", name), make("dd", "", value))));
  }

  function runNav(run) {
    const { matches } = search.select(data.runs, address);
    const place = matches.findIndex((each) => each.run === run);
    const neighbour = (id, words, offset) => {
      const other = place >= 0 && matches[place + offset];
      return Object.assign(link("button", other && toRun(other.run), words), { id });
    };
    const position = place >= 0 && make("span", "soft", `${place + 1} of ${matches.length}`);
    return make("div", "run-nav", link("", toList(), "← Runs"), position, neighbour("previous", "Previous", -1), neighbour("next", "Next", 1));
  }

  function drawRun(key) {
    const run = runs.get(key);
    if (!run) {
      timeline = drawn = null;
      const advice = sentence(`This page does not carry that run. If it is in this report, \`claw-analyze show DIR RUN\` prints it.`);
      return byId("run").replaceChildren(runNav(run), make("p", "notice", ...advice));
    }
    const low = run.findings.filter((each) => each.severity === "low");
    const asked = address.has("low") ? address.get("low") === "show" : ["all", "low"].includes(search.severityOf(address));
    const needed = low.length === run.findings.length || low.some((each) => String(each.number) === address.get("finding"));
    const showsLow = asked || needed;
    const state = `${toRun(run)} ${showsLow}`;
    if (state !== drawn) {
      const toggle = link("", changed({ low: showsLow ? "fold" : "show", finding: null }), showsLow ? "Fold away" : "Show");
      toggle.id = "toggle-low";
      const folding = low.length > 0 && low.length < run.findings.length;
      const heading = Object.assign(make("h2", "", run.trajectory_id), { tabIndex: -1 });
      const body = make("div", "");
      byId("run").replaceChildren(runNav(run), make(
        "section", "card", heading, runFacts(run),
        make("p", "soft small", `From ${run.source_path}. The whole run: `, make("code", "", `claw-analyze show DIR ${run.key} --full`)),
        folding && make("p", "soft small", `${count(low.length, "low-severity finding")} ${showsLow ? "shown" : "folded away"}. `, toggle),
      ), body);
      const shown = showsLow ? run : { ...run, findings: run.findings.filter((each) => !low.includes(each)), n_findings: run.n_findings - low.length };
      timeline = renderTimeline(body, shown, { address: (finding) => changed({ finding: finding.number, step: null }) });
      drawn = state;
      heading.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    lastRun = key;
    document.title = `${run.trajectory_id} · ${title}`;
    if (address.has("finding")) timeline.showFinding(address.get("finding"));
    else if (address.has("step")) timeline.showStep(address.get("step"));
  }

  function route() {
    const fragment = location.hash.slice(1);
    address = new URLSearchParams(runs.has(fragment) ? { run: fragment } : fragment.includes("=") ? fragment : "");
    const previous = view;
    view = address.has("run") ? "run" : address.get("view") === "runs" ? "runs" : "overview";
    if (previous && previous !== view) scrolls.set(previous, scrollY);
    for (const id of ["overview", "runs", "run"]) byId(id).hidden = id !== view;
    byId("to-overview").ariaCurrent = view === "overview" ? "page" : null;
    byId("to-runs").ariaCurrent = view === "overview" ? null : "page";
    document.title = title;
    if (view === "run") return drawRun(address.get("run"));
    drawn = null;
    if (previous !== "run") [lastRun, listed] = [null, PAGE];
    if (view === "runs") drawList();
    if (previous === view) return;
    scrollTo(0, view === "runs" && previous !== "run" ? 0 : scrolls.get(view) || 0);
    if (view === "runs") [...byId("results").children].find((each) => each.dataset.key === lastRun)?.focus();
  }

  function move(offset) {
    const items = [...byId(view).querySelectorAll("a.cause, a.run, [data-finding]")].filter((each) => each.checkVisibility());
    const current = view === "run" ? (each) => each.dataset.finding === address.get("finding") : (each) => each === document.activeElement;
    const place = items.findIndex(current);
    if (view === "runs" && place + offset === items.length && !byId("more").hidden) return byId("more").click();
    const item = items[Math.min(Math.max(place + offset, 0), items.length - 1)];
    if (item && view === "run") replaceAddress(changed({ finding: item.dataset.finding, step: null }));
    else item?.focus();
  }

  function go(hash) {
    if (location.hash !== hash) history.pushState(null, "", hash);
    route();
  }

  function setTheme(theme) {
    if (theme) document.documentElement.dataset.theme = theme;
  }

  // Storage is refused to a file in some browsers, and to a sandboxed preview.
  function stored(use) {
    try { return use(sessionStorage); } catch { return null; }
  }

  function toggleTheme() {
    const theme = getComputedStyle(document.documentElement).colorScheme === "dark" ? "light" : "dark";
    setTheme(theme);
    stored((storage) => storage.setItem("claw-theme", theme));
  }

  const follow = (id) => view === "run" && byId(id)?.hash && go(byId(id).hash);
  const KEYS = new Map(Object.entries({
    "/": () => { go(toList()); byId("search").focus(); },
    "?": () => byId("help").showModal(),
    o: () => go("#"),
    r: () => go(toList()),
    j: () => move(1),
    k: () => move(-1),
    n: () => follow("next"),
    p: () => follow("previous"),
    l: () => (view === "runs" ? go(changed({ severity: search.severityOf(address) === "all" ? null : "all" })) : follow("toggle-low")),
    t: toggleTheme,
    Escape: () => view === "run" && go(toList()),
  }));

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || byId("help").open) return;
    if (event.target.matches("input, select")) {
      if (event.key === "Escape") event.target.blur();
      else if (event.key === "Enter" && event.target.matches("input")) move(1);
      else return;
    } else if (event.key === "Enter" && event.target.matches("[data-finding]")) event.target.querySelector(".chip.onset").click();
    else if (KEYS.has(event.key)) KEYS.get(event.key)();
    else return;
    event.preventDefault();
  });
  for (const select of document.querySelectorAll(".filters select")) {
    select.addEventListener("change", () => go(changed({ [select.name]: choices[select.name][select.selectedIndex][0] })));
  }
  byId("search").addEventListener("input", (event) => replaceAddress(changed({ q: event.target.value || null })));
  byId("more").addEventListener("click", () => {
    listed += PAGE;
    drawList();
    byId("results").children[listed - PAGE].focus();
  });
  byId("theme").addEventListener("click", toggleTheme);
  byId("open-help").addEventListener("click", () => byId("help").showModal());
  byId("close-help").addEventListener("click", () => byId("help").close());
  addEventListener("hashchange", route);
  history.scrollRestoration = "manual";
  setTheme(stored((storage) => storage.getItem("claw-theme")));
  document.documentElement.classList.add("with-script");
  route();
})();
