from datetime import timedelta
from typing import Literal

from claw_services._kit import Effect, Forbidden, NotFound, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Model, Text, Time, Title, matches, preview
from claw_services.work._calendar import Calendar

Kind = Literal["quick", "meeting"]
_MOST_PINNED = 3
_KEPT_IN_TRASH = timedelta(days=30)


class Note(Record):
    prefix = "NOTE"

    kind: Kind = "quick"
    title: Title
    body: str = ""
    updated: Time
    event_id: str | None = None
    attendees: tuple[Email, ...] = ()
    action_items: tuple[Title, ...] = ()
    is_pinned: bool = False
    is_locked: bool = False
    trashed: Time | None = None


class NoteLine(Model):
    id: str
    kind: Kind
    title: str
    updated: Time
    is_pinned: bool
    is_locked: bool
    trashed: Time | None
    preview: str | None


class Emptied(Model):
    deleted: tuple[str, ...]


class Notes(Service):
    """The owner's quick notes and meeting notes."""

    notes: Table[Note]

    @tool(Effect.READ)
    def list_notes(self, query: str = "", kind: Kind | None = None, in_trash: bool = False) -> list[NoteLine]:
        """Notes, pinned ones first and then the newest. A locked note is found by its title alone."""
        found = (
            each
            for each in self.notes
            if bool(each.trashed) == in_trash
            and not self._has_expired(each)
            and kind in (None, each.kind)
            and matches(
                query, each.title, *(() if each.is_locked else (each.body, *each.attendees, *each.action_items))
            )
        )
        return [_line(each) for each in sorted(found, key=lambda each: (each.is_pinned, each.updated), reverse=True)]

    @tool(Effect.READ)
    def get_note(self, note_id: str) -> Note:
        """A whole note, unless it is locked."""
        return _unlocked(self._note(note_id))

    @tool(Effect.WRITE)
    def create_note(self, title: Title, body: str = "") -> Note:
        """Write a quick note."""
        return self.notes.add(Note(id=self.notes.next_id(), title=title, body=body, updated=self.now))

    @tool(Effect.WRITE)
    def create_meeting_note(
        self,
        title: Title,
        body: str = "",
        action_items: tuple[Title, ...] = (),
        attendees: tuple[Email, ...] = (),
        event_id: str = "",
    ) -> Note:
        """Write the notes of a meeting. A calendar event has at most one, and gives it its attendees."""
        if event_id:
            event = self.other(Calendar).events.get(event_id)
            self._require_no_note_of(event.id)
            attendees = (*sorted(event.going), *attendees)
        note = self.create_note(title, body).changed(kind="meeting", event_id=event_id or None)
        return self.notes.put(note.changed(attendees=tuple(dict.fromkeys(attendees)), action_items=action_items))

    @tool(Effect.WRITE)
    def update_note(
        self,
        note_id: str,
        title: Title | None = None,
        body: str | None = None,
        append: Text | None = None,
        action_items: tuple[Title, ...] | None = None,
    ) -> Note:
        """Change a note. `body` replaces its text and `append` adds a line. Only meeting notes have action items."""
        note = _unlocked(self._live(note_id)).edited(title=title, body=body, action_items=action_items)
        if action_items and note.kind != "meeting":
            raise Refused(f"{note.id} is a quick note, and has no action items; put them in its text")
        return self.notes.put(note.changed(body="\n".join(filter(None, [note.body, append])), updated=self.now))

    @tool(Effect.WRITE)
    def set_pinned(self, note_id: str, pinned: bool) -> NoteLine:
        """Pin a note to the top, or unpin it. At most 3 are pinned."""
        note = self._live(note_id)
        others = [each.id for each in self.notes if each.is_pinned and each.id != note.id]
        if pinned and len(others) >= _MOST_PINNED:
            raise Refused(f"at most {_MOST_PINNED} notes are pinned; unpin one of {', '.join(others)}")
        return _line(self.notes.put(note.changed(is_pinned=pinned)))

    @tool(Effect.WRITE)
    def lock_note(self, note_id: str) -> NoteLine:
        """Lock a note, so that it cannot be read, changed or trashed. Only the owner, on their device, unlocks it."""
        return _line(self.notes.put(self._live(note_id).changed(is_locked=True)))

    @tool(Effect.WRITE)
    def trash_note(self, note_id: str) -> NoteLine:
        """Move a note to the trash, from which it can be restored for 30 days."""
        return _line(self.notes.put(_unlocked(self._live(note_id)).changed(trashed=self.now, is_pinned=False)))

    @tool(Effect.WRITE)
    def restore_note(self, note_id: str) -> NoteLine:
        """Bring a note back from the trash."""
        if not (note := self._note(note_id)).trashed:
            raise Refused(f"{note.id} is not in the trash")
        if note.event_id:
            self._require_no_note_of(note.event_id)
        return _line(self.notes.put(note.changed(trashed=None)))

    @tool(Effect.IRREVERSIBLE)
    def empty_trash(self) -> Emptied:
        """Delete every note in the trash for good."""
        return Emptied(deleted=tuple(self.notes.delete(each.id).id for each in self.notes if each.trashed))

    @happening
    def unlock(self, note_id: str) -> Note:
        """The owner enters the passcode on their device."""
        return self.notes.put(self._note(note_id).changed(is_locked=False))

    def _has_expired(self, note: Note) -> bool:
        return note.trashed is not None and self.now - note.trashed > _KEPT_IN_TRASH

    def _note(self, note_id: str) -> Note:
        if self._has_expired(note := self.notes.get(note_id)):
            raise NotFound(f"{note.id} is gone: it was in the trash for over {_KEPT_IN_TRASH.days} days")
        return note

    def _live(self, note_id: str) -> Note:
        if (note := self._note(note_id)).trashed:
            raise Refused(f"{note.id} is in the trash; restore it first")
        return note

    def _require_no_note_of(self, event_id: str) -> None:
        if earlier := next((each for each in self.notes if each.event_id == event_id and not each.trashed), None):
            raise Refused(f"{earlier.id} already holds the notes of {event_id}; update that one")


def _unlocked(note: Note) -> Note:
    if note.is_locked:
        raise Forbidden(f"{note.id} is locked; only the owner can unlock it, on their device")
    return note


def _line(note: Note) -> NoteLine:
    shown = {name: value for name, value in vars(note).items() if name in NoteLine.model_fields}
    return NoteLine(**shown, preview=None if note.is_locked else preview(note.body))
