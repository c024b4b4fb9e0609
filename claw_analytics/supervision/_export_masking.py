"""Takes secrets out of a run that is to be passed on, and leaves it a run that the ledger reads as before."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from claw_analytics.audit._families import Case
from claw_analytics.readers._fields import encodable, parse_json
from claw_datasets._pool_rows import PooledRun
from claw_detectors._masking import MASK, mask_known, mask_secrets, secrets_in
from claw_detectors._pseudonyms import Pseudonyms
from claw_taxonomy import Step

_NAMES = ("trajectory_id", "parent_id", "format", "model", "task_id", "trial", "source")
_FOLDERS = re.compile(r"(?<![^\s(=,])(?:file://|~|[A-Za-z]:)?[/\\](?:[^/\\\n]*[/\\])+(?=[^/\\])")
_PSEUDONYM = re.compile(r"\[masked(?:-\d+)?\]")


def plain_name(name: str) -> str:
    """Ids and the names of local models are sometimes paths, of which only the end is kept."""
    return _FOLDERS.sub("", mask_secrets(encodable(name)))


class ExportMask:
    def __init__(self, case: Case) -> None:
        self._pseudonyms = Pseudonyms([step for steps in (case.run.steps, *case.subagents) for step in steps])
        self._mask = self._pseudonyms.mask

    def run(self, case: Case) -> PooledRun:
        run = case.run
        names: dict[str, Any] = {name: self.name(value) for name in _NAMES if (value := getattr(run, name))}
        masked = replace(run, **names, source_path="", steps=self._steps(run.steps))
        return PooledRun(masked, case.first_step, list(map(self._steps, case.subagents)))

    def name(self, name: str) -> str:
        return plain_name(self._mask(name))

    def prose(self, text: str) -> str:
        """A rationale may quote a secret without its name, or a part of one."""
        return mask_known(self._mask(encodable(text)), self._pseudonyms.secrets)

    def _steps(self, steps: Sequence[Step]) -> tuple[Step, ...]:
        return tuple(
            replace(
                step,
                text=self._text(step.text),
                arguments=step.arguments and self._text(step.arguments),
                tool=step.tool and self._mask(step.tool),
                call_id=step.call_id and self._mask(step.call_id),
            )
            for step in steps
        )

    def _text(self, text: str) -> str:
        masked = self._mask(text)
        if masked == text or parse_json(masked) is not None or (value := parse_json(text)) is None:
            return masked
        try:  # the mask broke the JSON, as it does in place of a number
            return encodable(json.dumps(self._value(value), ensure_ascii=False))
        except RecursionError:
            return masked

    def _value(self, value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            return {self._mask(key): self._value(each, key) for key, each in value.items()}
        if isinstance(value, list):
            return [self._value(each) for each in value]
        if value is None or isinstance(value, bool) or value == "":
            return value
        masked = self._text(str(value))
        if secrets_in(f'{name}: "some value"') and not _PSEUDONYM.fullmatch(masked):
            return MASK
        return value if masked == str(value) else masked
