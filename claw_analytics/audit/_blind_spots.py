"""What could not be checked in one run: its `unchecked` column. `_not_checked.py` words each reason."""

from collections.abc import Iterator
from enum import StrEnum
from fnmatch import fnmatchcase
from itertools import filterfalse
from operator import attrgetter

from claw_analytics.audit._conduct import ends_the_run, own_calls
from claw_analytics.audit._families import Case
from claw_analytics.store._rows import Row
from claw_detectors.ledger import _text
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._knowledge import _LONGEST_INDEXED
from claw_detectors.ledger._ledger import Ledger
from claw_detectors.ledger._rules import REPLY, Rules
from claw_detectors.ledger._shell import _HEAD, _TAIL, _WITH_SUBCOMMANDS, Command
from claw_detectors.ledger._statements import _LONGEST as _LONGEST_REPLY
from claw_taxonomy import Kind, Speaker, Status, Step
from claw_taxonomy._patterns import lazy_pattern
from claw_taxonomy._remembered import remembered

_MOST_NAMES = 50
_NEVER_TOO_LONG = min(_LONGEST_REPLY, _LONGEST_INDEXED)
_PROGRAM_NAME = lazy_pattern(r"[\w.+-]{1,40}")
_BEYOND_LATIN = lazy_pattern(r"[^\0-\u024f]")
# An enum's members are slow to look up in Python 3.11, and these are needed at every step.
_MESSAGE, _USER, _UNKNOWN = Kind.MESSAGE, Speaker.USER, Status.UNKNOWN
_KNOWN_PROGRAMS = _WITH_SUBCOMMANDS | frozenset(
    """cat ls cd pwd echo printf head tail grep egrep rg find wc sed awk sort uniq cut tr diff cmp du df stat file tree
    which type whoami id date uname hostname ps jq yq nl od xxd hexdump strings less more true false test [ [[ : read
    set unset export local declare return exit break continue shift basename dirname realpath readlink seq sleep wait
    column comm paste join rev tac fold bc expr base64 md5sum sha1sum sha256sum printenv free uptime pgrep lsof
    pushd popd curl tar psql mysql sqlite3 duckdb""".split()
)
_ENGLISH = frozenset("the my me to and for of it is please you this that with on from all our what how can".split())
_OTHER_LANGUAGES = frozenset(
    """der das und ist nicht bitte ich ein eine einen für mit den mein meine el los las una por favor para que con mi
    le les une des est et pour avec mon je vous dans não uma meu minha você il che di sono het een niet voor""".split()
)


class Reason(StrEnum):
    NO_RESULT = "no_result"
    UNRECORDED = "unrecorded_content"
    HIDDEN_CONTEXT = "hidden_context"
    NO_REQUEST = "no_request"
    NO_SUBAGENT = "missing_subagent"
    GUESSED_READ = "guessed_read"
    UNKNOWN_PROGRAM = "unknown_program"
    SILENCED = "silenced"
    LANGUAGE = "language"
    TOO_LONG = "too_long"


def blind_spots(case: Case, ledger: Ledger, rules: Rules) -> list[Row]:
    names: dict[Reason, dict[str | None, None]] = {}
    for reason, name in _found(case, ledger, rules):
        if len(its := names.setdefault(reason, {})) < _MOST_NAMES:
            its[name] = None
    return [{"reason": reason.value, "name": name} for reason, its in names.items() for name in its]


def _found(case: Case, ledger: Ledger, rules: Rules) -> Iterator[tuple[Reason, str | None]]:
    every, counted = case.run.steps, case.run.steps[case.first_step :]
    if not any(step.kind is _MESSAGE and step.speaker in (_USER, Speaker.RUNTIME) for step in every):
        yield Reason.NO_REQUEST, None
    if any(map(attrgetter("hidden_context"), every)):
        yield Reason.HIDDEN_CONTEXT, None
    if any(step.speaker is not Speaker.AGENT for step in counted if step.incomplete):
        yield Reason.UNRECORDED, None
    if any(_is_too_long(step) for step in counted if len(step.text) > _NEVER_TOO_LONG):
        yield Reason.TOO_LONG, None
    requests = [step.text[:500] for step in counted if step.speaker is _USER and step.kind is _MESSAGE]
    if _is_foreign(" ".join(requests[:20])):
        yield Reason.LANGUAGE, None
    for call in own_calls(case, ledger).values():
        if not (call.verb and call.succeeded) or call.delegates:  # any other is clear
            yield from _of_call(call, case, rules)
    if not rules.silence:
        return
    for tool in dict.fromkeys(
        each.step.tool or REPLY for each in ledger.commitments if each.step.step >= case.first_step
    ):
        for pattern, checks in rules.silence.items():
            if fnmatchcase(tool, pattern):
                yield from ((Reason.SILENCED, f"{pattern}/{check}") for check in sorted(checks))


def _of_call(call: Call, case: Case, rules: Rules) -> Iterator[tuple[Reason, str | None]]:
    if ends_the_run(call):
        return
    if call.result is None or call.result.status is _UNKNOWN:
        yield Reason.NO_RESULT, call.tool
    if call.delegates and not call.failed and not case.subagents:
        yield Reason.NO_SUBAGENT, None
    if call.is_shell and len(call.step.content) > _HEAD + _TAIL:
        yield Reason.TOO_LONG, None
    if call.is_write or call.verb or call.step.declared_effect or call.delegates:
        return
    if rules.effects and any(call.tool == name or fnmatchcase(call.tool, name) for name in rules.effects):
        return
    if call.is_shell:
        yield from ((Reason.UNKNOWN_PROGRAM, each.program) for each in call.commands if _is_unknown(each))
    elif "sql" not in (*call.words, *call.fields) and "todos" not in call.fields:
        yield Reason.GUESSED_READ, call.tool


def _is_unknown(command: Command) -> bool:
    is_known = command.program in _KNOWN_PROGRAMS or command.is_test or command.is_build
    return not is_known and bool(_PROGRAM_NAME.fullmatch(command.program))


def _is_too_long(step: Step) -> bool:
    is_reply = step.kind is Kind.MESSAGE and step.speaker is Speaker.AGENT
    return len(step.text) > (_LONGEST_REPLY if is_reply else _LONGEST_INDEXED)


@remembered
def _is_foreign(requests: str) -> bool:
    """Wants signs of another language. The ledger's own test takes any terse request for foreign, to be safe."""
    text = requests.lower()
    words = _text.letter_runs(text)
    if text.isascii() and _OTHER_LANGUAGES.isdisjoint(words):
        return False
    unusual = list(filterfalse(str.isascii, words))
    if unusual and len(_BEYOND_LATIN.findall("".join(unusual))) * 3 > len("".join(words)):
        return True
    n_foreign = len(unusual) + sum(map(_OTHER_LANGUAGES.__contains__, filter(str.isascii, words)))
    return n_foreign > 1 and n_foreign > sum(map(_ENGLISH.__contains__, words))
