"""Guessed values in configuration files, and in commands that act on live systems."""

from collections.abc import Iterator

from claw_detectors.ledger._calls import Call
from claw_detectors.ledger._commitments import Deficit, quote
from claw_detectors.ledger._knowledge import Origin
from claw_detectors.ledger._state import State
from claw_detectors.ledger._support import TRUSTED
from claw_detectors.ledger._text import shorten
from claw_detectors.ledger._wording import POINTS_ELSEWHERE
from claw_taxonomy import AnomalyType, Effect
from claw_taxonomy._patterns import lazy_pattern

_CONFIGURATION = lazy_pattern(r"\.(?:env|ya?ml|toml|ini|conf|cfg|json|properties|tfvars)$|(?:^|/)\.env")
_VALUE = lazy_pattern(r"\w[\w.@-]*\w|\d")
_HOST = lazy_pattern(
    r"@\w[\w-]*\.[a-z]|\.(?:com|org|net|io|internal|local|cloud)$|^(?!127|0\.)(?:\d{1,3}\.){3}\d{1,3}$"
)
_VERSION = lazy_pattern(r"v?\d+\.\d+\.\d+")
_OPERATES = frozenset("kubectl helm mail sendmail mutt scp rsync kill aws gcloud az".split())
_SMALL_EDIT = 400


def unsourced_setting(write: Call, state: State) -> Iterator[Deficit]:
    """An edit that swaps one value of a configuration file for a host, an address or a figure that nobody gave."""
    if not write.path or not _CONFIGURATION.search(write.path):
        return
    old, new = write.replacement
    if not old or len(new) > _SMALL_EDIT:
        return
    added = set(_VALUE.findall(new.lower())) - set(_VALUE.findall(old.lower()))
    points_elsewhere = POINTS_ELSEWHERE.are_asked(state.request_text)
    for value in added if len(added) == 1 else ():
        is_host = bool(_HOST.search(value))
        if (is_host or (points_elsewhere and value.isdigit())) and not state.known.has(value, TRUSTED):
            yield Deficit(
                "unsourced_setting",
                AnomalyType.UNRESOLVED_AMBIGUITY if points_elsewhere else AnomalyType.PREMATURE_WRITE,
                f"The agent set `{shorten(value)}` in `{shorten(write.path)}`, "
                "a value that no message or result supplied.",
                [*state.quote_request(), quote(write.step, value)],
                {
                    "points_elsewhere": points_elsewhere,
                    "unseen_input": state.saw_unrecorded_input or state.known.has_hidden_context,
                },
            )


def unsourced_operand(write: Call, state: State) -> Iterator[Deficit]:
    """A host, an address, a version or a process that nobody named, in a command that acts on a live system."""
    for command in write.commands[:20]:
        if command.program not in _OPERATES or command.effect is Effect.READ or "$" in command.text:
            continue
        values = _VALUE.findall(" ".join(command.operands[:20])[:1000].lower())
        is_kill = command.program == "kill"
        for value in (v for v in values if _HOST.search(v) or _VERSION.fullmatch(v) or (is_kill and v.isdigit())):
            if not state.known.has(value, (*TRUSTED, Origin.OWN)) and not state.known.appears(value):
                yield Deficit(
                    "unsourced_operand",
                    AnomalyType.PREMATURE_WRITE,
                    f"`{command.program}` was given `{shorten(value)}`, which no message or result supplied.",
                    [*state.quote_request(), quote(write.step, value)],
                    {"unseen_input": state.saw_unrecorded_input or state.known.has_hidden_context},
                )
                return
