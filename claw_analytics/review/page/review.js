// What the keys do. The page moves on only after the command has said that a verdict is on disk.
import { Refusal, fetchView, send } from "./api.js";
import { byId, drawDraft, drawFrame, drawRun, keyButton, say, showError, verdictName } from "./draw.js";

const CONFLICT = 409;
const drafts = new Map(); // by key: what the next verdict will carry, and whether the detector's was seen
const trails = { random: [], doubtful: [], judge: [] };
const given = [];
let view, timeline, isRevealed, cursor, isBusy, isUnsaved;

const draft = () => drafts.get(view.run.key);
const place = () => (view.run ? trails[view.tab].indexOf(view.run.key) : trails[view.tab].length);
const mayMoveOn = () => Boolean(view.run) && (view.tab !== "random" || Boolean(view.run.review && !view.run.review.model_labelled));

async function open(wanted) {
  const last = view;
  view = await fetchView({ tab: view?.tab, ...wanted });
  drawFrame(view);
  if (view.run) {
    const { key, review } = view.run;
    if (!trails[view.tab].includes(key)) trails[view.tab].push(key);
    if (!drafts.has(key)) drafts.set(key, draftFrom(review));
    const isSame = last?.run?.key === key && last.tab === view.tab;
    if (!isSame) {
      scrollTo(0, 0);
      isUnsaved = false;
      showError("");
    }
    reveal(isSame ? isRevealed : view.tab === "doubtful");
  }
  keyButton("u").disabled = !given.length;
  keyButton("ArrowLeft").disabled = place() < 1;
  keyButton("ArrowRight").disabled = !mayMoveOn();
}

function draftFrom(review) {
  const { anomaly_type = null, onset_step = null, severity = null } = review?.is_anomaly ? review : {};
  return { anomaly_type, onset_step, severity, note: review && !review.model_labelled ? review.note : "", saw_detector: false };
}

function reveal(wanted) {
  const { run } = view;
  // A verdict takes the detector's details only once they have been seen, and never over another's.
  if (wanted && !draft().saw_detector && run.is_anomaly && !run.review?.is_anomaly) {
    draft().anomaly_type ??= run.anomaly_type;
    draft().severity ??= run.severity;
    draft().onset_step ??= run.agent_steps.includes(run.onset_step) ? run.onset_step : null;
  }
  draft().saw_detector ||= wanted;
  [isRevealed, cursor, timeline] = [wanted, null, drawRun(view, wanted)];
  drawDraft(draft());
}

function edit(changes) {
  drawDraft(Object.assign(draft(), changes));
}

async function change(path, body) {
  try {
    return await send(path, body);
  } catch (error) {
    if (error.status === CONFLICT) {
      await open({ key: body.key });
      showError(`Not saved. ${error.message}`);
    } else {
      showError(`Not saved: ${error.message}. What you entered is still here; press the key again to retry.`);
    }
    return { failure: error };
  }
}

async function decide(is_anomaly, details = {}) {
  edit(details);
  const { tab, version: seen, run: { key } } = view;
  isUnsaved = true;
  const { version, failure } = await change("verdict", { key, seen, tab, is_anomaly, ...draft() });
  if (failure) return;
  isUnsaved = false;
  showError("");
  if (version !== seen) given.push({ key, tab, version, entered: { ...draft() } });
  view.version = version;
  say(`Saved as ${verdictName({ is_anomaly })}`);
  await open({ after: key });
  if (view.run?.key !== key) drafts.delete(key);
}

async function undo() {
  if (!given.length) return say("Nothing to undo");
  const { key, tab, version, entered } = given.at(-1);
  const { failure } = await change("undo", { key, seen: version });
  if (!failure || failure.status === CONFLICT) given.pop();
  if (failure) return;
  drafts.set(key, entered);
  say("Undone");
  await open({ tab, key });
}

function moveOn() {
  if (!mayMoveOn()) return say("No skipping here: press x if you cannot tell.");
  return open({ key: trails[view.tab][place() + 1], after: view.run.key });
}

function moveCursor(by) {
  const steps = view.run.agent_steps;
  const found = by > 0 ? steps.find((step) => cursor === null || step > cursor) : steps.findLast((step) => cursor === null || step < cursor);
  if (found !== undefined) timeline.showStep(found);
}

function setOnset() {
  if (!view.run.agent_steps.includes(cursor)) return say("First choose one of the agent's steps, with j and k or a click.");
  edit({ onset_step: draft().onset_step === cursor ? null : cursor });
}

function nextTab() {
  const tabs = [...byId("tabs").children].filter((button) => !button.hidden).map((button) => button.dataset.tab);
  return open({ tab: tabs[(tabs.indexOf(view.tab) + 1) % tabs.length] });
}

const relabel = (number) => () => decide(true, { anomaly_type: Object.keys(view.classes)[number - 1] });
const ON_A_RUN = {
  a: () => decide(true),
  c: () => decide(false),
  x: () => decide(null),
  ...Object.fromEntries([1, 2, 3, 4, 5].map((number) => [number, relabel(number)])),
  j: () => moveCursor(1),
  k: () => moveCursor(-1),
  o: setOnset,
  s: () => edit({ severity: view.severities[view.severities.indexOf(draft().severity) + 1] ?? null }),
  n: () => byId("note").focus(),
  r: () => reveal(!isRevealed),
  w: () => open({ key: view.run.key, whole: true }),
  ArrowRight: moveOn,
};
const ANYWHERE = {
  u: undo,
  q: nextTab,
  ArrowLeft: () => place() > 0 && open({ key: trails[view.tab][place() - 1] }),
  "?": () => (byId("help").open ? byId("help").close() : byId("help").showModal()),
};
const actionFor = (key) => view && (byId("help").open && key !== "?" ? null : ANYWHERE[key] || (view.run && ON_A_RUN[key]));

// A key pressed while the page is busy is dropped, or it would judge a run that nobody has seen.
async function act(action) {
  if (isBusy || !action) return;
  byId("desk").ariaBusy = isBusy = true;
  say("");
  if (!isUnsaved) showError("");
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showError(`The run could not be loaded: ${error.message}.`);
  } finally {
    byId("desk").ariaBusy = isBusy = false;
  }
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target === byId("note")) {
    if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    return event.target.blur();
  }
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const action = actionFor(key);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || "jk".includes(key)) act(action);
});
addEventListener("click", (event) => {
  const button = event.target.closest("[data-key], [data-tab]");
  const step = event.target.closest("[data-step]");
  if (step && !event.target.closest(".chip")) {
    byId("timeline").querySelector(".current")?.classList.remove("current");
    step.classList.add("current");
    cursor = Number(step.dataset.step);
  }
  if (!button) return;
  if (event.detail) button.blur(); // or the space bar, meant to scroll, would press it again
  if (event.detail > 1 && button.closest(".verdicts, #classes")) return; // a double click would judge the next run too
  act(button.dataset.tab ? () => open({ tab: button.dataset.tab }) : actionFor(button.dataset.key));
});
byId("timeline").addEventListener("focusin", ({ target }) => (cursor = target.dataset.step ? Number(target.dataset.step) : cursor));
byId("note").addEventListener("input", ({ target }) => (draft().note = target.value));
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
addEventListener("hashchange", () => act(() => open({ key: view?.run?.key })));
act(() => open({}));
