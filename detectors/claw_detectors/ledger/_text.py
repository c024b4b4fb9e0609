"""Text as sets of tokens, stems and numbers, so that later questions are set lookups."""

import re
from collections.abc import Iterator
from functools import lru_cache

from claw_taxonomy._patterns import lazy_pattern

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_ATOM = lazy_pattern(rf"[^\W_{_CJK}]+")
_COMPOUND = lazy_pattern(rf"(?<![^\W_{_CJK}])[^\W_{_CJK}]++(?:[._@+-]++[^\W_{_CJK}]++)+")
_CJK_PAIR = lazy_pattern(rf"(?=([{_CJK}]{{2}}))")
_NUMBER = lazy_pattern(r"\d{1,3}(?:,\d{3}){1,5}(?!\d)(?:\.\d{1,17})?|\d{1,18}(?:\.\d{1,17})?(?:e[+-]?\d{1,2}\b)?")
_COMMA_DECIMAL = lazy_pattern(r"(?<![\d.,])(\d{1,3}(?:[. ]\d{3}){1,4}|\d{1,9})(?:,(\d{1,2}))?(?![\d]|,\d)")
_CENTS_AFTER_COMMA = lazy_pattern(r"(?<![\d.,])\d{1,9},\d\d(?= ?(?:€|eur|chf|kr|zł|руб))")
_SCALED = lazy_pattern(r"(\d{1,9}(?:\.\d{1,6})?) ?(k\b|m\b|thousand|million|billion|grand|万|千)")
_SCALES = {"k": 1e3, "thousand": 1e3, "grand": 1e3, "千": 1e3, "万": 1e4, "m": 1e6, "million": 1e6, "billion": 1e9}
_NAME_PART = lazy_pattern(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_NUMBER_WORDS = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: 10 * i for i, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)},
    **{word: i for i, word in enumerate("first second third fourth fifth sixth seventh eighth ninth".split(), 1)},
    "single": 1,
    "once": 1,
    "twice": 2,
    "double": 2,
    "both": 2,
    "pair": 2,
    "couple": 2,
    "dozen": 12,
    "half": 50,
}
_MULTIPLIERS = {"hundred": 100, "thousand": 1000, "million": 10**6}
FUNCTION_WORDS = frozenset(
    """a an the and or but of to in on at by for from with as is are was were be been being it its this that these
    those i you your we our my me he she they them their has have had do does did not no so if then than there here
    will would can could should may all any now also just please into about up out s ve ll re t d m""".split()
)


def atoms(lowered: str) -> list[str]:
    """Runs of letters and digits. Scripts written without spaces give overlapping pairs of characters."""
    found = _ATOM.findall(lowered)
    return found if lowered.isascii() else found + _CJK_PAIR.findall(lowered)


def compounds(lowered: str) -> list[str]:
    """Atoms joined as in addresses, file names and ids, which mean something only when whole."""
    return _COMPOUND.findall(lowered)


def numbers(lowered: str) -> list[float]:
    found = []
    for spelling in _NUMBER.findall(lowered):
        found.append(float(spelling.replace(",", "")))
        if "," in spelling:  # a row of a CSV file, as likely as a thousands separator
            found.extend(map(float, spelling.split(",")))
    if "," in lowered:
        found.extend(float(spelling.replace(",", ".")) for spelling in _CENTS_AFTER_COMMA.findall(lowered))
    return found


def places_of(number: float, lowered: str) -> Iterator[tuple[int, int]]:
    for match in _NUMBER.finditer(lowered, 0, 30_000):
        if float(match[0].replace(",", "")) == number:
            yield match.span()


def starts_of(value: str, text: str) -> Iterator[int]:
    """A pattern made for each value would take longer to compile than to run."""
    at = text.find(value)
    while at >= 0:
        yield at
        at = text.find(value, at + max(1, len(value)))


def has_word(value: str, text: str) -> bool:
    """Whether the value stands in the text, and not inside a longer word."""
    edges = (text[max(0, at - 1) : at] + text[at + len(value) : at + len(value) + 1] for at in starts_of(value, text))
    return any(not any(each.isalnum() or each == "_" for each in edge) for edge in edges)


def spelled_numbers(lowered: str) -> list[float]:
    """The further numbers in what a person wrote: `twenty-five`, `5k`, `1.234,50`."""
    found = [float(number) * _SCALES[scale] for number, scale in _SCALED.findall(lowered)]
    for whole, fraction in _COMMA_DECIMAL.findall(lowered):
        found.append(float(f"{re.sub('[. ]', '', whole)}.{fraction or 0}"))
    total = group = 0
    for word in _ATOM.findall(lowered):
        if word in _NUMBER_WORDS:
            group += _NUMBER_WORDS[word]
            found.append(_NUMBER_WORDS[word])
        elif word == "hundred" and group < 100:
            group = (group or 1) * 100
        elif word in _MULTIPLIERS:
            total, group = total + (group or 1) * _MULTIPLIERS[word], 0
        else:
            if word != "and":
                total = group = 0
            continue
        found.append(total + group)
    return found


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Just enough that `cancelled`, `cancels` and `cancellation` meet."""
    for suffix in ("ations", "ation", "ings", "ing", "ied", "ies", "ed", "es", "s"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3 - (suffix == "s") and not word.endswith("ss"):
            word = word.removesuffix(suffix)
            break
    word = word.rstrip("ey") if len(word) > 3 else word
    return word[:-1] if len(word) > 2 and word[-1] == word[-2] else word


@lru_cache(maxsize=5_000)
def name_words(name: str) -> tuple[str, ...]:
    """`sendHTMLMail` and `send_html_mail` are both (send, html, mail)."""
    return tuple(word.lower() for word in _NAME_PART.findall(name[:200]))


def stems(text: str) -> set[str]:
    words = {word.lower() for word in _NAME_PART.findall(text)}
    if not text.isascii():
        words.update(atom for atom in atoms(text.lower()) if not atom.isascii())
    return {stem(word) for word in words - FUNCTION_WORDS}


def shorten(text: str, limit: int = 60) -> str:
    text = " ".join(text[: limit * 4].split())
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
