"""One module for each format."""

from importlib import import_module
from pkgutil import iter_modules

from claw_analytics.readers._source import Reader

_FOUND = [getattr(import_module(f"{__name__}.{module.name}"), "READER", None) for module in iter_modules(__path__)]
# Chat comes last, since several formats hold lists of messages.
READERS: tuple[type[Reader], ...] = tuple(sorted(filter(None, _FOUND), key=lambda r: "openai-chat" in r.formats))
