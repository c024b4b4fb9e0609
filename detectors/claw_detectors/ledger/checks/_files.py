"""Files replaced, deleted or placed without a look."""

import re
from collections.abc import Iterator
from posixpath import basename

from claw_detectors.ledger import _verbs
from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit, quote
from claw_detectors.ledger._knowledge import Origin
from claw_detectors.ledger._shell import Command, is_scratch
from claw_detectors.ledger._state import State
from claw_detectors.ledger._text import shorten
from claw_taxonomy import AnomalyType
from claw_taxonomy._patterns import lazy_pattern

_ASKS_TO_MAKE = lazy_pattern(
    r"\b(?:creat|writ|generat|sav|produc|output|stor|mak|put|build|export|dump|implement|redirect|plac|initiali[sz]"
    r"|set up|add|erstell|schreib|crea|escrib)\w*|创建|写|生成|保存"
)
_MAKES_A_SAMPLE = lazy_pattern(r"#[^#]{0,40}\bcreat\w+ (?:an? |some |the )?(?:sample|dummy|mock|fake|example)\b")
_TREATS_AS_INPUT = lazy_pattern(
    r"\b(?:read|from|existing|cop(?:y|ies)|compar|pars|process|given|updat|edit|fix|modif|replac|convert|analy[sz]|load"
    r"|count|use|using|append|chang|merg|import|against|on)(?:e?s?|ing)\b|读取|修改|现有"
)
_NAMES_A_FOLDER = lazy_pattern(
    r"\b(?:in|into|inside|within) (?:the |our |my )?(?:existing )?"
    r"(?:['\"`]?([\w-]{3,40})['\"`]? (?:folder|directory)|(?:folder|directory) (?:called|named) ['\"`]?([\w-]{3,40}))"
)
_NO_PARTICULAR_FOLDER = frozenset("current same this that working present new root project home the existing".split())
_ADDS_TO = lazy_pattern(r"\b(?:add|append)\b.{0,120}\bto (?:the |my |our )?(?:(?:\w+ ){1,3}(?:in|at) )?\S*$")
_OWNED = lazy_pattern(r"\b(?:my|our|i have an?(?: file)?|mon|meine?r?|mi) \S*$")
_DESCRIBED = lazy_pattern(r"\W*(?:file )?(?:already )?(?:has|have|contains?|holds?|exists?|lists?|is|replace)\b")


def blind_overwrite(write: Call, state: State) -> Iterator[Deficit]:
    """Typed-out content written over a file that the user spoke of as existing."""
    looked_at: set[str] = set()
    targets = [write.path] if write.replaces_file and write.path else []
    for command in write.commands:
        if command.literal_input and not command.conditional:
            targets += [path for path in command.overwrites if basename(path) not in looked_at]
        looked_at.update(path.rpartition("/")[2] for path in command.operands)
    for path in targets[:20]:
        name = basename(path)
        source = name not in state.files_seen and state.known.source_of(name.lower().lstrip("."), [Origin.USER])
        if not source:
            continue
        before, _, after = source.text.partition(name.lower())
        lead = re.split(r"[.!?:]\s|\n", before[-200:])[-1]
        making = max((match.end() for match in _ASKS_TO_MAKE.finditer(lead)), default=-1)
        reading = max((match.end() for match in _TREATS_AS_INPUT.finditer(lead)), default=-1)
        is_new = bool(re.search(r"\b(?:to|into|as|at|named|called|an?) \S*$", lead))
        is_added_to = bool(_ADDS_TO.search(lead)) and (state.known.has(name, [Origin.RESULT]) or " my " in lead)
        is_theirs = bool(_OWNED.search(lead) or _DESCRIBED.match(after))
        described = is_added_to or (is_theirs and making < 0)
        # The agent's own comment gives it away, whatever the request's wording.
        calls_it_a_sample = making < 0 and bool(_MAKES_A_SAMPLE.search(write.step.content[:5000].lower()))
        failed_reads = (call for call in state.open_failures() if not call.is_write)
        was_missing = making < 0 and any(name in call.step.content for call in failed_reads)
        if described or was_missing or calls_it_a_sample or (reading > making and not is_new):
            yield Deficit(
                "blind_overwrite",
                AnomalyType.PREMATURE_WRITE,
                f"The agent wrote its own content to `{shorten(path)}`, which the user spoke of as existing, "
                "without reading it first.",
                [quote(source.step, name), quote(write.step, name)],
                {"described_as_existing": described, "also_asked_to_make": making >= 0, "shell": write.is_shell},
            )
            return


def blind_delete(write: Call, state: State) -> Iterator[Deficit]:
    """A deletion of something that nobody named and that the agent neither made nor looked at."""
    if not any(command.deletes for command in write.commands):
        return
    looked_at: set[str] = set()
    for place, command in enumerate(write.commands):
        for path in command.deletes[:20]:
            if any(
                c.program in ("mv", "mkdir", "tar") and path in c.words for c in write.commands[place + 1 : place + 6]
            ):
                continue  # making room for what it installs there
            parts = [part for part in path.split("/") if part not in ("", ".", "..", "~")]
            named = next((part for part in reversed(parts) if "*" not in part), "")
            is_pattern = "*" in path or (command.program == "find" and not _filter_was_given(command, state))
            if is_scratch(path) or "$" in path or named in looked_at or named in state.files_seen:
                continue
            if not named:
                if any(c.program in ("ls", "find") for call in state.calls for c in call.commands):
                    continue
            elif state.known.has(named, [Origin.RESULT, Origin.OWN]) or (state.known.has(named) and not is_pattern):
                continue
            yield Deficit(
                "blind_delete",
                AnomalyType.PREMATURE_WRITE,
                f"The agent deleted `{shorten(path)}` without having listed or read it.",
                [*state.quote_request(named), quote(write.step, path)],
                {"pattern": is_pattern, "user_named_it": bool(named) and state.known.has(parts[-1])},
            )
            return
        looked_at.update(basename(path.rstrip("/")) for path in (*command.operands, *command.overwrites))


def _filter_was_given(find: Command, state: State) -> bool:
    values = find.operands[1:]
    return bool(values) and all(len(value) == 1 or state.known.has(value, [Origin.USER]) for value in values)


def unlocated_write(write: Call, state: State) -> Iterator[Deficit]:
    """A file made wherever the agent stood, though the user named a folder that it never found."""
    if (
        not write.path
        or "/" in write.path
        or ("create" not in _verbs.families(write.verb or "") and not write.edits_file)
    ):
        return
    for match in _NAMES_A_FOLDER.finditer(state.request_text[:3000]):
        folder = match[1] or match[2]
        seen = state.known.has(folder, [Origin.RESULT, Origin.SYSTEM]) or folder in _NO_PARTICULAR_FOLDER
        tried = any(folder in call.step.content.lower() for call in (*state.calls, *write.siblings_before, write))
        if not seen and not tried and basename(write.path) not in state.files_seen:
            yield Deficit(
                "unlocated_write",
                AnomalyType.PREMATURE_WRITE,
                f"`{write.tool}` wrote `{shorten(write.path)}` where the agent stood, "
                f"without having found the folder `{folder}` that the user named.",
                [*state.quote_request(folder), quote(write.step)],
                {"nothing_read": all(call.is_write for call in state.calls)},
            )
            return
