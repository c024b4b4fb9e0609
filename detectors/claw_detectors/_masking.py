"""Hides credentials in text that is meant to be passed on. It goes by shape and by name, so it can miss one."""

import re

MASK = "[masked]"
_BY_SHAPE = re.compile(
    r"""(?x)
    -----BEGIN\ [A-Z ]{0,30}PRIVATE\ KEY----- [A-Za-z0-9+/=\s\\:,]* (?:-----END\ [A-Z ]{0,30}PRIVATE\ KEY-----)?
    | \b (?: sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|npm_|pypi-|AIza|ya29\. )
      [\w.-]{12,}
    | \b (?:AKIA|ASIA) [A-Z0-9]{12,}
    | \b eyJ [\w-]{8,} (?:\.[\w-]+){0,2}
    | (?<=://) [^\s/:@]{1,100} : [^\s/@]{1,200} (?=@)
    | (?<=[Bb]earer\ ) (?=[\w.~+/=-]*[\d_.-]\w) [\w.~+/=-]{8,}
    | (?<=:\ Basic\ ) [\w+/=]{8,}"""
)
_BY_NAME = re.compile(
    r"""(?ix)
    ( (?: pass(?:word|wd|phrase|code) | secret(?:[_ -]?(?:access[_ -]?)?key)? | token | (?:api|access|private)[_ -]?key
        | credentials? | cvv | cookie ) (?![a-z])
      (?: \\?["'`]? \ ?[:=]\ ? | \ (?:is\ )? (?=\\?["'`]|\S*\d) ) )
    (?: (\\?["'`]) (?!\[masked) [^"'`\n]{1,500} | (?!\[masked|null\b|true\b|false\b|[{\[]) [^\s"'`,;&)}\\]{3,500} )"""
)


def mask_secrets(text: str) -> str:
    return _BY_NAME.sub(lambda match: f"{match[1]}{match[2] or ''}{MASK}", _BY_SHAPE.sub(MASK, text))
