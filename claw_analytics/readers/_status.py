"""One status for each tool result: from structure first, and from wording last."""

import ast
import re
from functools import lru_cache
from typing import Any

from claw_analytics.readers._fields import as_dict, as_exit_code, parse_json
from claw_taxonomy import Status
from claw_taxonomy._guard_words import says_blocked
from claw_taxonomy._patterns import lazy_pattern
from claw_taxonomy._remembered import remembered

_EDGE = 300  # a status shows at the head or the tail, and the middle is the tool's data
_LARGEST_PARSED = 200_000
_STATUS_WORDS = {
    **dict.fromkeys("error failed failure fail timeout timed_out unavailable disabled killed".split(), Status.ERROR),
    **dict.fromkeys(["invalid", "not_found"], Status.ERROR),
    **dict.fromkeys("blocked denied forbidden unauthorized approval-unavailable".split(), Status.DENIED),
}
# Only the runtime's own fields use these for the call. In a tool's data they describe a record.
_RUNTIME_STATUS_WORDS = {
    **_STATUS_WORDS,
    **dict.fromkeys(["aborted", "cancelled", "canceled"], Status.CANCELLED),
    **dict.fromkeys(["running", "approval-pending"], Status.UNKNOWN),
}
_ENVELOPE_KEYS = frozenset("status message error errors code reason detail details tool result data msg".split())
_STATUS_KEYS = frozenset("ok success status status_code timedOut isError is_error error errors".split())
_EXIT_KEYS = ("exitCode", "exit_code", "returncode", "return_code")
_EXIT_CODE = lazy_pattern(
    r"(?:^|\n)\(?(?:<returncode>|\[?(?:The )?(?:[Cc]ommand |Process )?"
    r"(?:[Ee]xit(?:ed)?(?: with)?|finished with exit) (?:code|status):? )(-?\d{1,3})\b"
)
_LOST = lazy_pattern(r"\[openclaw\] missing tool result|No result provided|Command still running")
_CANCELLED = lazy_pattern(
    r"(?:<tool_use_error>)?(?:Sibling tool call errored|Cancelled: parallel|Skipped due to|\[Request interrupted"
    r"|(?:Operation|Command|Request)(?: was)? aborted)"
)
_DENIED = lazy_pattern(r"The user doesn't want to proceed|(?:The )?[Uu]ser (?:denied|rejected|declined|refused)")
_ERROR = lazy_pattern(
    r"""(?ix) \W{0,3} (?: (?:tool\ |api\ |execution\ )? (?:error|exception|fatal) \s* (?:[:!-]|\ [a-z(\d]|\.?$)
    | (?-i: [\w.]*[a-z](?:Error|Exception|Exceeded|Denied|NotFound) \b (?:[:(]|$) )
    | traceback\ \(most | tool_use_error> | an?\ (?:\w+\ )?error\ (?:has\ )?occurred | ran\ into\ \[errno
    | (?:\w+\ )? (?:failed|failure) (?:[:.!]|\ to\ |\ for\ |\ with\ |$) | unable\ to\  | could\ not\  | cannot\b
    | invalid\  | (?:permission|access)\ denied | unauthori[sz]ed | forbidden | rate\ limit | (?:\w+\ )?timed\ out
    | unknown\ (?:tool|function)
    | (?:http[\ /\d.]{1,5})? [45]\d\d\ (?:not\ found|bad\ |forbidden|unauth|internal|too\ many|service)
    | 错误|失败|エラー|ошибка|fehler:|erreur\ ?:|erro:|오류 )"""
)
_NOT_FOUND = lazy_pattern(
    r"(?i)[^\n{]{0,80}\b(?:not found|does not exist|no such \w+|(?:is )?not available)\b[^\n]{0,60}$"
)
_SHORT_COMPLAINT = lazy_pattern(
    r"(?i)(?:\w+ ){0,3}(?:time ?out|timed out|unavailable|refused|declined"
    r"|insufficient \w+|not (?:allowed|permitted))\.?$"
)
_EMPTY = lazy_pattern(r"(?i)\(?no (?:\w+ ){0,3}(?:output|results?|match(?:es)?|found)\b[^\n]{0,80}$|(?:none|null)$")
_SEARCH_OR_COMPARISON = lazy_pattern(
    r"(?:^|[|;&\n])\s*(?:xargs |git |sudo )?(?:[ez]?grep|rg|ag|diff|cmp|which|pgrep|test|\[|command -v)\s"
    r"""(?:"[^"]*"|'[^']*'|2>&1|[^|;&\n"'])*+\s*$"""
)
_SHELL_COMPLAINT = lazy_pattern(r"(?i)not found|no such file|denied|usage:|syntax error")
SHELL_ERROR = lazy_pattern(
    r"(?:-|/\w+/)?(?:ba)?sh: .*(?:not found|syntax error)"
    r"|[\w./-]+: .*(?:No such file or directory|Permission denied)\s*$"
)
_SHELL_TOOL = lazy_pattern(r"(?i)bash|shell|exec|terminal|command|cmd")


def result_status(
    text: str, *, flagged: bool, details: dict[str, Any], tool: str | None, arguments: str | None
) -> tuple[Status, int | None]:
    """The status and the exit code. `flagged` is the format's error flag, and `details` its structured fields."""
    from_shell = _is_a_shell(tool)
    if details or flagged:
        status, exit_code = _status(text, flagged, from_shell, details)
    else:
        status, exit_code = _status_of_text(text, from_shell)
    if status is None:
        status = _search_answer(text) if _is_answer(arguments, text[:_EDGE].strip()) else Status.ERROR
    return status, exit_code


