"""Hides credentials in text that is meant to be passed on. It goes by shape and by name, so it can miss one."""

import re
from collections.abc import Collection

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


def mask_secrets(text: str) -> str:
    return _BY_NAME.sub(lambda match: f"{match[1]}{match[2] or ''}{MASK}", _BY_SHAPE.sub(MASK, text))


def secrets_in(text: str) -> set[str]:
    named = (match[0][len(match[1]) + len(match[2] or "") :].rstrip("\\") for match in _BY_NAME.finditer(text))
    return {secret for secret in (*_BY_SHAPE.findall(text), *named) if len(secret) >= _SHORTEST_KNOWN}


def mask_known(excerpt: str, secrets: Collection[str]) -> str:
    """An excerpt may lack the name or the part that gave a secret away, so its source says what to hide."""
    lowered = "\0".join(secrets).lower()
    for secret in sorted(secrets, key=lambda secret: (-len(secret), secret)):
        if secret.lower() in excerpt.lower():
            excerpt = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", MASK, excerpt, flags=re.IGNORECASE)
    return _FRAGMENT.sub(lambda word: MASK if word[0].lower() in lowered else word[0], excerpt)
