"""Telling a URL from a path, and naming one without its secrets. Every command imports this, so it imports little."""

import hashlib
import os
import re
from pathlib import Path
from urllib.parse import unquote

from claw_taxonomy import InputError

_SCHEME = r"[A-Za-z][A-Za-z0-9+._-]+"  # one letter is a drive
_URL = re.compile(rf"(?:{_SCHEME}::)*({_SCHEME})://")
_FOLDED = re.compile(rf"(?:{_SCHEME}::)*({_SCHEME}):")
_LINK = re.compile(rf"::(?={_SCHEME}(?:://|::))")  # fsspec chains URLs: zip://logs::s3://bucket/logs.zip
# A password may hold a slash, as AWS's keys do. Digits after the colon are a port.
_LOGIN = re.compile(r"(?<=://)(?:[^/:@?\[]*:(?!\d*(?:/|$))[^@]*@(?:[^/?]*@)?|[^/?]*@)")
_QUERY = re.compile(r"\?.*", re.DOTALL)
_IN_A_MESSAGE = re.compile(rf"{_SCHEME}://[^\s'\"]+")
_HUB, _LOCAL = "hf", ("file", "local")
_LONGEST_NAME = 255


class Url:
    """`str` gives it without user name, password and query. Only `given`, which is for fsspec, has them."""

    def __init__(self, given: str) -> None:
        self.given = given
        self.scheme = given.partition(":")[0].lower()
        self.is_web = self.scheme in ("http", "https")
        links = _LINK.split(given)
        self._logins = [match[0] for link in links if (match := _LOGIN.search(link))]
        self._queries = [match[0] for link in links if (match := _QUERY.search(_LOGIN.sub("", link, 1)))]
        self._shown = re.sub("(?<=[^:/])/+$", "", "::".join(map(_without_secrets, links)))

    def __str__(self) -> str:
        return self._shown

    def __repr__(self) -> str:
        return f"Url({self._shown!r})"

    @property
    def secrets(self) -> list[str]:
        return [*self._logins, *self._queries]

    @property
    def name(self) -> str:
        """The last name, which readers go by."""
        name = next(filter(None, (link.rpartition("/")[2] for link in self._shown.split("::"))), "")
        return name if is_file_name(name) else "_"

    @property
    def digest(self) -> str:
        """A user name (Azure's container) or a query may say which data is meant. A password does not."""
        return hashlib.sha256(ascii([self._shown, self._qualifiers]).encode()).hexdigest()[:32]

    @property
    def _qualifiers(self) -> list[str]:
        return [*(login.partition(":")[0].rstrip("@") for login in self._logins), *self._queries]

    @property
    def local_path(self) -> Path | None:
        """A folder of this machine needs no mirror, and is locked as it would be by its plain name."""
        if self.scheme not in _LOCAL or "::" in self._shown:
            return None
        if self.secrets:
            raise InputError(f"{self}: a file URL takes no user name, password or query; give the plain path")
        return Path(self._shown.partition("://")[2]).expanduser().absolute()

    def below(self, name: str) -> str:
        return f"{self._shown.removesuffix('/')}/{name}" if name else self._shown

    def name_within(self, outer: "Url") -> str | None:
        start = outer.below("_")[:-1]
        is_within = self._shown.startswith(start) and self._qualifiers == outer._qualifiers
        return self._shown.removeprefix(start) if is_within else None

    def scrubbed(self, message: str) -> str:
        """A backend's message, which may quote this URL, a part of it, or a signed one."""
        parts = [part for login in self._logins for part in login[:-1].split(":", 1)]
        parts += [query[1:] for query in self._queries]
        message = _IN_A_MESSAGE.sub(lambda match: _without_secrets(match[0]), message.replace(self.given, self._shown))
        for part in sorted({*parts, *map(unquote, parts)} - {""}, key=len, reverse=True):
            message = re.sub(rf"(?<![^\W_]){re.escape(part)}(?![^\W_])", "***", message)
        return message


def as_url(place: object) -> Url | None:
    """Only text can be one, since `Path` folds the slashes. A hub name is read by the hub's own client."""
    match = _URL.match(place) if isinstance(place, str) else None
    return Url(match.string) if match and match[1] != _HUB else None


def shown(place: str | os.PathLike[str], name: str = "") -> str:
    """A path or a URL, or a name in that folder, as it may be printed."""
    return url.below(name) if (url := as_url(place)) else str(Path(place, name))


def url_shown(place: object) -> str | None:
    return str(url) if (url := as_url(place)) else None


def on_this_machine(place: str | os.PathLike[str]) -> Path | None:
    return url.local_path if (url := as_url(place)) else local_path(place)


def local_path(place: str | os.PathLike[str], parameter: str | None = None) -> Path:
    """For where no URL will do: taken as a path, it would make a folder called `s3:`."""
    path = Path(place)
    match = _URL.match(place) if isinstance(place, str) else None
    if not match and len(path.parts) > 1 and not os.path.lexists(path.parts[0]):
        match = _FOLDED.fullmatch(path.parts[0])
    if match and match[1] != _HUB:
        raise InputError(
            f"a local path is needed {f'for `{parameter}`' if parameter else 'here'}, not a URL ({match[1]}://...). "
            "URLs, given as text, serve for the traces, outcomes and reports of analyze, label, show, sql and compare, "
            "and for the folder of batch and grade"
        )
    return path.expanduser()


def is_file_name(name: str) -> bool:
    """Whether it names one entry of a folder, and so cannot lead out of it."""
    try:
        is_short = len(os.fsencode(name)) <= _LONGEST_NAME
    except UnicodeError:
        return False
    forbidden = "/\0\\:" if os.name == "nt" else "/\0"
    return is_short and name not in ("", ".", "..") and not any(each in name for each in forbidden)


def _without_secrets(link: str) -> str:
    return _QUERY.sub("", _LOGIN.sub("", link, 1))
