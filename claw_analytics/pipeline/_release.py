"""Tells this copy of the library from every other, an edited checkout too."""

import hashlib
import os
from functools import cache
from importlib.util import find_spec

_PACKAGES = ("claw_analytics", "claw_datasets", "claw_detectors", "claw_taxonomy")
EVERY_PACKAGE = (*_PACKAGES, "claw_runner", "claw_services")
_CODE = (".py", ".js", ".css", ".html", ".jinja", ".j2")


@cache
def code_fingerprint(packages: tuple[str, ...] = _PACKAGES) -> str:
    digest = hashlib.blake2b(digest_size=8)
    for spec in filter(None, map(find_spec, packages)):
        for folder, subfolders, names in os.walk(os.path.dirname(spec.origin or "")):
            subfolders.sort()
            for name in sorted(name for name in names if name.endswith(_CODE)):
                with open(os.path.join(folder, name), "rb") as file:
                    digest.update(file.read())
    return digest.hexdigest()
