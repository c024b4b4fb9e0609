"""Text as sets of tokens, stems and numbers, so that later questions are set lookups."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse

from claw_taxonomy._patterns import lazy_pattern
from claw_taxonomy._remembered import remembered

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_ATOM = lazy_pattern(rf"[^\W_{_CJK}]+")
_COMPOUND = lazy_pattern(rf"(?<![^\W_{_CJK}])[^\W_{_CJK}]++(?:[._@+-]++[^\W_{_CJK}]++)+")
_ASCII_COMPOUND = lazy_pattern(r"(?<![^\W_])[^\W_]++(?:[._@+-]++[^\W_]++)+", re.ASCII)  # far quicker to compile
_CJK_PAIR = lazy_pattern(rf"(?=([{_CJK}]{{2}}))")
_LETTERS = lazy_pattern(r"[^\W\d_]+")
_ANY_CJK = lazy_pattern(rf"[{_CJK}]")
_JOINERS = "._@+-"
_PASS_FOR_ASCII = "\u0130\u0131\u017f"  # for `i` and `s`, where a pattern ignores case
_PLACES_TRIED = 12
# Each of these starts with a bare digit or comma, which `re` skips to many times faster than it tries a pattern.
_NUMBER = lazy_pattern(r"\d(?:\d{0,2}(?:,\d{3}){1,5}(?!\d)(?:\.\d{1,17})?|\d{0,17}(?:\.\d{1,17})?(?:e[+-]?\d{1,2}\b)?)")
_COMMA_DECIMAL = lazy_pattern(r"(\d(?<![\d.,]\d)(?:\d{0,2}(?:[. ]\d{3}){1,4}|\d{0,8}))(?:,(\d{1,2}))?(?![\d]|,\d)")
_CENTS = r",\d\d(?= ?(?:€|eur|chf|kr|zł|руб))"
_ANY_CENTS = lazy_pattern(_CENTS)
_CENTS_AFTER_COMMA = lazy_pattern(rf"(?<![\d.,])\d{{1,9}}{_CENTS}")
_SCALED = lazy_pattern(r"(\d\d{0,8}(?:\.\d{1,6})?) ?(k\b|m\b|thousand|million|billion|grand|万|千)")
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
_COUNTING_WORDS = frozenset([*_NUMBER_WORDS, *_MULTIPLIERS])
FUNCTION_WORDS = frozenset(
    """a an the and or but of to in on at by for from with as is are was were be been being it its this that these
    those i you your we our my me he she they them their has have had do does did not no so if then than there here
    will would can could should may all any now also just please into about up out s ve ll re t d m""".split()
)


def _keeping(marks: str) -> bytes:
    """A table that makes a space of each ASCII character but letters and these marks."""
    return bytes(byte if byte > 127 or chr(byte).isalpha() or chr(byte) in marks else 32 for byte in range(256))


_KEEPS_LETTERS, _KEEPS_ATOMS, _KEEPS_COMPOUNDS = map(_keeping, ("", "0123456789", f"0123456789{_JOINERS}"))


def _pieces(text: str, table: bytes) -> list[str]:
    """Several times faster than a pattern, which is then needed for only a few of the pieces."""
    if text.isascii():
        return text.encode().translate(table).decode().split()
    return text.encode("utf-8", "surrogatepass").translate(table).decode("utf-8", "surrogatepass").split()


def _spaced_atoms(lowered: str) -> list[str]:
    pieces = _pieces(lowered, _KEEPS_ATOMS)
    if lowered.isascii():
        return pieces
    return [atom for piece in pieces for atom in ((piece,) if piece.isascii() else _ATOM.findall(piece))]


def atoms(lowered: str) -> list[str]:
    """Runs of letters and digits. Scripts written without spaces give overlapping pairs of characters."""
    found = _spaced_atoms(lowered)
    return found if lowered.isascii() or not _ANY_CJK.search(lowered) else found + _CJK_PAIR.findall(lowered)


def letter_runs(text: str) -> list[str]:
    pieces = _pieces(text, _KEEPS_LETTERS)
    if text.isascii():
        return pieces
    return [run for piece in pieces for run in ((piece,) if piece.isascii() else _LETTERS.findall(piece))]


def compounds(lowered: str) -> list[str]:
    """Atoms joined as in addresses, file names and ids, which mean something only when whole."""
    joined = " ".join(filterfalse(str.isalnum, _pieces(lowered, _KEEPS_COMPOUNDS)))
    return (_ASCII_COMPOUND if joined.isascii() else _COMPOUND).findall(joined)


def tokens(lowered: str) -> set[str]:
    return {*atoms(lowered), *compounds(lowered)}


def has_token(token: str, lowered: str) -> bool | None:
    """Whether it is one of the text's `tokens`, from the places where it stands. None where they do not tell."""
    if not token.isascii():
        return None
    is_atom = token.isalnum()
    if not (is_atom or _ASCII_COMPOUND.fullmatch(token)):
        return False
    at = -1
    for _ in range(_PLACES_TRIED):
        at = lowered.find(token, at + 1)
        if at < 0:
            return False
        end = at + len(token)
        before, after = lowered[at - 1] if at else " ", lowered[end : end + 1] or " "
        if not (before.isascii() and after.isascii()):
            return None
        if not (before.isalnum() or after.isalnum()):
            return True if is_atom or (before not in _JOINERS and after not in _JOINERS) else None
    return None


def numbers(lowered: str) -> list[float]:
    spellings = _NUMBER.findall(lowered)
    if not spellings:
        return []
    if "," not in "".join(spellings):
        found = list(map(float, spellings))
    else:
        found = []
        for spelling in spellings:
            found.append(float(spelling.replace(",", "")))
            if "," in spelling:  # a row of a CSV file, as likely as a thousands separator
                found.extend(map(float, spelling.split(",")))
    if _ANY_CENTS.search(lowered):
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
    for at in starts_of(value, text):
        edges = text[max(0, at - 1) : at] + text[at + len(value) : at + len(value) + 1]
        if "_" not in edges and not any(map(str.isalnum, edges)):
            return True
    return False


def may_mention(text: str, cues: Iterable[str]) -> bool:
    """False only if a pattern that ignores case could find none of these lower-case ASCII words."""
    lowered = text.lower()
    if not text.isascii() and any(letter in text for letter in _PASS_FOR_ASCII):
        return True
    return any(map(lowered.__contains__, cues))


def spelled_numbers(lowered: str) -> list[float]:
    """The further numbers in what a person wrote: `twenty-five`, `5k`, `1.234,50`."""
    found = [float(number) * _SCALES[scale] for number, scale in _SCALED.findall(lowered)]
    for whole, fraction in _COMMA_DECIMAL.findall(lowered):
        found.append(float(f"{whole.replace('.', '').replace(' ', '')}.{fraction or 0}"))
    words = _spaced_atoms(lowered)
    if _COUNTING_WORDS.isdisjoint(words):
        return found
    total = group = 0
    for word in words:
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
    return set(name_stems(text))


@remembered
def name_stems(text: str) -> frozenset[str]:
    """The `stems`, without a copy: those of a tool's or an argument's name are asked for at every call."""
    words = set(" ".join(_NAME_PART.findall(text)).lower().split())
    if not text.isascii():
        words.update(filterfalse(str.isascii, atoms(text.lower())))
    return frozenset(map(stem, words - FUNCTION_WORDS))


def shorten(text: str, limit: int = 60) -> str:
    text = " ".join(text[: limit * 4].split())
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
