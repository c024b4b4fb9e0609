"""Hides credentials in text that is meant to be passed on. It goes by shape and by name, so it can miss one."""

import re
from collections.abc import Collection, Iterator

from claw_taxonomy._patterns import lazy_pattern

MASK = "[masked]"
_BY_SHAPE = lazy_pattern(
    r"""(?x)
    -----BEGIN\ [A-Z ]{0,30}PRIVATE\ KEY----- [A-Za-z0-9+/=\s\\:,]* (?:-----END\ [A-Z ]{0,30}PRIVATE\ KEY-----)?
    | (?: \b | (?<=\\[nrt]) )  # in a call's arguments a line break is an escape, which ends in a letter
      (?: (?: sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|npm_|pypi-|AIza|ya29\. )
          [\w.-]{12,}
        | (?:AKIA|ASIA) [A-Z0-9]{12,}
        | eyJ [\w-]{8,} (?:\.[\w-]+){0,2} )
    | \d{8,10}:AA [\w-]{30,}  # a Telegram bot
    | (?: (?<=hooks\.slack\.com/services/) | (?<=discord\.com/api/webhooks/) ) [\w/-]{12,}
    | (?<=://) [^\s/:@]{0,100} : [^\s/@]{1,200} (?=@)
    | (?<=[Bb]earer\ ) (?=[\w.~+/=-]*[\d_.-]\w) [\w.~+/=-]{8,}
    | (?: (?<=:\ Basic\ ) | (?<=["']Basic\ ) (?=[\w+/]*(?:[\d=]|[a-z][A-Z])) ) [\w+/=]{8,}"""
)
_BY_NAME = lazy_pattern(
    r"""(?ix)
    ( (?: pass(?:word|wd|phrase|code) | secret(?:[_ -]?(?:access[_ -]?)?key)? | token | (?:api|access|private)[_ -]?key
        | credentials? | cvv | cookie | card[_ -]?number | security[_ -]?code
        | (?<![a-z]) (?: otp | ssn | pin(?=(?:_?code)?\W{1,6}\d{4}) (?:_?code)? ) ) (?![a-z])
      (?: \\?["'`]? \ {0,20}[:=]\ {0,20} | \ (?:is\ )? (?=\\?["'`]|\S*\d) )
    | \b (?-i: (?:mysql|mariadb)\w*\ [^\n|;]{0,200}? (?<=\ )-p | sshpass\ -p\ ?
        | redis-cli\ [^\n|;]{0,200}? (?<=\ )-a\ +
        | curl\ [^\n|;]{0,200}? (?<=\ )(?:-u|--user)\ ?\\?["']?[\w.@-]{1,100}: ) )
    (?: (\\?["'`]) (?!\[masked) [^"'`\n]{1,500} | (?!\[masked|null\b|true\b|false\b|[{\[]) [^\s"'`,;&)}\\]{3,500} )"""
)
# Could be a piece of a secret: it has a digit, or was cut short. Placeholders such as `your_token` hold plain words.
_FRAGMENT = lazy_pattern(r"(?<![\w+-])(?:(?=[\w+-]*\d)[\w+-]{6,}|[\w+-]{6,}(?=…))")
_SHORTEST_KNOWN = 4
_PIECE, _STRIDE = 4, 3  # so that any six characters of a secret, the shortest fragment, hold a whole piece
_MOST_PIECES = 100  # more take longer to look for than the fragments do

