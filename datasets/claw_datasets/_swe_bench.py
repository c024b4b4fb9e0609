"""SWE-bench's evaluation reports: one for a whole run, and a `report.json` for each instance."""

from typing import Any

# Later lists win: an instance whose environment broke is listed as unresolved too.
_VERDICTS = {
    "empty_patch_ids": False,
    "unresolved_ids": False,
    "resolved_ids": True,
    "error_ids": None,
    "infra_failure_ids": None,
}


def is_run_report(document: Any) -> bool:
    return isinstance(document, dict) and all(
        isinstance(document.get(name), list) for name in ("resolved_ids", "unresolved_ids")
    )


def is_instance_report(document: Any) -> bool:
    return (
        isinstance(document, dict)
        and bool(document)
        and all(isinstance(each, dict) and {"resolved", "patch_exists"} <= each.keys() for each in document.values())
    )


def report_rows(document: Any) -> list[dict[str, Any]] | None:
    """A report as rows of an outcomes file, or None if the document is no report."""
    if is_instance_report(document):
        return [
            {"id": instance, "resolved": None if each.get("infra_failure") is True else each["resolved"]}
            for instance, each in document.items()
        ]
    if not is_run_report(document):
        return None
    lists = {name: document[name] for name in _VERDICTS if isinstance(document.get(name), list)}
    verdicts = {str(instance): _VERDICTS[name] for name, instances in lists.items() for instance in instances}
    # An instance that is both resolved and not keeps both rows, so that the disagreement is reported.
    failed = map(str, document["unresolved_ids"])
    return [
        *({"id": instance, "resolved": verdict} for instance, verdict in verdicts.items()),
        *({"id": instance, "resolved": False} for instance in failed if verdicts[instance]),
    ]
