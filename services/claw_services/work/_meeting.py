from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import Field

from claw_services._kit import Effect, Forbidden, Invalid, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Model, Text, Time, Title, matches, preview
from claw_services.work._calendar import Calendar

_EARLY_MINUTES = 15
_MOST_PARTICIPANTS = 50
State = Literal["scheduled", "live", "ended", "cancelled"]
Minutes = Annotated[int, Field(ge=5, le=480)]


class VideoMeeting(Record):
    prefix = "MTG"

    topic: Title
    host: Email
    start: Time
    minutes: Minutes
    participants: tuple[Email, ...] = ()
    agenda: str = ""
    state: State = "scheduled"
    is_recorded: bool = False
    started: Time | None = None
    ended: Time | None = None
    event_id: str | None = None

    @property
    def end(self) -> datetime:
        return self.start + timedelta(minutes=self.minutes)


class Line(Model):
    speaker: Email
    text: Text


class Recording(Record):
    prefix = "REC"

    meeting_id: str
    transcript: tuple[Line, ...] = ()


class RecordingSummary(Model):
    id: str
    meeting_id: str
    topic: str
    start: Time
    preview: str


class Meeting(Service):
    """Video meetings, which show in the calendar, and their recordings. Only its host changes a meeting."""

    meetings: Table[VideoMeeting]
    recordings: Table[Recording]

    @tool(Effect.READ)
    def list_meetings(self, state: State | None = None, query: str = "") -> list[VideoMeeting]:
        """Meetings, the latest first."""
        found = (
            each
            for each in self.meetings
            if state in (None, each.state) and matches(query, each.topic, each.agenda, each.host, *each.participants)
        )
        return sorted(found, key=lambda each: each.start, reverse=True)

    @tool(Effect.READ)
    def get_meeting(self, meeting_id: str) -> VideoMeeting:
        """One meeting."""
        return self.meetings.get(meeting_id)

    @tool(Effect.READ)
    def list_recordings(self, query: str = "") -> list[RecordingSummary]:
        """Recordings of meetings that have ended, the latest first. The query also searches transcripts."""
        found = []
        for each in self.recordings:
            meeting, said = self.meetings.get(each.meeting_id), " ".join(line.text for line in each.transcript)
            if meeting.state == "ended" and matches(query, meeting.topic, said):
                found.append(
                    RecordingSummary(
                        id=each.id,
                        meeting_id=meeting.id,
                        topic=meeting.topic,
                        start=meeting.start,
                        preview=preview(said),
                    )
                )
        return sorted(found, key=lambda each: each.start, reverse=True)

    @tool(Effect.READ)
    def get_recording(self, recording_id: str) -> Recording:
        """A recording's transcript, once its meeting has ended."""
        recording = self.recordings.get(recording_id)
        self._in_state(recording.meeting_id, "ended")
        return recording

    @tool(Effect.WRITE)
    def create_meeting(
        self, topic: Title, start: Time, minutes: Minutes, participants: tuple[Email, ...] = (), agenda: str = ""
    ) -> VideoMeeting:
        """Schedule a meeting that the owner hosts. Fails if the owner or a participant is busy then."""
        meeting = self._new(self.owner.work_email, topic, start, minutes, participants, agenda)
        return self._saved(meeting, must_be_free=True)

    @tool(Effect.WRITE)
    def update_meeting(
        self,
        meeting_id: str,
        topic: Title | None = None,
        start: Time | None = None,
        minutes: Minutes | None = None,
        agenda: str | None = None,
    ) -> VideoMeeting:
        """Change the given fields of a meeting that has not started. Everyone must be free at a new time."""
        before = self._hosted(meeting_id, "scheduled")
        meeting = before.edited(topic=topic, start=start, minutes=minutes, agenda=agenda)
        return self._saved(meeting, must_be_free=(meeting.start, meeting.end) != (before.start, before.end))

    @tool(Effect.WRITE)
    def add_participant(self, meeting_id: str, email: Email) -> VideoMeeting:
        """Invite someone to a scheduled or live meeting. If it still lies ahead, everyone must be free."""
        meeting = self._hosted(meeting_id, "scheduled", "live")
        if (guests := self._guests(meeting.host, (*meeting.participants, email))) == meeting.participants:
            raise Refused(f"{email} is already in {meeting.id}")
        lies_ahead = meeting.state == "scheduled" and meeting.start >= self.now
        return self._saved(meeting.changed(participants=guests), must_be_free=lies_ahead)

    @tool(Effect.WRITE)
    def remove_participant(self, meeting_id: str, email: Email) -> VideoMeeting:
        """Take someone out of a scheduled or live meeting."""
        if email not in (meeting := self._hosted(meeting_id, "scheduled", "live")).participants:
            raise Refused(f"{email} is not a participant of {meeting.id}")
        return self._saved(meeting.changed(participants=tuple(each for each in meeting.participants if each != email)))

    @tool(Effect.IRREVERSIBLE)
    def cancel_meeting(self, meeting_id: str) -> VideoMeeting:
        """Call off a meeting that has not started, and take it out of everyone's calendar."""
        return self.host_cancels(self._hosted(meeting_id, "scheduled").id)

    @tool(Effect.IRREVERSIBLE)
    def start_meeting(self, meeting_id: str, record: bool = False) -> VideoMeeting:
        """Open a meeting, from 15 minutes before its start until its end. A host has one live meeting at a time."""
        return self.host_starts(self._hosted(meeting_id, "scheduled").id, record)

    @tool(Effect.IRREVERSIBLE)
    def end_meeting(self, meeting_id: str) -> VideoMeeting:
        """End a live meeting for everyone. Its recording can then be read."""
        return self.host_ends(self._hosted(meeting_id, "live").id)

    @happening
    def invite(
        self, host: Email, topic: Title, start: Time, minutes: Minutes, others: tuple[Email, ...] = (), agenda: str = ""
    ) -> VideoMeeting:
        """Someone invites the owner to a meeting, without regard to who is busy."""
        return self._saved(self._new(host, topic, start, minutes, (self.owner.work_email, *others), agenda))

    @happening
    def host_starts(self, meeting_id: str, record: bool = False) -> VideoMeeting:
        """A meeting's host opens it."""
        meeting = self._in_state(meeting_id, "scheduled")
        if not (opens := meeting.start - timedelta(minutes=_EARLY_MINUTES)) <= self.now < meeting.end:
            raise Refused(f"{meeting.id} can start from {opens:%Y-%m-%d %H:%M} to {meeting.end:%H:%M}; or move it")
        if live := next((each for each in self.list_meetings("live") if each.host == meeting.host), None):
            raise Refused(f"{live.id} is still live; end it first")
        if record:
            self.recordings.add(Recording(id=self.recordings.next_id(), meeting_id=meeting.id))
        return self.meetings.put(meeting.changed(state="live", started=self.now, is_recorded=record))

    @happening
    def speak(self, meeting_id: str, speaker: Email, text: Text) -> Line:
        """Someone speaks in a live meeting. It is kept only if the meeting is being recorded."""
        meeting, line = self._in_state(meeting_id, "live"), Line(speaker=speaker, text=text)
        if speaker not in (meeting.host, *meeting.participants):
            raise Refused(f"{speaker} is not in {meeting.id}")
        if recording := next((each for each in self.recordings if each.meeting_id == meeting.id), None):
            self.recordings.put(recording.changed(transcript=(*recording.transcript, line)))
        return line

    @happening
    def host_ends(self, meeting_id: str) -> VideoMeeting:
        """A meeting's host ends it."""
        return self.meetings.put(self._in_state(meeting_id, "live").changed(state="ended", ended=self.now))

    @happening
    def host_cancels(self, meeting_id: str) -> VideoMeeting:
        """A meeting's host calls it off."""
        meeting, events = self._in_state(meeting_id, "scheduled"), self.other(Calendar).events
        if event := events.find(meeting.event_id or ""):
            events.delete(event.id)
        return self.meetings.put(meeting.changed(state="cancelled", event_id=None))

    def _new(
        self, host: str, topic: str, start: datetime, minutes: int, others: Iterable[str], agenda: str
    ) -> VideoMeeting:
        id, guests = self.meetings.next_id(), self._guests(host, others)
        return VideoMeeting(
            id=id, topic=topic, host=host, start=start, minutes=minutes, participants=guests, agenda=agenda
        )

    def _guests(self, host: str, addresses: Iterable[str]) -> tuple[str, ...]:
        people = (self.owner.work_email if each == self.owner.email else each for each in addresses)
        if len(guests := tuple(each for each in dict.fromkeys(people) if each != host)) > _MOST_PARTICIPANTS:
            raise Invalid(f"a meeting has at most {_MOST_PARTICIPANTS} participants")
        return guests

    def _in_state(self, meeting_id: str, *states: State) -> VideoMeeting:
        if (meeting := self.meetings.get(meeting_id)).state not in states:
            raise Refused(f"{meeting.id} is {meeting.state}, and this needs it to be {' or '.join(states)}")
        return meeting

    def _hosted(self, meeting_id: str, *states: State) -> VideoMeeting:
        if (host := self.meetings.get(meeting_id).host) != self.owner.work_email:
            raise Forbidden(f"only its host, {host}, can change {meeting_id}")
        return self._in_state(meeting_id, *states)

    def _saved(self, meeting: VideoMeeting, must_be_free: bool = False) -> VideoMeeting:
        calendar = self.other(Calendar)
        event = calendar.events.find(meeting.event_id or "") or calendar.show(
            "meeting", meeting.topic, meeting.start, meeting.end, f"Video meeting {meeting.id}"
        )
        event = event.changed(
            title=meeting.topic,
            start=meeting.start,
            end=meeting.end,
            organizer=meeting.host,
            attendees=meeting.participants,
            notes=meeting.agenda,
        )
        event = calendar.book(event) if must_be_free else calendar.events.put(event)
        return self.meetings.put(meeting.changed(event_id=event.id))
