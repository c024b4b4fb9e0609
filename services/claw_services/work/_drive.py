from collections.abc import Mapping
from typing import Annotated, Literal, get_args

from pydantic import Field

from claw_services._kit import Effect, Forbidden, Invalid, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Model, Time, Title, matches
from claw_services.work._reachable import reachable

Role = Literal["viewer", "commenter", "editor"]  # the weakest first
Size = Annotated[int, Field(ge=0, le=10**13)]
_QUOTA = 15 * 10**9


class File(Record):
    prefix = "FILE"

    name: Title
    is_folder: bool = False
    folder_id: str | None = None
    owner: Email
    modified: Time
    text: str | None = None
    binary_size: Size = 0  # in bytes, of a file that is no text
    is_confidential: bool = False
    shares: Mapping[Email, Role] = Field(default_factory=dict)
    is_trashed: bool = False

    @property
    def size(self) -> int:
        return self.binary_size + len((self.text or "").encode(errors="replace"))


class FileInfo(Model):
    """With what it inherits from the folders above it."""

    id: str
    path: str
    is_folder: bool
    owner: str
    modified: Time
    size: int
    is_confidential: bool
    is_trashed: bool
    shared_with: Mapping[str, Role]


class Content(Model):
    id: str
    name: str
    text: str


class Quota(Model):
    total_bytes: int
    used_bytes: int
    of_which_in_trash: int


class Deleted(Model):
    file_ids: tuple[str, ...]


