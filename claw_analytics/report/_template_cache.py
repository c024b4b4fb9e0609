"""Compiled templates, kept beside their sources as Python keeps its own. Compiling is a fifth of the page's time."""

import sys
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError

import jinja2
from jinja2.bccache import Bucket, FileSystemBytecodeCache

_FOLDER = Path(__file__).with_name("__pycache__")


class TemplateCache(FileSystemBytecodeCache):
    """Where it cannot be read or written, the templates are compiled each time."""

    def __init__(self) -> None:
        super().__init__(str(_FOLDER), f"template-%s.{sys.implementation.cache_tag}.cache")
        # What a template compiles to also depends on jinja, and on the options and filters that are set here.
        compilers = [*sorted(_FOLDER.parent.glob("*.py")), Path(jinja2.__file__)]
        self._stamp = repr([path.stat().st_mtime_ns for path in compilers])

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(self._stamp + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        if not sys.dont_write_bytecode:
            with suppress(OSError):
                super().dump_bytecode(bucket)
