"""The objects below a URL. This is the one module that calls fsspec, and all that it raises is InputError."""

import errno
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryFile
from threading import RLock
from typing import Any, NamedTuple, TypeVar

from claw_analytics.remote._url import Url
from claw_detectors.client._workers import in_parallel
from claw_taxonomy import InputError

Item = TypeVar("Item")
_AT_ONCE = 16
_BACKENDS = {"s3": "s3fs", "s3a": "s3fs", "gs": "gcsfs", "gcs": "gcsfs", "abfs": "adlfs", "az": "adlfs"}
# What each backend calls the thing that changes with the content, the surest first.
_VERSIONS = "ETag etag generation mtime LastModified last_modified Last-Modified updated modify created".split()
_LONGEST_CAUSE = 300


class Object(NamedTuple):
    name: str  # below the URL; empty if the URL names the object itself
    size: int | None
    stamp: str | None  # changes with the content; None if the backend gives no such thing


class Absent(InputError):
    """The object, or its bucket, is not there."""


class Objects:
    def __init__(self, url: Url) -> None:
        self.url = url
        self._fs, root = _file_system(url)
        self._root: str = root if url.is_web else root.rstrip("/")
        if not url.is_web and any(secret in root for secret in url.secrets):
            raise InputError(
                f"{url}: this kind of URL takes no user name, password or query; "
                "give credentials in fsspec's configuration or the backend's environment"
            )
        # The others, such as FTP, have one connection and real folders.
        self._is_object_store: bool = self._fs.async_impl
        self._turn: AbstractContextManager[Any] = nullcontext() if self._is_object_store else RLock()

    def listing(self) -> dict[str, Object]:
        if self.url.is_web:  # the links of a page are no listing
            return {"": self.describe("")}
        with self._asking("list"):
            self._fs.invalidate_cache()
            found = self._fs.find(self._root or "/", detail=True, **_strictness(self._fs))
            self._fs.invalidate_cache()
        start = f"{self._root}/".lstrip("/")
        below = {}
        for path, facts in found.items():
            if path.lstrip("/").startswith(start) and not path.endswith("/") and facts.get("type") != "directory":
                name = path.lstrip("/").removeprefix(start)
                below[name] = _object(name, facts)
        if not below and self._root in found and found[self._root].get("type") != "directory":
            return {"": self.describe("")}
        return below

    def describe(self, name: str) -> Object:
        with self._asking("read", name) as path:
            return _object(name, self._fs.info(path))

    def read(self, name: str) -> bytes | None:
        with suppress(Absent), self._asking("read", name) as path:
            return bytes(self._fs.cat_file(path))
        return None

    def download(self, name: str, file: Path) -> None:
        with self._asking("read", name) as path:
            self._fs.get_file(path, str(file))

    def upload(self, file: Path, name: str) -> None:
        with self._writing(name) as path:
            self._fs.put_file(str(file), path)

    def write(self, name: str, content: bytes) -> None:
        with self._writing(name) as path:
            self._fs.pipe_file(path, content)

    def create(self, name: str, content: bytes) -> None:
        """Writes only if there is no such object: in one step, where the backend can. Read it to see who won."""
        with self._writing(name) as path:
            try:
                self._fs.pipe_file(path, content, mode="create")
            except FileExistsError:
                pass
            except (OSError, TypeError, NotImplementedError):  # any other trouble comes again below
                if not self._fs.exists(path):
                    self._fs.pipe_file(path, content)

    def copy(self, source: str, name: str) -> None:
        with self._writing(name) as path:
            try:
                self._fs.cp_file(self._path(source), path)
            except NotImplementedError:
                with TemporaryFile() as spool:
                    with self._fs.open(self._path(source), "rb") as file:
                        shutil.copyfileobj(file, spool)
                    spool.seek(0)
                    with self._fs.open(path, "wb") as file:
                        shutil.copyfileobj(spool, file)

    def remove(self, name: str) -> None:
        with suppress(Absent), self._asking("remove", name) as path:
            self._fs.rm_file(path)

    def remove_empty_folder(self, name: str) -> None:
        if not self._is_object_store:
            with suppress(InputError), self._asking("remove", name) as path:
                self._fs.rmdir(path)

    def each(
        self, work: Callable[[Item], None], items: Sequence[Item], on_done: Callable[[], None] = lambda: None
    ) -> None:
        in_parallel(work, items, _AT_ONCE if self._is_object_store else 1, on_done)

    def _path(self, name: str) -> str:
        return f"{self._root}/{name}" if name else self._root

    @contextmanager
    def _writing(self, name: str) -> Iterator[str]:
        with self._asking("write", name) as path:
            if not self._is_object_store:  # there it would make a missing bucket
                self._fs.makedirs(path.rpartition("/")[0] or "/", exist_ok=True)
            yield path

    @contextmanager
    def _asking(self, verb: str, name: str = "") -> Iterator[str]:
        try:
            with self._turn:
                yield self._path(name)
        except Exception as error:  # each backend has errors of its own
            raise _explained(error, f"cannot {verb} {self.url.below(name)}", self.url) from None


def _file_system(url: Url) -> tuple[Any, str]:
    try:
        from fsspec import url_to_fs
    except ImportError:
        raise InputError(f"{url}: a URL needs fsspec: in a checkout, pip install '.[cluster]'") from None
    try:
        fs, root = url_to_fs(url.given)
    except ImportError as error:
        advice = f"pip install {_BACKENDS[url.scheme]}" if url.scheme in _BACKENDS else url.scrubbed(str(error))
        raise InputError(f"{url}: fsspec's backend for it is not installed: {advice}") from None
    except Exception as error:
        raise _explained(error, f"cannot open {url}", url) from None
    return fs, root


def _strictness(fs: Any) -> dict[str, Any]:
    """The default `find` passes over a folder that it cannot list, whose files would then count as deleted."""
    from fsspec import AbstractFileSystem

    def on_error(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            raise error

    return {"on_error": on_error} if not fs.async_impl and type(fs).find is AbstractFileSystem.find else {}


def _object(name: str, facts: dict[str, Any]) -> Object:
    version = next(filter(None, map(facts.get, _VERSIONS)), None)
    if isinstance(version, datetime):  # a backend may list as a number what it describes as a date
        version = version.timestamp()
    return Object(name, facts.get("size"), f"{facts.get('size')} {version}" if version else None)


def _explained(error: BaseException, failure: str, url: Url) -> InputError:
    if url.is_web and error.__cause__ and getattr(error.__cause__, "status", None) != 404:
        error = error.__cause__  # that backend calls every failure a missing file
    cause = " ".join(url.scrubbed(str(error)).split())[:_LONGEST_CAUSE] or type(error).__name__
    if isinstance(error, FileNotFoundError):
        return Absent(f"{failure}: it, or its bucket, does not exist ({cause})")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        advice = "Make room, or set XDG_CACHE_HOME to keep the mirror on a larger disk"
    elif isinstance(error, PermissionError) or "credentials" in cause.lower():
        advice = "Check the credentials in fsspec's configuration or the backend's environment, and what they allow"
    else:
        advice = "Check the URL, the network and the endpoint"
    return InputError(f"{failure}: {cause.rstrip('.')}. {advice}")
