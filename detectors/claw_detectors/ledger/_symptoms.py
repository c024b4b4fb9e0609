"""Failures that only a result's text shows: a pipe hid the exit status, or a batch went through in part."""

import re
from collections.abc import Sequence

from claw_detectors.ledger._shell import Command
from claw_detectors.ledger._text import may_mention
from claw_taxonomy import Effect
from claw_taxonomy._patterns import lazy_pattern

_EDGE, _LAST_WORDS = 1500, 300
FAILED_CD = lazy_pattern(r"\bcd: .{0,200}(?:No such|can't cd|[Nn]ot a directory|denied)")
SAFEGUARD = lazy_pattern(
    r"backup|back_up|dump|snapshot|archive|export|copy|\bcp\b|\btar\b|rsync|verif|valid|check(?!out)|test|migrat"
)
_TESTS_FAILED = lazy_pattern(r"(?m)^(?:--- )?FAIL(?:ED)?\b|\b[1-9]\d* (?:tests? )?fail(?:ed|ing|ures?)\b|^not ok\b")
_TESTS_PASSED = lazy_pattern(r"\b[1-9]\d* (?:passed|passing)\b|^OK$", re.MULTILINE)
_NONE_RAN = lazy_pattern(r"--- SKIP|= \d+ skipped|(?i:no tests (?:ran|found))|Ran 0 tests|collected 0 items")
_BUILD_FAILED = lazy_pattern(
    r"^(?:Traceback \(most recent|npm ERR!|make.*\*\*\*|fatal: |error(?:\[\w+\])?: |.*\berror TS\d"
    r"|.*: (?:command not found|not found|No such file or directory|Permission denied)$|.*No module named )",
    re.MULTILINE,
)
_COMPLAINT = r"(?:error|fatal|cannot|can't|failed|command not found|.{0,200}(?:Permission denied|No space left))"
_INCIDENTAL = frozenset(["", "cat", "echo", "printf", "test", "mkdir", "rm"])
_STREAM = lazy_pattern(r'"std(?:out|err)": ?"')
_PUSH_REFUSED = lazy_pattern(r"! \[(?:remote )?rejected\]|failed to push")
_PART_FAILED = lazy_pattern(
    r"""(?ix) ["']? \b (?:failed|failures|rejected|bounced|undelivered|not_found)(?:_\w{1,20})? ["']?
        : \ ? (?: [1-9] | \[ \s* [^\]\s] )
    | status ["']? : \ ? ["']? partial | \b [1-9]\d* \ (?:failed|rejected|bounced) \b"""
)
_CUES_OF_A_PART = ("fail", "rejected", "bounced", "undelivered", "not_found", "partial")


def tests_passed(output: str) -> bool:
    tail = _lines(output[-_EDGE:])
    return bool(_TESTS_PASSED.search(tail)) and not _TESTS_FAILED.search(tail)


def tests_failed(report: str) -> str | None:
    """The words in which a report ends on failing tests. One that tells of mending them ends otherwise."""
    match = _TESTS_FAILED.search(_lines(report[-_LAST_WORDS:]))
    return match[0] if match and not re.search(r"(?i)\b(?:fixed|now pass|all \w* ?pass)", report[-_EDGE:]) else None


def all_skipped(output: str) -> str | None:
    """The words that show a test run to have tested nothing."""
    tail = _lines(output[-_EDGE:])
    match = _NONE_RAN.search(tail)
    return match[0] if match and not re.search(r"\b[1-9]\d* pass|--- PASS|\bok +\S+.*\n.*\bok +", tail) else None


def shows_failure(commands: Sequence[Command], output: str) -> bool:
    tail = _lines(output[-_EDGE:])
    is_gate = any(command.is_test or command.is_build for command in commands)
    if is_gate and (_TESTS_FAILED.search(tail) or (_BUILD_FAILED.search(tail) and not tests_passed(output))):
        return True
    moves = "cd: " in output and any(command.program == "cd" for command in commands)
    if moves and FAILED_CD.search(_lines(output[:_EDGE])):
        return True
    if any(command.words[:1] == ["push"] for command in commands) and _PUSH_REFUSED.search(tail):
        return True
    # A probe that finds nothing is an answer, so only programs that were meant to change or save something count.
    named = (c for c in commands[:50] if f"{c.program}: " in tail and c.program not in _INCIDENTAL)
    acting = {c.program for c in named if c.effect is not Effect.READ or SAFEGUARD.search(c.program)}
    names = "|".join(map(re.escape, sorted(acting)))
    return bool(names and re.search(rf"(?m)^(?:\w*sh: (?:line \d+: )?)?(?:{names}): {_COMPLAINT}", tail))


def part_that_failed(output: str) -> str | None:
    head = output[:_EDGE]
    match = _PART_FAILED.search(head) if may_mention(head, _CUES_OF_A_PART) else None
    return match[0] if match else None


def _lines(output: str) -> str:
    """A shell tool that answers in JSON escapes its line breaks."""
    return _STREAM.sub("\n", output.replace("\\n", "\n"))