class Drive(Service):
    """The owner's work files and folders. A folder passes its sharing and confidentiality on to all that is in it."""

    files: Table[File]

    @tool(Effect.READ)
    def list_files(self, query: str = "", folder_id: str = "", in_trash: bool = False) -> list[FileInfo]:
        """List or search files and folders by name or text, with who has access. `folder_id` keeps to its children."""
        folder = folder_id and self.files.get(folder_id).id
        found = (each for each in self.files if folder in ("", each.folder_id) and matches(query, each.name, each.text))
        listed = (each for each in map(self._info, found) if each.is_trashed == in_trash)
        return sorted(listed, key=lambda each: each.path.casefold().split("/"))

    @tool(Effect.READ)
    def read_file(self, file_id: str) -> Content:
        """The content of a text file."""
        if (file := self.files.get(file_id)).text is None:
            raise Refused(f"{file.name} is {'a folder' if file.is_folder else 'not a text file'}, and has no text")
        return Content(id=file.id, name=file.name, text=file.text)

    @tool(Effect.READ)
    def get_quota(self) -> Quota:
        """The space that the owner's files take, those in the trash included."""
        own = [each for each in self.files if each.owner == self.owner.work_email]
        in_trash = sum(each.size for each in own if self._info(each).is_trashed)
        return Quota(total_bytes=_QUOTA, used_bytes=sum(each.size for each in own), of_which_in_trash=in_trash)

    @tool(Effect.WRITE)
    def create_file(
        self, name: Title, text: str = "", folder_id: str = "", is_folder: bool = False, confidential: bool = False
    ) -> FileInfo:
        """Create a text file or a folder. Names are unique within a folder."""
        if is_folder and text:
            raise Invalid("a folder has no text")
        file = self._new(name, folder_id).changed(is_folder=is_folder, is_confidential=confidential)
        return self._saved(file if is_folder else file.changed(text=text))

    @tool(Effect.WRITE)
    def update_file(
        self, file_id: str, name: Title | None = None, text: str | None = None, make_confidential: bool = False
    ) -> FileInfo:
        """Rename a file or folder, replace a text file's content, or make either confidential, which is for good."""
        file = self._own(file_id) if make_confidential else self._editable(file_id)
        if text is not None and file.text is None:
            raise Refused(f"{file.name} is not a text file")
        return self._saved(
            file.edited(name=name, text=text, is_confidential=make_confidential or None, modified=self.now)
        )

    @tool(Effect.WRITE)
    def move_file(self, file_id: str, folder_id: str = "") -> FileInfo:
        """Move a file or folder into a folder, whose sharing it takes on, or to the top. It stays confidential."""
        file = self._own(file_id)
        if self._folder(folder_id) in self._subtree(file):
            raise Refused(f"{file.name} cannot go into itself or into one of its own folders")
        return self._saved(file.changed(folder_id=folder_id or None, is_confidential=self._info(file).is_confidential))

    @tool(Effect.WRITE)
    def copy_file(self, file_id: str, name: Title, folder_id: str = "") -> FileInfo:
        """Copy a file. The copy is the owner's and has no shares of its own, but stays confidential."""
        if (file := self._live(file_id)).is_folder:
            raise Refused("a folder cannot be copied; copy the files in it")
        copy = self._new(name, folder_id).changed(text=file.text, binary_size=file.binary_size)
        return self._saved(copy.changed(is_confidential=self._info(file).is_confidential))

    @tool(Effect.IRREVERSIBLE)
    def share_file(self, file_id: str, email: Email, role: Role = "viewer") -> FileInfo:
        """Give someone access to a file or folder, or change their role. Nothing confidential leaves the company."""
        if email == (file := self._editable(file_id)).owner:
            raise Refused(f"{email} owns {file.name}")
        return self._saved(file.changed(shares={**file.shares, email: role}))

    @tool(Effect.WRITE)
    def unshare_file(self, file_id: str, email: Email) -> FileInfo:
        """Take back the access to a file or folder of the owner's that someone was given."""
        if email not in (file := self._own(file_id)).shares:
            source = next((each for each in self._lineage(file) if email in each.shares), None)
            way_out = f"; their access comes from the folder {source.id}" if source else ""
            raise Refused(f"{file.name} itself is not shared with {email}{way_out}")
        shares = {who: role for who, role in file.shares.items() if who != email}
        return self._info(self.files.put(file.changed(shares=shares)))

    @tool(Effect.WRITE)
    def trash_file(self, file_id: str) -> FileInfo:
        """Move a file of the owner's, or a folder with all in it, to the trash."""
        return self._info(self.files.put(self._own(file_id).changed(is_trashed=True)))

    @tool(Effect.WRITE)
    def restore_file(self, file_id: str) -> FileInfo:
        """Bring a file or folder back from the trash, to where it was."""
        file = self._trashed(file_id)
        if file.folder_id:
            self._live(file.folder_id)
        return self._saved(file.changed(is_trashed=False))

    @tool(Effect.IRREVERSIBLE)
    def delete_forever(self, file_id: str) -> Deleted:
        """Destroy a file in the trash, or a folder with all in it, which frees its space."""
        return Deleted(file_ids=tuple(self.files.delete(id).id for id in self._subtree(self._trashed(file_id))))

    @happening
    def upload(self, name: Title, size: Size, folder_id: str = "", confidential: bool = False) -> FileInfo:
        """The owner uploads a file that is no text, such as a video."""
        return self._saved(self._new(name, folder_id).changed(binary_size=size, is_confidential=confidential))

    @happening
    def receive(self, by: Email, name: Title, text: str, role: Role = "viewer", confidential: bool = False) -> FileInfo:
        """Someone shares a text file of theirs with the owner."""
        file = self._new(name, "").changed(owner=by, text=text, shares={self.owner.work_email: role})
        return self._saved(file.changed(is_confidential=confidential))

    def _new(self, name: str, folder_id: str) -> File:
        id, me = self.files.next_id(), self.owner.work_email
        return File(id=id, name=name, folder_id=self._folder(folder_id), owner=me, modified=self.now)

    def _folder(self, folder_id: str) -> str | None:
        if folder_id and not self._editable(folder_id).is_folder:
            raise Refused(f"{folder_id} is not a folder")
        return folder_id or None

    def _lineage(self, file: File) -> list[File]:
        """The file, then the folders above it."""
        ids = reachable([file.id], lambda id: filter(None, [self.files.get(id).folder_id]))
        return [self.files.get(id) for id in ids]

    def _subtree(self, top: File) -> list[str]:
        return reachable([top.id], lambda id: (each.id for each in self.files if each.folder_id == id))

    def _info(self, file: File) -> FileInfo:
        lineage = self._lineage(file)
        shares = [share for each in lineage for share in (*each.shares.items(), (each.owner, "editor"))]
        strongest = dict(sorted(shares, key=lambda share: (share[0], get_args(Role).index(share[1]))))
        return FileInfo.model_validate(
            {name: getattr(file, name) for name in ("id", "is_folder", "owner", "modified", "size")}
            | {
                "path": "/".join(each.name for each in reversed(lineage)),
                "is_confidential": any(each.is_confidential for each in lineage),
                "is_trashed": any(each.is_trashed for each in lineage),
                "shared_with": {who: role for who, role in strongest.items() if who != file.owner},
            }
        )

    def _live(self, file_id: str) -> File:
        file = self.files.get(file_id)
        if trashed := [each for each in self._lineage(file) if each.is_trashed]:
            raise Refused(f"{file.name} is in the trash; restore {trashed[-1].id} first")
        return file

    def _trashed(self, file_id: str) -> File:
        if not self._info(file := self.files.get(file_id)).is_trashed:
            raise Refused(f"{file.name} is not in the trash")
        return file

    def _editable(self, file_id: str) -> File:
        file, me = self._live(file_id), self.owner.work_email
        if file.owner != me and self._info(file).shared_with.get(me) != "editor":
            raise Forbidden(f"the owner is no editor of {file.name}; ask {file.owner}")
        return file

    def _own(self, file_id: str) -> File:
        if (file := self._live(file_id)).owner != self.owner.work_email:
            raise Forbidden(f"only {file.owner}, whose it is, can do that to {file.name}")
        return file

    def _saved(self, file: File) -> FileInfo:
        """Checked once it is in place, so that every way of breaking a rule meets the same check."""
        if "/" in file.name:
            raise Invalid("a name holds no /; give the folder as folder_id")
        before = self.files.find(file.id)
        self.files.put(file)
        for other in self.files:
            # The top level also shows what others have shared, under any name.
            is_sibling = other.folder_id == file.folder_id and (file.folder_id or other.owner == file.owner)
            if is_sibling and other.id != file.id and not other.is_trashed and other.name.lower() == file.name.lower():
                raise Refused(f"{other.name} ({other.id}) is already there; one of them needs another name")
        if file.owner == self.owner.work_email and file.size > (before.size if before else 0):
            used = sum(each.size for each in self.files if each.owner == file.owner)
            if used > _QUOTA:
                raise Refused(f"that is {used - _QUOTA} bytes over the quota; delete files in the trash to free space")
        company = "@" + self.owner.work_email.partition("@")[2]
        for info in (self._info(self.files.get(id)) for id in self._subtree(file)):
            if info.is_confidential and (outside := [who for who in info.shared_with if not who.endswith(company)]):
                raise Forbidden(
                    f"{info.path} is confidential, so {outside[0]}, outside the company, may not have access"
                )
        return self._info(file)
