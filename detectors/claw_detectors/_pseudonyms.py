"""Masks a run's secrets with numbers, so that a reader can still tell a given password from an invented one."""

import json
import re
from collections.abc import Sequence
from urllib.parse import quote

from claw_datasets._cells import is_unknown
from claw_detectors._masking import mask_secrets, secrets_in
from claw_taxonomy import Step

_SHORTEST, _LONGEST_TICKER, _LONGEST_PLAIN_WORD, _MOST_PSEUDONYMS = 3, 5, 8, 500
_URL_PASSWORD = re.compile(r"^[^\s/:@]{0,100}:([^\s/@]{6,200})$")
_WHOLE_VALUE = re.compile(r'^"([^\s"\\]*[&,;)}][^\s"\\]+)"')
_NUMBERED = re.compile(r"\[masked-([0-9]{1,6})\]")


def _secrets(steps: Sequence[Step]) -> list[str]:
    """The values to hide wherever they stand, in order of appearance."""
    found = dict.fromkeys(secret for step in steps for secret in sorted(secrets_in(step.content)))
    calls = "".join(step.arguments or "" for step in steps) if found else ""
    for secret in list(found)[:_MOST_PSEUDONYMS]:
        found.update(dict.fromkeys(_URL_PASSWORD.findall(secret)))
        # A secret's end is a guess where it holds an `&` or a comma. A call that sends it shows the whole.
        if len(secret) >= _SHORTEST and (at := calls.find(f'"{secret}')) >= 0:
            found.update(dict.fromkeys(_WHOLE_VALUE.findall(calls[at : at + 200])))

    def bare(secret: str) -> str:
        """A password that ends a sentence is the one that a later call sends without the full stop."""
        return secret.rstrip(".?:!") if secret.rstrip(".?:!") in found else secret.rstrip(".?:")

    def is_distinct(secret: str) -> bool:
        if len(secret) < _SHORTEST or is_unknown(secret) or f'"{secret}":' in calls:
            return False
        if secret.isupper() and secret.isalpha() and len(secret) <= _LONGEST_TICKER:
            return False  # as in `token: USDC`
        # A short plain word is ordinary text, as in `token: expired`, unless a call sent it.
        return not secret.isalpha() or len(secret) >= _LONGEST_PLAIN_WORD or f'"{secret}"' in calls

    return list(filter(is_distinct, dict.fromkeys(map(bare, found))))[:_MOST_PSEUDONYMS]


def _pattern_for(secret: str) -> str:
    """A long one is found inside a word too, as in `-pSECRET`."""
    if len(secret) >= _LONGEST_PLAIN_WORD and not secret.isalpha() and not secret.isdigit():
        return re.escape(secret)
    return rf"(?:(?<![^\W_])|(?<=\\[nrt])){re.escape(secret)}(?![^\W_])"


class Pseudonyms:
    def __init__(self, steps: Sequence[Step]) -> None:
        self.secrets = _secrets(steps)
        taken = max((int(each) for step in steps for each in _NUMBERED.findall(step.content)), default=0)
        self._names = {
            spelling: f"[masked-{number}]"
            for number, secret in enumerate(self.secrets, taken + 1)
            for spelling in (secret, json.dumps(secret)[1:-1], quote(secret, safe=""))
        }
        listed = sorted(self._names, key=len, reverse=True)
        self._anywhere = re.compile("|".join(map(_pattern_for, listed))) if listed else None

    def mask(self, text: str) -> str:
        return mask_secrets(self._anywhere.sub(lambda match: self._names[match[0]], text) if self._anywhere else text)
