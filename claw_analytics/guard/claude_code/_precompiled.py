"""Keeps what Python compiles at every start and leaves out of its .pyc files: patterns, and dataclasses' methods.

That is a third of a hook's time. It leans on how CPython's `re` and `dataclasses` are built, so only the hook's own
process uses it, and where they are built otherwise it saves nothing and changes nothing.
"""

import marshal
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from claw_analytics.guard.claude_code._cache import mark


@contextmanager
def precompiled(cache: Path, code_version: str) -> Iterator[None]:
    import dataclasses

    path = cache / f"{mark(sys.executable, code_version)}.compiled"
    kept, compiler = _read(path), getattr(re, "_compiler", None)
    if not (compiler and hasattr(compiler, "compile") and hasattr(compiler, "_sre")):
        yield
        return
    n_kept, compile_pattern = len(kept), compiler.compile

    def pattern(source: Any, flags: int = 0) -> Any:
        parts = kept.get((source, flags))
        return compiler._sre.compile(*parts) if parts else compile_pattern(source, flags)

    def run(source: Any, *scopes: Any) -> None:
        if source not in kept:
            kept[source] = compile(source, "<string>", "exec")
        exec(kept[source], *scopes)

    compiler.compile, vars(dataclasses)["exec"] = pattern, run
    try:
        yield
    finally:
        compiler.compile = compile_pattern
        del vars(dataclasses)["exec"]
    if len(kept) > n_kept:
        with suppress(Exception):
            _write(path, {**kept, **_patterns(compiler)})


def _patterns(compiler: Any) -> dict[Any, Any]:
    """The project's own patterns, as the engine is given them. Those made from a transcript's text are not kept."""
    from claw_taxonomy._patterns import _UNCOMPILED

    found, engine = {}, compiler._sre
    compiler._sre = SimpleNamespace(**{**vars(engine), "compile": lambda *parts: parts})
    try:
        for lazy in _UNCOMPILED:
            source, flags, code, *groups = compiler.compile(lazy._source, int(lazy._flags))
            found[source, int(lazy._flags)] = (source, int(flags), list(map(int, code)), *groups)
    finally:
        compiler._sre = engine
    return found


def _read(path: Path) -> dict[Any, Any]:
    with suppress(OSError, EOFError, ValueError):
        content = path.read_bytes()
        if content[:4] == zlib.crc32(content[4:]).to_bytes(4):  # damaged bytecode could crash the interpreter
            return dict(marshal.loads(content[4:]))
    return {}


def _write(path: Path, compiled: dict[Any, Any]) -> None:
    from claw_analytics.guard.claude_code._atomic import replace_file

    content = marshal.dumps(compiled)
    replace_file(path, zlib.crc32(content).to_bytes(4) + content)
