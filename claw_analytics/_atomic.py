"""Writing a file that others may be reading."""

import os
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    """All of it or nothing. A link stays a link, a file keeps its mode and owner, and a new one is private."""
    from tempfile import mkstemp  # slow to import

    path = path.resolve()
    descriptor, name = mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        if path.exists():
            old = path.stat()
            if old.st_uid != draft.stat().st_uid:
                os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(old.st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
