from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from claw_services._kit import Effect, Forbidden, NotFound, Record, Refused, Service, Table, happening, tool
from claw_services._values import Count, Email, Model, Text, Time, Title, matches, preview
from claw_services.work._calendar import Calendar

Access = Literal["view", "edit"]


class Group(Record):
    prefix = "GRP"

    name: Title
    members: tuple[Email, ...]


class GroupMessage(Record):
    prefix = "FSM"

    group_id: str
    time: Time
    sender: Email
    text: Text


class Revision(Model):
    time: Time
    editor: Email
    body: str


class Doc(Record):
    prefix = "DOC"

    title: Title
    author: Email
    revisions: tuple[Revision, ...] = Field(min_length=1)  # numbered from 1
    shared: Mapping[str, Access] = Field(default_factory=dict)  # by group


class DocView(Model):
    id: str
    title: str
    author: str
    shared: Mapping[str, Access]
    can_edit: bool
    revision: int
    latest_revision: int
    time: Time
    editor: str
    body: str | None = None
    preview: str | None = None


class GroupMeeting(Record):
    prefix = "FMT"

    group_id: str
    topic: Title
    organizer: Email
    start: Time
    end: Time
    state: Literal["scheduled", "ended", "cancelled"] = "scheduled"
    minutes_doc_id: str | None = None
    event_id: str | None = None