# The patterns above are slow to search for, so these hints say where they cannot match. A hint must hold wherever
# its pattern does, which tests/test_masking.py checks.
_SHAPE_HINT = (
    r"-----BEGIN |sk-[^ ]{12}|k_live_|k_test_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|npm_|pypi-|AIza|ya29\."
    r"|AKIA|ASIA|eyJ|:AA|\.com/services/|\.com/api/webhooks/|://[^ /:@]*:[^ /@]+@|Bearer |bearer |Basic "
)
_NAME_HINT = (
    "password|passwd|passphrase|passcode|secret|token|api[_ -]?key|access[_ -]?key|private[_ -]?key|credentials?"
    "|cvv|cookie|card[_ -]?number|security[_ -]?code|otp|ssn|pin"
)
_COMMAND_HINT = "mysql|mariadb|sshpass |redis-cli |curl "
_VALUE_HINT = r"""(?:[_ -]?key|_?code)?(?:\\?["'`]? *[:=]| (?:is )?(?:\\?["'`]|[^ ]*[^\x00-/:-\x7f]))"""
# For a whole column at once, by polars, whose case folding leaves out the Turkish dotted and dotless i.
# It has no anchor or look-around, so a text that lacks it holds no secret in any of its parts either.
SECRET_HINT = f"{_SHAPE_HINT}|(?i:(?:{_NAME_HINT}){_VALUE_HINT})|(?i:{_COMMAND_HINT})|[İı]"
_MAY_HAVE_A_SHAPE = lazy_pattern(_SHAPE_HINT)
_START_OF_A_NAME = lazy_pattern(f"{_NAME_HINT}|{_COMMAND_HINT}")


def mask_secrets(text: str) -> str:
    if _MAY_HAVE_A_SHAPE.search(text):
        text = _BY_SHAPE.sub(MASK, text)
    parts, end = [], 0
    for match in _named(text):
        parts += [text[end : _start_of_value(match)], MASK]
        end = match.end()
    return "".join([*parts, text[end:]])


def secrets_in(text: str) -> set[str]:
    shaped = _BY_SHAPE.findall(text) if _MAY_HAVE_A_SHAPE.search(text) else ()
    named = (text[_start_of_value(match) : match.end()].rstrip("\\") for match in _named(text))
    return {secret for secret in (*shaped, *named) if len(secret) >= _SHORTEST_KNOWN}


def _named(text: str) -> Iterator[re.Match[str]]:
    """The matches of `_BY_NAME`, which is tried only where a name starts."""
    folded, place = _folded(text), 0
    while start := _START_OF_A_NAME.search(folded, place):
        if match := _BY_NAME.match(text, start.start()):
            yield match
        place = match.end() if match else start.start() + 1


def _start_of_value(named: re.Match[str]) -> int:
    return max(named.end(1), named.end(2))


def _folded(text: str) -> str:
    """One character for each: the lower case, with the odd letters that `re` takes for i and s made plain."""
    if text.isascii():
        return text.lower()
    return text.replace("İ", "i").lower().replace("ı", "i").replace("ſ", "s")


class KnownSecrets:
    """An excerpt may lack the name or the part that gave a secret away, so its source says what to hide."""

    def __init__(self, secrets: Collection[str]) -> None:
        self.longest_first = sorted(secrets, key=lambda secret: (-len(secret), secret))
        self._lowered = "\0".join(secrets).lower()
        pieces = {
            lowered[start : start + _PIECE]
            for lowered in map(_lowered_alike, secrets)
            for start in range(0, max(len(lowered) - _PIECE, 0) + 1, _STRIDE)
        }
        # In lower case. A text that holds a secret or a fragment of one holds one of these.
        self.pieces = pieces if len(pieces) <= _MOST_PIECES else {""}

    def may_be_in(self, excerpt: str) -> bool:
        return any(map(_lowered_alike(excerpt).__contains__, self.pieces))

    def mask(self, excerpt: str) -> str:
        if not self.may_be_in(excerpt):
            return excerpt
        lowered = excerpt.lower()
        for secret in self.longest_first:
            if secret.lower() in lowered:
                excerpt = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", MASK, excerpt, flags=re.IGNORECASE)
                lowered = excerpt.lower()
        return _FRAGMENT.sub(lambda word: MASK if word[0].lower() in self._lowered else word[0], excerpt)


def _lowered_alike(text: str) -> str:
    """The same for a part as within the whole, which `lower` is not: its sigma depends on the next letter."""
    return text.lower().replace("ς", "σ")


def mask_known(excerpt: str, secrets: Collection[str]) -> str:
    return KnownSecrets(secrets).mask(excerpt)
