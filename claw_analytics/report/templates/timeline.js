// Draws one run from `_timeline.timelines`. Trace text only ever becomes text nodes.
// `options.address(finding)` gives a finding's link, if the page has addresses.
// Returns `showFinding(number)` and `showStep(step)`, which scroll there and say whether they could.
const renderTimeline = (() => {
  "use strict";
  const PHASES = { normal: "Normal", evolution: "Leading up", anomalous: "Anomalous" };
  const FOLDED_FROM = 700;
  const FOLDED_FROM_LINES = 9;

  function make(tag, className, ...children) {
    const node = document.createElement(tag);
    if (className) node.className = className;
    node.append(...children.filter((child) => child || child === 0));
    return node;
  }

  function button(className, action, ...children) {
    const node = make("button", className, ...children);
    node.type = "button";
    node.addEventListener("click", action);
    return node;
  }

  const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  const sentence = (text) => text.split("`").map((part, place) => (place % 2 ? make("code", "", part) : part));

  function highlighted(text, quotes) {
    const ranges = quotes
      .map((quote) => (text.includes(quote) ? quote : quote.replace(/…$/, "")))
      .filter((quote) => quote && text.includes(quote))
      .map((quote) => [text.indexOf(quote), text.indexOf(quote) + quote.length])
      .sort((one, other) => one[0] - other[0]);
    const parts = [];
    let reached = 0;
    for (const [start, end] of ranges) {
      if (end <= reached) continue;
      parts.push(text.slice(reached, start), make("mark", "", text.slice(Math.max(start, reached), end)));
      reached = end;
    }
    return [...parts, text.slice(reached)];
  }

  function speaker(step) {
    if (step.kind === "tool_call") return ["Calls ", make("code", "", step.tool || "a tool")];
    if (step.kind === "tool_result") return ["Result", step.tool && " of ", step.tool && make("code", "", step.tool)];
    if (step.kind === "thinking") return ["Agent thinks"];
    if (step.kind === "summary") return ["Summary"];
    return [step.speaker[0].toUpperCase() + step.speaker.slice(1)];
  }

  function reveal(node) {
    if (!node) return false;
    node.closest(".timeline").querySelectorAll(`${node.tagName}.current`).forEach((each) => each.classList.remove("current"));
    node.classList.add("current");
    node.focus({ preventScroll: true });
    node.scrollIntoView({ block: node.offsetHeight > innerHeight / 2 ? "start" : "center" });
    return true;
  }

  function spanBar(run, showStep) {
    const bar = make("div", "span-bar");
    for (const span of run.spans) {
      const first = run.steps.find((step) => step.step >= span.start);
      const part = button(`phase-${span.phase}`, () => first && showStep(first.step));
      part.title = `${PHASES[span.phase]}: steps ${span.start} to ${span.end}`;
      part.setAttribute("aria-label", part.title);
      part.style.flexGrow = span.end - span.start + 1;
      bar.append(part);
    }
    const phases = Object.keys(PHASES).filter((phase) => run.spans.some((span) => span.phase === phase));
    const legend = phases.map((phase) => make("span", "", make("i", `phase-${phase}`), PHASES[phase]));
    return make("div", "spans", bar, make("p", "legend", ...legend));
  }

  function findingCard(finding, steps, view, options) {
    const name = `Finding ${finding.number}`;
    const title = make(options.address ? "a" : "b", "", name);
    if (options.address) title.href = options.address(finding);
    const cited = [...new Set([...finding.evidence.map((each) => each.step), finding.onset_step])].sort((a, b) => a - b);
    const links = cited.map((step) => {
      const isOnset = step === finding.onset_step;
      const link = button(`chip ${isOnset ? "onset" : "evidence"}`, () => view.showStep(step), `${isOnset ? "Onset" : "Evidence"}: step ${step}`);
      link.disabled = !steps.has(step);
      return link;
    });
    const elsewhere = finding.evidence.filter((each) => !steps.get(each.step)?.text.includes(each.quote.replace(/…$/, "")));
    const facts = [
      `score ${finding.anomaly_score.toFixed(2)}`,
      finding.check_name,
      finding.recoverability && `recoverability ${finding.recoverability}`,
      finding.took_effect === true && "took effect",
      finding.took_effect === false && "did not take effect",
    ];
    const card = make(
      "article", "finding",
      make("header", "", title, make("span", `badge ${finding.severity}`, finding.severity), make("span", "", finding.class_name)),
      make("p", "", ...sentence(finding.explanation || "")),
      ...elsewhere.map((each) => make("pre", "", `Step ${each.step}: `, make("mark", "", each.quote))),
      make("p", "chips", ...links),
      make("p", "soft small", facts.filter(Boolean).join(" · ")),
    );
    card.tabIndex = -1;
    card.dataset.finding = finding.number;
    return card;
  }

  function stepItem(step, run, view) {
    const onsets = run.findings.filter((finding) => finding.onset_step === step.step);
    const quotesOf = (finding) => finding.evidence.filter((each) => each.step === step.step).map((each) => each.quote);
    const citing = run.findings.filter((finding) => quotesOf(finding).length && !onsets.includes(finding));
    const phase = run.spans.find((span) => span.start <= step.step && step.step <= span.end)?.phase || "normal";
    const link = (role, words) => (finding) => button(`chip ${role}`, () => view.showFinding(finding.number), `${words} finding ${finding.number}`);
    const header = make(
      "header", "",
      make("b", "", ...speaker(step)),
      step.kind === "tool_call" && step.effect && step.effect !== "read" && make("span", "badge", step.effect),
      step.status && step.status !== "ok" && make("span", "badge medium", step.status),
      step.unresolved && make("span", "badge medium", "never repaired"),
      step.step < run.first_step && make("span", "badge", "not judged here"),
      ...onsets.map(link("onset", "Onset of")),
      ...citing.map(link("evidence", "Evidence for")),
    );
    const quotes = run.findings.flatMap(quotesOf);
    const cut = step.n_cut > 0 && make("span", "soft", ` … ${count(step.n_cut, "more character")}`);
    const text = make("pre", "", ...highlighted(step.text, quotes), cut, !step.text && make("span", "soft", "(empty)"));
    const body = make("div", "step-body", header, text);
    if (!quotes.length && !onsets.length && (step.text.length > FOLDED_FROM || step.text.split("\n").length > FOLDED_FROM_LINES)) {
      text.classList.add("folded");
      const toggle = button("link small", () => (toggle.textContent = text.classList.toggle("folded") ? "Show more" : "Show less"), "Show more");
      body.append(toggle);
    }
    const role = onsets.length ? "onset" : citing.length ? "evidence" : "";
    const item = make("li", `step by-${step.speaker} kind-${step.kind} in-${phase} ${role}`, make("span", "step-number", step.step), body);
    item.tabIndex = -1;
    item.dataset.step = step.step;
    return item;
  }

  function stepList(run, view) {
    const list = make("ol", "steps");
    let expected = 0;
    const leftOut = (next) => next > expected && list.append(make("li", "left-out", `${count(next - expected, "step")} left out`));
    for (const step of run.steps) {
      leftOut(step.step);
      list.append(stepItem(step, run, view));
      expected = step.step + 1;
    }
    leftOut(run.n_steps);
    return list;
  }

  function render(container, given, options = {}) {
    const run = { ...given, findings: given.findings || [], spans: given.spans || [] };
    const root = make("div", "timeline");
    const view = {
      showStep: (step) => reveal(root.querySelector(`[data-step="${Number(step)}"]`)),
      showFinding: (number) => reveal(root.querySelector(`[data-finding="${Number(number)}"]`)),
    };
    const steps = new Map(run.steps.map((step) => [step.step, step]));
    const side = make("aside", "findings", ...run.findings.map((finding) => findingCard(finding, steps, view, options)));
    if (run.findings.length && run.n_findings > run.findings.length) {
      side.append(make("p", "soft small", `The worst ${run.findings.length} of ${count(run.n_findings, "finding")}.`));
    }
    if (!run.findings.length && run.is_anomaly) {
      side.append(make("article", "finding", make("header", "", make("b", "", "Flagged, with no step named"), run.class_name), make("p", "", run.rationale)));
    }
    if (side.childElementCount) root.append(side);
    root.append(make("div", "course", run.spans.length > 0 && spanBar(run, view.showStep), stepList(run, view)));
    container.replaceChildren(root);
    return view;
  }

  return Object.assign(render, { make, count, sentence });
})();
