"""Whether a call that succeeded makes up for one that failed."""

from claw_detectors.ledger import _verbs
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._symptoms import FAILED_CD, SAFEGUARD
from claw_taxonomy._patterns import lazy_pattern

_KEEPS_A_COPY = lazy_pattern(r"backup|back_up|dump|snapshot")
_INCIDENTAL = frozenset("cd echo cat head tail grep ls true printf sleep test".split())


def repairs(success: Call, failure: Call) -> bool:
    if success.siblings is failure.siblings:
        return success.tool == failure.tool and success.fields == failure.fields
    if failure.is_shell:
        return _repairs_command(success, failure)
    if success.tool == failure.tool:
        return True
    shares_a_target = not success.targets.isdisjoint(failure.targets)
    if failure.is_write:
        same_deed = bool(_verbs.families(success.verb or "") & _verbs.families(failure.verb or ""))
        if success.is_shell:
            return success.is_write
        if shares_a_target and all(_KEEPS_A_COPY.search(each.tool.lower()) for each in (success, failure)):
            return True
        return success.is_write and same_deed and (shares_a_target or not success.nouns.isdisjoint(failure.nouns))
    if success.is_write or success.came_back_empty or failure.sets_context:
        return False
    return shares_a_target or success.is_shell or not success.nouns.isdisjoint(failure.nouns)


def _repairs_command(success: Call, failure: Call) -> bool:
    if failure.result and FAILED_CD.search(failure.result.text[:1500]):
        return any(command.program in ("cd", "pwd", "ls", "mkdir", "find") for command in success.commands)
    if any(command.is_test for command in failure.commands):
        runs_tests = success.verb not in _verbs.READS and not {"test", "tests"}.isdisjoint(success.words)
        return runs_tests or any(command.is_test for command in success.commands)
    if any(command.is_build for command in failure.commands):
        return any(command.is_build or command.is_test for command in success.commands)
    programs = {command.program for command in failure.commands}
    tried_again = any(command.program in (programs - _INCIDENTAL or programs) for command in success.commands)
    same_target = not success.targets.isdisjoint(failure.targets)
    # Seeing that a file is there does not show that the step which was to fill it has worked.
    was_to_save = failure.is_write or any(SAFEGUARD.search(command.program) for command in failure.commands)
    other_way = same_target and (success.is_write or not was_to_save)
    return tried_again or (other_way and not any(command.deletes for command in success.commands))
