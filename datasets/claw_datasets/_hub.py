"""Data sets on the Hugging Face hub. Only a name that starts with `hf://` ever reaches the network."""

import glob
import re
from pathlib import Path

from claw_taxonomy import InputError

# `Path` folds the two slashes into one.
_NAME = re.compile(r"hf:/datasets/(?P<name>[\w.-]+/[\w.-]+)(?:@(?P<revision>[\w.-]+))?(?:/(?P<inside>.+))?", re.ASCII)
_LOG_IN = "run `hf auth login` or set HF_TOKEN"


def is_hub_name(path: Path) -> bool:
    return path.parts[:1] == ("hf:",)


def local_copy(path: Path) -> Path:
    """For a hub name, the folder or file in the hub's cache, fetched if need be. Any other path stays as it is."""
    if not is_hub_name(path):
        return path
    match = _NAME.fullmatch(path.as_posix())
    if not match or ".." in path.parts:
        given = path.as_posix().replace(":/", "://", 1)
        raise InputError(f"{given} is not a hub name; write hf://datasets/OWNER/NAME[@REVISION][/FILE]")
    inside = match["inside"] or ""
    found = _download(match["name"], match["revision"], inside) / inside
    if not found.exists():
        raise InputError(f"the data set {match['name']} holds no {inside or 'files'}")
    return found


def _download(name: str, revision: str | None, inside: str) -> Path:
    try:
        from huggingface_hub import errors, snapshot_download
    except ImportError:
        raise InputError("a hub name needs huggingface_hub: pip install huggingface_hub") from None

    patterns = [glob.escape(inside), f"{glob.escape(inside)}/*"] if inside else None
    try:
        return Path(snapshot_download(name, repo_type="dataset", revision=revision, allow_patterns=patterns))
    except errors.GatedRepoError:
        advice = f"is gated. Ask for access at https://huggingface.co/datasets/{name}, then {_LOG_IN}"
    except errors.RevisionNotFoundError:
        advice = f"has no revision {revision or 'main'}"
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        advice = f"is not on the hub. Check its name; if it is private, {_LOG_IN}"
    except Exception as error:  # the hub, its HTTP client and its storage each have errors of their own
        cause = " ".join(str(error.__cause__ or error).split())[:300]
        advice = (
            "could not be fetched. Check the network, HF_TOKEN, HF_ENDPOINT and HF_HUB_OFFLINE, or run "
            f"`hf download {name} --repo-type dataset --local-dir FOLDER` elsewhere and name that folder. "
            f"The cause: {cause}"
        )
    raise InputError(f"the data set {name} {advice}")
