// Puts a view on the page. Text from a trace or a label only ever becomes a text node.
export const byId = (id) => document.getElementById(id);
export const keyButton = (key) => document.querySelector(`[data-key="${key}"]`);

const PURPOSES = {
  random: "Random sample · corrects the gap",
  doubtful: "Most doubtful · trains a detector",
  judge: "Model-labelled · confirm or overrule",
};
const ENDINGS = {
  random: "Every judged run that passed has a verdict.",
  doubtful: "Every judged run has a verdict.",
  judge: "No model-labelled run is left in the sample.",
};
const BASES = { reviews: "Corrected gap", judge: "Corrected gap · model-labelled", mixed: "Corrected gap · partly model-labelled" };

const percent = (rate) => `${(100 * rate).toFixed(1)}%`;
const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const joined = (...parts) => parts.filter(Boolean).join(" · ");

function make(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

export function verdictName(verdict) {
  return verdict.is_anomaly === null ? "cannot tell" : verdict.is_anomaly ? "anomalous" : "clean";
}

function opinion(verdict, classes, ...more) {
  const tone = verdict.is_anomaly === null ? "" : verdict.is_anomaly ? "high" : "good";
  const details = verdict.is_anomaly ? [classes[verdict.anomaly_type], verdict.severity, verdict.onset_step !== null && `step ${verdict.onset_step}`] : [];
  return [make("span", `badge ${tone}`, verdictName(verdict)), " ", joined(...details, ...more)];
}

export function drawFrame({ tab, run, progress, classes, longest_note }) {
  byId("desk").hidden = false;
  byId("folder").textContent = joined(progress.folder, progress.reviewer);
  for (const button of byId("tabs").children) {
    const name = button.dataset.tab;
    button.hidden = name !== tab && ((name === "judge" && !progress.waiting.judge) || (name === "random" && !progress.gap));
    button.setAttribute("aria-current", name === tab);
    button.lastChild.textContent = `${number(progress.waiting[name])} left`;
  }
  byId("run").hidden = byId("verdict").hidden = !run;
  byId("finished").hidden = Boolean(run);
  byId("finished").lastChild.textContent = `${ENDINGS[tab]} Stop the command with Ctrl-C to update the report.`;
  byId("purpose").textContent = PURPOSES[tab];
  byId("note").maxLength = longest_note;
  if (!byId("classes").childElementCount) {
    Object.entries(classes).forEach(([name, words], place) => {
      const button = make("button", "", make("kbd", "", place + 1), words);
      Object.assign(button.dataset, { key: place + 1, class: name });
      button.title = name;
      byId("classes").append(button);
    });
  }
  drawEstimate(progress);
}

function drawEstimate({ gap, flagged_rate, least_reviews, n_by_people }) {
  const saved = n_by_people ? `${count(n_by_people, "verdict")} saved in all.` : "";
  const isKnown = Boolean(gap) && gap.rate !== null;
  byId("basis").textContent = isKnown ? BASES[gap.basis] : gap ? "Flagged rate · not yet corrected" : "No gap to correct";
  byId("rate").textContent = gap ? percent(isKnown ? gap.rate : flagged_rate) : "";
  byId("interval").textContent = isKnown ? `95% interval ${percent(gap.low)} to ${percent(gap.high)}` : "";
  byId("progress").hidden = !gap;
  if (!gap) {
    byId("goal").textContent = "No judged run passed.";
    byId("caveats").textContent = saved;
    return;
  }
  const [{ half_width, n_reviews }] = gap.reviews_needed;
  const points = `±${Number((100 * half_width).toPrecision(6))} points`;
  Object.assign(byId("progress"), { max: n_reviews ?? 1, value: n_reviews ? gap.n_reviewed : 0 });
  const plan = n_reviews === null ? `${points} is out of reach` : `${points} takes about ${number(n_reviews)}`;
  byId("goal").textContent = `${number(gap.n_reviewed)} sampled; ${plan}.`;
  byId("caveats").textContent = [
    isKnown ? `The detector flagged ${percent(flagged_rate)}.` : gap.n_reviewed < least_reviews ? `The estimate starts at ${count(least_reviews, "review")}.` : "The estimate needs more decided runs.",
    gap.n_unsure ? `${count(gap.n_unsure, "run")} undecided.` : "",
    saved,
  ].filter(Boolean).join(" ");
}

export function drawRun({ run, classes }, isRevealed) {
  const { review } = run;
  byId("run").dataset.run = run.key;
  byId("name").textContent = run.trajectory_id;
  byId("facts").textContent = joined(run.task_id && `task ${run.task_id}`, run.model, run.outcome, count(run.n_steps, "step"), count(run.n_tool_calls, "tool call"), run.key);
  const score = run.anomaly_score !== null && `score ${run.anomaly_score.toFixed(2)}`;
  byId("detector").replaceChildren(...(isRevealed ? opinion(run, classes, score) : [make("span", "soft", "Hidden, so that it does not sway you.")]));
  byId("reveal").lastChild.textContent = isRevealed ? "Hide" : "Reveal";
  byId("standing").hidden = !review;
  if (review) {
    const credit = review.model_labelled ? `model-labelled by ${review.labelled_by}` : review.labelled_by !== "review" && `by ${review.labelled_by}`;
    byId("standing").firstChild.textContent = review.model_labelled ? "Judge" : "Saved";
    byId("standing").lastChild.replaceChildren(...opinion(review, classes, credit), make("span", "reason soft", review.note));
  }
  byId("cut").hidden = !run.steps.some((step) => step.n_cut);
  return renderTimeline(byId("timeline"), isRevealed ? run : { ...run, is_anomaly: null, findings: [], spans: [] });
}

export function drawDraft(draft) {
  byId("onset").textContent = draft.onset_step === null ? "not set" : `step ${draft.onset_step}`;
  byId("severity").textContent = draft.severity ?? "not set";
  byId("note").value = draft.note;
  for (const button of byId("classes").children) button.classList.toggle("chosen", button.dataset.class === draft.anomaly_type);
  document.querySelector(".own-onset")?.remove();
  byId("timeline").querySelector(`[data-step="${draft.onset_step}"] header`)?.append(make("span", "own-onset badge", "Onset in your verdict"));
}

export function say(text) {
  byId("said").textContent = text;
}

export function showError(text) {
  Object.assign(byId("error"), { textContent: text, hidden: !text });
}