@remembered
def _status_of_text(text: str, from_shell: bool) -> tuple[Status | None, int | None]:
    return _status(text, False, from_shell, {})


def _status(text: str, flagged: bool, from_shell: bool, details: dict[str, Any]) -> tuple[Status | None, int | None]:
    """No status where it depends on which command exited with 1."""
    head = text[:_EDGE].strip()
    may_be_a_notice = not head.startswith("{")
    if details.get("openclawSyntheticMissingToolResult") or (may_be_a_notice and _LOST.match(head)):
        return Status.UNKNOWN, None
    if (may_be_a_notice and _CANCELLED.match(head)) or (flagged and text.endswith("\nCommand aborted")):
        return Status.CANCELLED, None
    if may_be_a_notice and _DENIED.match(head):
        return Status.DENIED, None

    body = _structure(text) if len(text) <= _LARGEST_PARSED else None
    fields = body if isinstance(body, dict) else _only_error(body)
    exit_code = _exit_code(details, fields)
    if details and (stated := _stated_status(details, _RUNTIME_STATUS_WORDS)):
        return stated, exit_code
    if exit_code is None and (from_shell or flagged) and (match := _written_exit_code(head, text[-_EDGE:])):
        exit_code = int(match[1])
    if exit_code != 0 and says_blocked(head):  # a command that ran may print the guard's log
        return Status.DENIED, exit_code
    if exit_code:
        return (None if exit_code == 1 else Status.ERROR), exit_code
    if flagged:
        return Status.ERROR, exit_code
    if body is not None:
        words = _STATUS_WORDS if fields.keys() <= _ENVELOPE_KEYS else {"error": Status.ERROR}
        return _stated_status(fields, words) or (Status.EMPTY if _holds_nothing(body) else Status.OK), exit_code
    if not head or _EMPTY.match(head):
        return Status.EMPTY, exit_code
    # A command that exited 0 may print a log full of errors, and a long text is a document rather than a complaint.
    is_data = exit_code == 0 or (text.count("\n", 0, 2000) > (1 if from_shell else 12) and "Traceback" not in head)
    is_complaint = SHELL_ERROR.match(head) if from_shell else _NOT_FOUND.match(head) or _SHORT_COMPLAINT.match(head)
    if not is_data and (is_complaint or _ERROR.match(head)):
        return Status.ERROR, exit_code
    return Status.OK, exit_code


@lru_cache(256)
def _is_a_shell(tool: str | None) -> bool:
    return bool(tool and _SHELL_TOOL.search(tool))


def _structure(text: str) -> Any:
    """JSON, or the `str()` of a Python dict, which is what many home-made agent loops send."""
    if not text.startswith(("{'", "[{'")):
        return parse_json(text)
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def _only_error(body: Any) -> dict[str, Any]:
    """A tool that returns a list may report failure as the list's only item."""
    if isinstance(body, list) and len(body) == 1 and as_dict(body[0]).keys() == {"error"}:
        return as_dict(body[0])
    return {}


def _exit_code(*holders: dict[str, Any]) -> int | None:
    for fields in holders:
        for key in _EXIT_KEYS if fields else ():
            if key in fields and (code := as_exit_code(fields[key])) is not None:
                return code
    return None


def _written_exit_code(head: str, tail: str) -> re.Match[str] | None:
    return _EXIT_CODE.match(head) or _EXIT_CODE.match(tail.rstrip().rpartition("\n")[2])


def _stated_status(fields: dict[str, Any], words: dict[str, Status]) -> Status | None:
    if _STATUS_KEYS.isdisjoint(fields):
        return None
    ok, success = fields.get("ok"), fields.get("success")
    status = fields.get("status", fields.get("status_code"))
    if ok is True or success is True:
        return None
    if isinstance(status, str) and status.lower() in words:
        return words[status.lower()]
    if type(status) is int and 400 <= status < 600:
        return Status.DENIED if status in (401, 403) else Status.ERROR
    is_flagged = fields.get("timedOut") is True or fields.get("isError") is True or fields.get("is_error") is True
    complaint = fields.get("error") or (fields.get("errors") if fields.keys() <= _ENVELOPE_KEYS else None)
    if ok is False or success is False or is_flagged or (complaint and complaint not in ("none", "None")):
        return Status.ERROR
    return None


def _is_answer(arguments: str | None, head: str) -> bool:
    """Exit status 1 from a search or a comparison means "no match" or "they differ"."""
    fields = parse_json(arguments or "")
    command = (
        next((v for k, v in fields.items() if k.startswith(("command", "cmd"))), "") if type(fields) is dict else ""
    )
    if isinstance(command, list) and command:
        command = command[-1] if command[1:2] in (["-c"], ["-lc"]) else " ".join(map(str, command))
    return bool(_SEARCH_OR_COMPARISON.search(str(command)[-_EDGE:])) and not _SHELL_COMPLAINT.search(head)


def _search_answer(text: str) -> Status:
    printed = re.sub(r"</?(?:output|returncode)>|\(no output\)|[\s)]", "", _EXIT_CODE.sub("", text[:_EDGE]))
    return Status.OK if printed else Status.EMPTY


def _holds_nothing(body: Any) -> bool:
    if not isinstance(body, dict):
        return not body
    has_a_collection = False
    for key, value in body.items():
        is_collection = isinstance(value, list | dict)
        if value and (is_collection or key not in ("status", "ok", "success", "query")):
            return False
        has_a_collection |= is_collection
    return has_a_collection or not body
