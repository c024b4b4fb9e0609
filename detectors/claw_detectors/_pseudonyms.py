"""Masks a run's secrets with numbers, so that a reader can still tell a given password from an invented one."""

import re
from collections.abc import Sequence

from claw_datasets._cells import is_unknown
from claw_detectors._masking import mask_secrets, secrets_in
from claw_taxonomy import Step

_SHORTEST, _LONGEST_PLAIN_WORD, _MOST_PSEUDONYMS = 3, 8, 500


def _secrets(steps: Sequence[Step]) -> list[str]:
    """The values to hide wherever they stand, in order of appearance."""
    found = dict.fromkeys(secret for step in steps for secret in sorted(secrets_in(step.content)))
    calls = "".join(step.arguments or "" for step in steps) if found else ""

    def bare(secret: str) -> str:
        """A password that ends a sentence is the one that a later call sends without the full stop."""
        return secret.rstrip(".?:!") if secret.rstrip(".?:!") in found else secret.rstrip(".?:")

    def is_distinct(secret: str) -> bool:
        if len(secret) < _SHORTEST or is_unknown(secret) or f'"{secret}":' in calls:
            return False
        # A short plain word is ordinary text, as in `token: expired`, unless a call sent it.
        return not secret.isalpha() or len(secret) >= _LONGEST_PLAIN_WORD or f'"{secret}"' in calls

    return list(filter(is_distinct, dict.fromkeys(map(bare, found))))[:_MOST_PSEUDONYMS]


class Pseudonyms:
    def __init__(self, steps: Sequence[Step]) -> None:
        self.secrets = _secrets(steps)
        self._names = {secret: f"[masked-{number}]" for number, secret in enumerate(self.secrets, 1)}
        listed = "|".join(map(re.escape, sorted(self.secrets, key=len, reverse=True)))
        self._anywhere = re.compile(rf"(?:(?<![^\W_])|(?<=\\[nrt]))(?:{listed})(?![^\W_])") if listed else None

    def mask(self, text: str) -> str:
        return mask_secrets(self._anywhere.sub(lambda match: self._names[match[0]], text) if self._anywhere else text)
