"""JUnit XML: a case for each gate and each run."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from claw_analytics.audit._audit import Audit
from claw_analytics.gates._findings import masked_findings
from claw_analytics.gates._gates import Gate, State
from claw_analytics.gates._shortfalls import LACKS_A_VERDICT
from claw_analytics.report._safe_text import one_line
from claw_analytics.store._folder import scan

_TAGS = {State.FAILED: "failure", State.UNDECIDED: "error", State.PASSED: "system-out"}
_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}
_NOT_XML = {0xFFFE: "\ufffd", 0xFFFF: "\ufffd"}  # the other characters that XML forbids are not printable
_FINDINGS_PER_RUN = 5


def junit_xml(audit: Audit, gates: Sequence[Gate]) -> str:
    root = Element("testsuites", name="claw-analyze")
    if gates:
        suite = SubElement(root, "testsuite", name="gates")
        for gate in gates:
            case = SubElement(suite, "testcase", classname="gates", name=gate.name)
            told = {} if gate.state is State.PASSED else {"message": gate.reason}
            SubElement(case, _TAGS[gate.state], told).text = "\n".join([gate.reason, *gate.shortfalls])
    findings: defaultdict[str, list[str]] = defaultdict(list)
    for each in masked_findings(audit.path):
        if len(findings[each["key"]]) < _FINDINGS_PER_RUN:
            line = f"{each['severity']}, step {each['onset_step']}: {one_line(each['explanation'], 500)}"
            findings[each["key"]].append(line)
    suite = SubElement(root, "testsuite", name="runs")
    columns = ("key", "trajectory_id", "task_id", "is_anomaly", "anomaly_type", "rationale")
    for runs in scan(audit.path, "trajectories").select(*columns, lacks_a_verdict=LACKS_A_VERDICT).collect_batches():
        suite.extend([_case(run, findings.get(run["key"], [])) for run in runs.iter_rows(named=True)])
    for element in (*root, root):
        tags = Counter(each.tag for each in element.iter())
        element.attrib.update({name: str(tags[tag]) for name, tag in {"tests": "testcase", **_COUNTED}.items()})
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode").translate(_NOT_XML)}\n'


def _case(run: dict[str, Any], findings: Sequence[str]) -> Element:
    group = f"runs.{one_line(run['task_id'], 200)}" if run["task_id"] else "runs"
    case = Element("testcase", classname=group, name=f"{one_line(run['trajectory_id'], 200)} [{run['key']}]")
    if run["is_anomaly"] is None:
        tag = "error" if run["lacks_a_verdict"] else "skipped"
        SubElement(case, tag, message=f"Not judged. {one_line(run['rationale'] or '', 500)}")
    elif run["is_anomaly"]:
        lines = findings or ["Flagged, with no step named."]
        SubElement(case, "failure", message=lines[0], type=run["anomaly_type"] or "anomaly").text = "\n".join(lines)
    return case
