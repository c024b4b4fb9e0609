"""Naming a URL where its mirror was read or written."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from claw_taxonomy import InputError


@contextmanager
def errors_showing(shown: Mapping[str, str]) -> Iterator[None]:
    """`shown` has the URL that each local path stands for."""
    try:
        yield
    except InputError as error:
        message = str(error)
        for path, url in shown.items():
            message = message.replace(path, url)
        error.args = (message,)
        raise
