// Which runs and findings an address selects. An empty value in it stands for null, such as a reply's tool.
const search = (() => {
  "use strict";
  const SEVERITIES = {
    default: { label: "Medium and up", keeps: (severity) => severity !== "low" },
    all: { label: "All, with low", keeps: () => true },
    high: { label: "High and up", keeps: (severity) => severity === "high" || severity === "critical" },
    critical: { label: "Critical only", keeps: (severity) => severity === "critical" },
    low: { label: "Low only", keeps: (severity) => severity === "low" },
  };
  const texts = new WeakMap();

  // A run that was flagged with no step named stands in for its own finding.
  const findingsOf = (run) => (run.findings.length ? run.findings : [{ ...run, explanation: run.rationale, unplaced: true }]);
  const severityOf = (address) => (Object.hasOwn(SEVERITIES, address.get("severity")) ? address.get("severity") : "default");

  function textOf(run) {
    if (!texts.has(run)) {
      const parts = [run.key, run.trajectory_id, run.model, run.task_id, run.trial, run.rationale];
      for (const each of run.findings) parts.push(each.explanation, each.check_name, each.class_name);
      for (const step of run.steps) parts.push(step.tool, step.text);
      texts.set(run, parts.join("\n").toLowerCase());
    }
    return texts.get(run);
  }

  function select(runs, address) {
    const fits = (name, value) => !address.has(name) || address.get(name) === (value ?? "");
    const words = (address.get("q") || "").toLowerCase().split(/\s+/).filter(Boolean);
    const severity = severityOf(address);
    const found = { matches: [], foldedFindings: 0, foldedRuns: 0 };
    for (const run of runs) {
      if (!run.is_anomaly || !fits("model", run.model) || !fits("outcome", run.outcome)) continue;
      if (!words.every((word) => textOf(run).includes(word))) continue;
      const fitting = findingsOf(run).filter(
        (each) => fits("class", each.anomaly_type) && fits("cause", each.cause) && (each.unplaced ? !address.has("tool") : fits("tool", each.tool)),
      );
      const findings = fitting.filter((each) => SEVERITIES[severity].keeps(each.severity));
      if (findings.length) found.matches.push({ run, findings });
      if (severity !== "default") continue;
      found.foldedFindings += fitting.length - findings.length;
      found.foldedRuns += fitting.length > 0 && !findings.length;
    }
    return found;
  }

  // For each filter, its [value, label] pairs. A null value is the filter left alone.
  function choices({ runs, classes, causes }) {
    const flagged = runs.filter((run) => run.is_anomaly);
    const distinct = (values, unnamed) => [...new Set(values.map((value) => value ?? ""))].sort().map((value) => [value, value || unnamed]);
    const any = [null, "Any"];
    return {
      model: [any, ...distinct(flagged.map((run) => run.model), "not recorded")],
      class: [any, ...Object.entries(classes)],
      tool: [any, ...distinct(flagged.flatMap((run) => run.findings.map((each) => each.tool)), "(a reply)")],
      outcome: [any, ...distinct(flagged.map((run) => run.outcome))],
      severity: Object.entries(SEVERITIES).map(([value, { label }]) => [value === "default" ? null : value, label]),
      cause: [any, ...causes.map((cause) => [cause.id, cause.text.replaceAll("`", "")])],
    };
  }

  return { select, choices, severityOf };
})();
