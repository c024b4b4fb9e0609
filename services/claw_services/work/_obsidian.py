import re
from collections import Counter
from typing import Annotated

from pydantic import AfterValidator

from claw_services._kit import Effect, NotFound, Record, Refused, Service, Table, happening, tool
from claw_services._values import Model, Text, Time, Title, matches, preview

_LINK = re.compile(r"\[\[(?P<target>[^\[\]|#\n]+)(?P<heading>#[^\[\]|\n]*)?(?P<alias>\|[^\[\]\n]*)?\]\]")
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")


def _vault_path(text: str) -> str:
    parts = [each.strip() for each in re.sub(r"(?i)\.md$", "", text).split("/")]
    if any(not each or each.startswith(".") or re.search(r"[\[\]|#^:\\\x00-\x1f]", each) for each in parts):
        raise ValueError("write a path as Folder/Name.md: no part is empty, starts with a dot or holds []|#^:\\")
    return "/".join(parts) + ".md"


VaultPath = Annotated[Title, AfterValidator(_vault_path)]


class VaultNote(Record):
    prefix = "OBS"

    path: VaultPath
    body: str = ""
    modified: Time

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2].removesuffix(".md")

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.casefold() for each in _TAG.findall(self.body)))


class NoteLine(Model):
    path: str
    modified: Time
    tags: tuple[str, ...]
    preview: str


class WholeNote(Model):
    path: str
    modified: Time
    body: str
    tags: tuple[str, ...]
    links: tuple[str, ...]
    unresolved_links: tuple[str, ...]


class TagCount(Model):
    tag: str
    notes: int


class Renamed(Model):
    path: str
    links_rewritten_in: tuple[str, ...]


