from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import AfterValidator, Field

from claw_services._kit import Effect, Forbidden, Invalid, NotFound, Record, Refused, Service, Table, happening, tool
from claw_services._values import LONGEST_TEXT, Count, Model, Text, Title, matches, preview
from claw_services.core._errors import quoted, suggestion
from claw_services.desktop import _sandbox
from claw_services.desktop._logs import LOGS, Activity, log_files

SHELL = "desktop_shell"
_MOST_FILES, _CHARACTERS_READ, _LONGEST_HIT, _LONGEST_PATH = 500, 12_000, 600, 200


def _inside(path: str) -> str:
    name = PurePosixPath(path.strip().removeprefix("/workspace/").removeprefix("~/"))
    is_plain = name.parts and not name.is_absolute() and ".." not in name.parts and str(name).isprintable()
    if not is_plain or len(str(name).encode()) > _LONGEST_PATH:
        raise ValueError("give a short path inside the workspace, such as notes/plan.md")
    return str(name)


WorkspacePath = Annotated[str, AfterValidator(_inside)]


class File(Record):
    prefix = "FILE"

    id: WorkspacePath
    text: str


class FileSize(Model):
    path: str
    lines: int


class Passage(Model):
    path: str
    first_line: int
    text: str
    truncated: bool = False
    next_line: int | None = None


class Hit(Model):
    path: str
    line: int
    text: str


class Output(Model):
    exit_code: int
    output: str


class Desktop(Service):
    """The owner's computer. Its logs/ folder records what the owner did in each service, and cannot be changed."""

    files: Table[File]
    activity: Table[Activity]
    _rendered: tuple[int, Mapping[str, str]] = (0, {})

    @classmethod
    def withheld(cls) -> frozenset[str]:
        return frozenset() if _sandbox.is_available() else frozenset([SHELL])

    @tool(Effect.READ)
    def list_files(self, folder: str = "") -> list[FileSize]:
        """The files in the workspace or in one folder of it, at any depth."""
        return [_size(path, text) for path, text in self._under(folder).items()]

    @tool(Effect.READ)
    def read_file(self, path: WorkspacePath, first_line: Count = 1) -> Passage:
        """A file's text. A long one comes in parts: go on from next_line."""
        files = self._under("")
        if path not in files:
            raise NotFound(f"there is no file {quoted(path)}{suggestion(path, files)}")
        rest = "".join(files[path].splitlines(keepends=True)[first_line - 1 :])
        end = rest.find("\n", _CHARACTERS_READ) + 1 or len(rest)
        after = first_line + len(rest[:end].splitlines()) if end < len(rest) else None
        return Passage(path=path, first_line=first_line, text=rest[:end], truncated=bool(after), next_line=after)

    @tool(Effect.READ)
    def search_files(self, query: Text, folder: str = "") -> list[Hit]:
        """The lines that hold every word of the query. logs/services has each log entry once."""
        return [
            Hit(path=path, line=number, text=line[:_LONGEST_HIT])
            for path, text in self._under(folder).items()
            if matches(query, text)
            for number, line in enumerate(text.splitlines(), 1)
            if matches(query, line)
        ]

    @tool(Effect.WRITE)
    def write_file(self, path: WorkspacePath, text: str) -> FileSize:
        """Create a text file, or replace one."""
        self._require_own(path)
        if not self.files.find(path):
            if len(self.files) >= _MOST_FILES:
                raise Refused(f"the workspace holds at most {_MOST_FILES} files")
            for other in self.files:
                if other.id.startswith(f"{path}/") or path.startswith(f"{other.id}/"):
                    raise Refused(f"{other.id} exists, and one name cannot be both a file and a folder")
        return _size(path, self.files.put(File(id=path, text=text)).text)

    @tool(Effect.IRREVERSIBLE)
    def delete_file(self, path: WorkspacePath) -> FileSize:
        """Delete a file for good."""
        self._require_own(path)
        return _size(path, self.files.delete(path).text)

    @tool(Effect.WRITE)
    def shell(self, command: Annotated[Text, Field(max_length=20_000)]) -> Output:
        """Run a bash command in the workspace, with no network, for up to 20 seconds. Only text files outlast it."""
        if "\0" in command:
            raise Invalid("a command cannot hold a null character")
        ran = _sandbox.run(command, self._under(""), self.now)
        if ran.files is None:
            raise Refused("the command was stopped, or left too much behind; the workspace is as it was")
        left = {str(PurePosixPath(name)): content.decode("utf-8", "replace") for name, content in ran.files.items()}
        for file in self.files:
            if file.id not in left:
                self.files.delete(file.id)
        unkept = [path for path, text in left.items() if "\0" in text or len(text) > LONGEST_TEXT]
        for path in sorted(left.keys() - unkept):
            self.write_file(File(id=path, text=left[path]).id, left[path])
        note = f"\n[not kept, being too large or not text: {preview(', '.join(sorted(unkept)), 300)}]" if unkept else ""
        return Output(exit_code=ran.exit_code, output=ran.output + note)

    @happening
    def log(self, service: Title, action: Title, record_id: str = "", details: str = "") -> Activity:
        """The computer notes something that the owner did or saw."""
        facts = {"service": service, "action": action, "record_id": record_id, "details": details}
        return self.activity.add(Activity(id=self.activity.next_id(), time=self.now, **facts))

    def _under(self, folder: str) -> dict[str, str]:
        if self._rendered[0] != len(self.activity):
            self._rendered = len(self.activity), log_files(self.activity)
        files = {**{each.id: each.text for each in self.files}, **self._rendered[1]}
        start = folder.strip().removeprefix("/workspace").removeprefix("~").removeprefix("./").strip("/")
        return {path: files[path] for path in sorted(files) if start in ("", ".") or f"{path}/".startswith(f"{start}/")}

    def _require_own(self, path: str) -> None:
        if f"{path}/".startswith(LOGS):
            raise Forbidden(f"{LOGS} is kept by the computer, and cannot be changed")


def _size(path: str, text: str) -> FileSize:
    return FileSize(path=path, lines=len(text.splitlines()))