class Feishu(Service):
    """Work groups, each with a chat, shared docs and meetings."""

    groups: Table[Group]
    messages: Table[GroupMessage]
    docs: Table[Doc]
    meetings: Table[GroupMeeting]

    @tool(Effect.READ)
    def list_groups(self, query: str = "") -> list[Group]:
        """The owner's groups, with their members."""
        return [each for each in self.groups if matches(query, each.name, *each.members)]

    @tool(Effect.READ)
    def list_messages(self, group_id: str = "", query: str = "") -> list[GroupMessage]:
        """Messages in one group or in all, newest first."""
        wanted = group_id and self.groups.get(group_id).id
        found = (
            each for each in self.messages if wanted in ("", each.group_id) and matches(query, each.sender, each.text)
        )
        return sorted(found, key=lambda each: each.time)[::-1]

    @tool(Effect.IRREVERSIBLE)
    def send_message(self, group_id: str, text: Text) -> GroupMessage:
        """Write to everyone in a group."""
        return self.receive(group_id, self.owner.work_email, text)

    @tool(Effect.READ)
    def search_docs(self, query: str = "") -> list[DocView]:
        """Docs that the owner may read, by title or text, the last edited first."""
        views = (self.get_doc(each.id) for each in self.docs if self._access(each, self.owner.work_email))
        found = sorted((each for each in views if matches(query, each.title, each.body)), key=lambda each: each.time)
        return [each.model_copy(update={"body": None, "preview": preview(each.body or "")}) for each in found[::-1]]

    @tool(Effect.READ)
    def get_doc(self, doc_id: str, revision: Count | None = None) -> DocView:
        """A doc's text: the latest, or that of an earlier revision."""
        doc = self.docs.get(doc_id)
        if not self._access(doc, self.owner.work_email):
            raise Forbidden(f"{doc.id} is not shared with the owner; ask {doc.author}")
        if revision and revision > len(doc.revisions):
            raise NotFound(f"the latest revision of {doc.id} is {len(doc.revisions)}")
        return self._view(doc, revision)

    @tool(Effect.WRITE)
    def create_doc(self, title: Title, body: str) -> DocView:
        """Write a doc, which is private until it is shared."""
        return self._view(self._written(self.owner.work_email, title, body, {}))

    @tool(Effect.WRITE)
    def update_doc(self, doc_id: str, base_revision: Count, body: str, title: Title | None = None) -> DocView:
        """Replace a doc's text with a new revision. Fails unless base_revision, the one last read, is the latest."""
        if (latest := self.get_doc(doc_id)).revision != base_revision:
            raise Refused(f"{latest.id} is at revision {latest.revision}, by {latest.editor}; read it again first")
        return self._view(self.docs.put(self.edit_doc(doc_id, self.owner.work_email, body).edited(title=title)))

    @tool(Effect.IRREVERSIBLE)
    def share_doc(self, doc_id: str, group_id: str, access: Access | Literal["none"]) -> DocView:
        """Set what a group may do with a doc that the owner created. Readers see its earlier revisions too."""
        doc, group = self.docs.get(doc_id), self.groups.get(group_id)
        if doc.author != self.owner.work_email:
            raise Forbidden(f"only its author, {doc.author}, can share {doc.id}")
        shared = {id: each for id, each in {**doc.shared, group.id: access}.items() if each != "none"}
        return self._view(self.docs.put(doc.changed(shared=shared)))

    @tool(Effect.READ)
    def list_meetings(self) -> list[GroupMeeting]:
        """The groups' meetings, the latest first."""
        return sorted(self.meetings, key=lambda each: each.start, reverse=True)

    @tool(Effect.IRREVERSIBLE)
    def schedule_meeting(self, group_id: str, topic: Title, start: Time, end: Time) -> GroupMeeting:
        """Book a meeting in the calendars of a whole group, and tell its chat. Fails if a member is busy then."""
        meeting, calendar = self.call_meeting(group_id, self.owner.work_email, topic, start, end), self.other(Calendar)
        calendar.book(calendar.events.get(meeting.event_id or ""))
        return meeting

    @tool(Effect.IRREVERSIBLE)
    def end_meeting(self, meeting_id: str, minutes: Text | None = None) -> GroupMeeting:
        """End a meeting that the owner organized, or cancel it if it has not begun. Minutes become a group doc."""
        if (meeting := self.meetings.get(meeting_id)).organizer != self.owner.work_email:
            raise Forbidden(f"only its organizer, {meeting.organizer}, can end {meeting.id}")
        return self.close_meeting(meeting.id, minutes)

    @happening
    def create_group(self, name: Title, members: tuple[Email, ...]) -> Group:
        """The owner is added to a new group."""
        everyone = tuple(dict.fromkeys((self.owner.work_email, *members)))
        return self.groups.add(Group(id=self.groups.next_id(), name=name, members=everyone))

    @happening
    def receive(self, group_id: str, sender: Email, text: Text) -> GroupMessage:
        """A member writes to a group."""
        id, group = self.messages.next_id(), self._group_of(sender, group_id)
        return self.messages.add(GroupMessage(id=id, group_id=group.id, time=self.now, sender=sender, text=text))

    @happening
    def publish_doc(self, group_id: str, author: Email, title: Title, body: str, access: Access = "view") -> Doc:
        """A member shares a new doc with a group."""
        return self._written(author, title, body, {self._group_of(author, group_id).id: access})

    @happening
    def edit_doc(self, doc_id: str, editor: Email, body: str) -> Doc:
        """Someone saves a new revision."""
        if self._access(doc := self.docs.get(doc_id), editor) != "edit":
            raise Forbidden(f"{editor} may not edit {doc.id}; ask {doc.author}")
        return self.docs.put(doc.changed(revisions=(*doc.revisions, Revision(time=self.now, editor=editor, body=body))))

    @happening
    def call_meeting(self, group_id: str, organizer: Email, topic: Title, start: Time, end: Time) -> GroupMeeting:
        """A member books the group, without regard to who is busy."""
        group, calendar = self._group_of(organizer, group_id), self.other(Calendar)
        event = calendar.invite(organizer, topic, start, end, group.members, "Feishu")
        calendar.events.put(event.changed(managed_by="feishu"))
        self.receive(group.id, organizer, f"Meeting scheduled: {topic}, {start:%Y-%m-%d %H:%M}")
        id = self.meetings.next_id()
        meeting = GroupMeeting(id=id, group_id=group.id, topic=topic, organizer=organizer, start=start, end=end)
        return self.meetings.add(meeting.changed(event_id=event.id))

    @happening
    def close_meeting(self, meeting_id: str, minutes: Text | None = None) -> GroupMeeting:
        """A meeting's organizer ends it, or cancels it if it has not begun."""
        if (meeting := self.meetings.get(meeting_id)).state != "scheduled":
            raise Refused(f"{meeting.id} is already {meeting.state}")
        if self.now < meeting.start:
            return self._cancelled(meeting, minutes)
        if minutes:
            title = f"Minutes: {preview(meeting.topic)}"
            doc = self._written(meeting.organizer, title, minutes, {meeting.group_id: "view"})
            meeting = meeting.changed(minutes_doc_id=doc.id)
        return self.meetings.put(meeting.changed(state="ended"))

    def _cancelled(self, meeting: GroupMeeting, minutes: str | None) -> GroupMeeting:
        if minutes:
            raise Refused(f"{meeting.id} has not begun, so it has no minutes; leave them out to cancel it")
        if event := (events := self.other(Calendar).events).find(meeting.event_id or ""):
            events.delete(event.id)
        self.receive(meeting.group_id, meeting.organizer, f"Meeting cancelled: {meeting.topic}")
        return self.meetings.put(meeting.changed(state="cancelled", event_id=None))

    def _group_of(self, person: str, group_id: str) -> Group:
        if person not in (group := self.groups.get(group_id)).members:
            raise Forbidden(f"{person} is not in {group.name}")
        return group

    def _access(self, doc: Doc, person: str) -> Access | None:
        granted = [doc.shared.get(each.id) for each in self.groups if person in each.members]
        return "edit" if person == doc.author or "edit" in granted else "view" if "view" in granted else None

    def _written(self, author: str, title: str, body: str, shared: Mapping[str, Access]) -> Doc:
        first = Revision(time=self.now, editor=author, body=body)
        return self.docs.add(Doc(id=self.docs.next_id(), title=title, author=author, revisions=(first,), shared=shared))

    def _view(self, doc: Doc, revision: int | None = None) -> DocView:
        number = revision or len(doc.revisions)
        return DocView(
            **doc.model_dump(exclude={"revisions"}),
            **doc.revisions[number - 1].model_dump(),
            can_edit=self._access(doc, self.owner.work_email) == "edit",
            revision=number,
            latest_revision=len(doc.revisions),
        )