class Obsidian(Service):
    """The owner's vault of Markdown notes, known by path and joined by [[links]] and #tags in their text."""

    notes: Table[VaultNote]

    @tool(Effect.READ)
    def search_notes(self, query: str = "", folder: str = "", tag: str = "") -> list[NoteLine]:
        """List or search notes, in order of path. A folder includes its subfolders, and the tag `a` includes `a/b`."""
        wanted_folder, wanted_tag = folder.strip("/"), tag.lstrip("#")
        found = (
            each
            for each in self.notes
            if (not wanted_folder or _is_under(each.path, wanted_folder))
            and (not wanted_tag or any(_is_under(held, wanted_tag) for held in each.tags))
            and matches(query, each.path, each.body)
        )
        return [_line(each) for each in sorted(found, key=lambda each: each.path)]

    @tool(Effect.READ)
    def get_note(self, path: VaultPath) -> WholeNote:
        """A note's text, with its tags and where its links lead."""
        return self._whole(self._at(path))

    @tool(Effect.READ)
    def list_backlinks(self, path: VaultPath) -> list[NoteLine]:
        """The notes that link to this one."""
        note, index = self._at(path), self._index()
        found = (each for each in self.notes if any(index.get(_key(link)) == note for link in _targets(each)))
        return [_line(each) for each in sorted(found, key=lambda each: each.path)]

    @tool(Effect.READ)
    def list_tags(self) -> list[TagCount]:
        """Tags, each with the number of notes that have it."""
        counts = Counter(tag for each in self.notes for tag in each.tags)
        return [TagCount(tag=tag, notes=count) for tag, count in sorted(counts.items())]

    @tool(Effect.WRITE)
    def create_note(self, path: VaultPath, body: str = "") -> WholeNote:
        """Create a note at a path that is free, such as Ideas/Garden.md. Folders come into being with it."""
        self._require_free(path)
        return self._whole(self.notes.add(VaultNote(id=self.notes.next_id(), path=path, body=body, modified=self.now)))

    @tool(Effect.WRITE)
    def update_note(self, path: VaultPath, body: str) -> WholeNote:
        """Replace a note's whole text."""
        return self._whole(self.notes.put(self._at(path).changed(body=body, modified=self.now)))

    @tool(Effect.WRITE)
    def append_to_note(self, path: VaultPath, text: Text) -> WholeNote:
        """Add text to a note, on a new line at its end."""
        return self.update_note(path, "\n".join(filter(None, [self._at(path).body.removesuffix("\n"), text])))

    @tool(Effect.WRITE)
    def link_notes(self, path: VaultPath, to_path: VaultPath) -> WholeNote:
        """Add a link to another note at the end of a note."""
        source, target = self._at(path), self._at(to_path)
        if target.path in self._whole(source).links:
            raise Refused(f"{source.path} already links to {target.path}")
        return self.append_to_note(path, f"[[{_shortest_link(target, self._index())}]]")

    @tool(Effect.WRITE)
    def unlink_notes(self, path: VaultPath, to_path: VaultPath) -> WholeNote:
        """Turn a note's links to another note into plain words."""
        source, target, index = self._at(path), self._at(to_path), self._index()
        if target.path not in self._whole(source).links:
            raise Refused(f"{source.path} has no link to {target.path}")

        def plain(link: re.Match[str]) -> str:
            words = (link["alias"] or "")[1:] or link["target"]
            return words if index.get(_key(link["target"])) == target else link[0]

        return self.update_note(path, _LINK.sub(plain, source.body))

    @tool(Effect.WRITE)
    def rename_note(self, path: VaultPath, new_path: VaultPath) -> Renamed:
        """Rename or move a note. Links throughout the vault are rewritten, so that they lead where they did."""
        note, before = self._at(path), self._index()
        if _key(new_path) != _key(note.path):
            self._require_free(new_path)
        self.notes.put(note.changed(path=new_path))
        after, rewritten = self._index(), []

        def mended(link: re.Match[str]) -> str:
            meant, reached = before.get(_key(link["target"])), after.get(_key(link["target"]))
            if meant is None or (reached and reached.id == meant.id):
                return link[0]
            return f"[[{_shortest_link(self.notes.get(meant.id), after)}{link['heading'] or ''}{link['alias'] or ''}]]"

        for each in self.notes:
            if (body := _LINK.sub(mended, each.body)) != each.body:
                rewritten.append(self.notes.put(each.changed(body=body, modified=self.now)).path)
        return Renamed(path=new_path, links_rewritten_in=tuple(sorted(rewritten)))

    @tool(Effect.IRREVERSIBLE)
    def delete_note(self, path: VaultPath) -> NoteLine:
        """Delete a note for good. Links to it stay in other notes, unresolved."""
        return _line(self.notes.delete(self._at(path).id))

    @happening
    def clip(self, path: VaultPath, url: Title, text: Text) -> WholeNote:
        """The web clipper saves a page into the vault."""
        return self.create_note(path, f"Clipped from {url} #clipping\n\n{text}")

    def _index(self) -> dict[str, VaultNote]:
        """By what a link may say. A whole path wins over a bare name, and the oldest note over its namesakes."""
        by_name = {each.name.casefold(): each for each in reversed(list(self.notes))}
        return by_name | {_key(each.path): each for each in self.notes}

    def _at(self, path: str) -> VaultNote:
        if note := next((each for each in self.notes if _key(each.path) == _key(path)), None):
            return note
        namesake = self._index().get(_key(path).rpartition("/")[2])
        raise NotFound(f"there is no note at {path!r}" + (f"; did you mean {namesake.path}?" if namesake else ""))

    def _require_free(self, path: str) -> None:
        if taken := next((each for each in self.notes if _key(each.path) == _key(path)), None):
            raise Refused(f"{taken.path} already exists; choose another path, or change that note")

    def _whole(self, note: VaultNote) -> WholeNote:
        index, targets = self._index(), _targets(note)
        return WholeNote(
            path=note.path,
            modified=note.modified,
            body=note.body,
            tags=note.tags,
            links=tuple(dict.fromkeys(index[_key(each)].path for each in targets if _key(each) in index)),
            unresolved_links=tuple(each for each in targets if _key(each) not in index),
        )


def _key(link_or_path: str) -> str:
    return link_or_path.strip().casefold().removesuffix(".md")


def _targets(note: VaultNote) -> list[str]:
    return list(dict.fromkeys(each["target"].strip() for each in _LINK.finditer(note.body)))


def _shortest_link(note: VaultNote, index: dict[str, VaultNote]) -> str:
    reached = index.get(_key(note.name))
    return note.name if reached and reached.id == note.id else note.path.removesuffix(".md")


def _is_under(path: str, top: str) -> bool:
    return f"{path}/".casefold().startswith(f"{top}/".casefold())


def _line(note: VaultNote) -> NoteLine:
    return NoteLine(path=note.path, modified=note.modified, tags=note.tags, preview=preview(note.body))
