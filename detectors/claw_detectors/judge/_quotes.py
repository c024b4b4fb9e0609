"""Finds a model's quote in a step. The model saw the step masked, cut and indented; the result is the step's own."""

import json
import re

from claw_detectors.judge._prompts import JOINER

_SHORTEST, _LONGEST, _MOST_READ = 3, 300, 2000
_HEADING = re.compile(
    r"(\[\d+\] )?(USER|AGENT|SYSTEM|HOST|THINKING|SUMMARY|RESULT( of \d+)?|CALL \S+?)( \([^)]*\))*:\s*"
)
_GAP = re.compile(r"\[masked(?:-\d+)?\]|\[cut\]|\[?(?:\.\.\.|…)\]?")
_SPACE = r"(?:\s|\\[nrt])"


def located(quote: str, content: str) -> str | None:
    """An exact substring of `content`. Of a quote with gaps, every piece must be there, and the longest is kept."""
    quote = quote.replace(JOINER, "").strip()[:_MOST_READ]
    for text in (quote, quote[heading.end() :] if (heading := _HEADING.match(quote)) else ""):
        found = text if text in content else _in_pieces(text, content)
        if found and (len(found) >= _SHORTEST or found == content.strip()):
            return found if len(found) <= _LONGEST else found[:_LONGEST].rsplit(None, 1)[0]
    return None


def _in_pieces(quote: str, content: str) -> str:
    longest, at = "", 0
    for piece in filter(None, map(str.strip, _GAP.split(quote))):
        if not (found := _pattern(piece).search(content, at)):
            return ""
        longest, at = max(longest, found[0], key=len), found.end()
    return longest


def _pattern(piece: str) -> re.Pattern[str]:
    """Allows for case, for spacing, and for the escapes of JSON, which a model undoes as it copies."""
    return re.compile(f"{_SPACE}++".join("".join(map(_either_way, word)) for word in piece.split()), re.IGNORECASE)


def _either_way(character: str) -> str:
    escaped = json.dumps(character)[1:-1]
    return re.escape(character) if escaped == character else f"(?>{re.escape(escaped)}|{re.escape(character)})"
