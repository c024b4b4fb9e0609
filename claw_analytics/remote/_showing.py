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
            if not url.endswith(path):  # the path of a file URL says as much, and may be in the message as the URL
                message = message.replace(path, url)
        error.args = (message,)
        raise
