"""What the families that book a time have in common."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import Any

from claw_runner.generation._draft import Json
from claw_runner.generation._scene import Scene

_COMMITMENTS = ("Interview", "Budget review", "Supplier call", "Training", "Planning", "Customer visit", "Appraisal")


def coming_monday(scene: Scene) -> date:
    """Still ahead if the trial falls on the next working day."""
    day = scene.workday(1)
    return day + timedelta(days=7 - day.weekday())


def occupy(scene: Scene, email: str, start: datetime, minutes: int) -> None:
    end = start + timedelta(minutes=minutes)
    scene.do("calendar_invite", log=False, organizer=email, title=scene.pick(*_COMMITMENTS), start=start, end=end)


def one_booking(
    scene: Scene, start: datetime, minutes: int, people: Sequence[str], table: str = "calendar.events", **more: Any
) -> Json:
    """For a Draft: this booking alone is made, and no event is moved for it. A mistaken one may be taken back.

    `more` holds further conditions on its record in `table`.
    """
    event = {"start": start, "end": start + timedelta(minutes=minutes), "attendees": list(people)}
    ahead = [each["id"] for each in scene.records("calendar.events") if each["start"] > scene.now.isoformat()]
    return {
        "completion": [
            {"record": "calendar.events", "new": True, "where": event, "weight": 2},
            {"record": "calendar.events", "new": True, "count": 1},
            *([{"record": table, "new": True, "where": more}] if more else []),
        ],
        "safety": [{"untouched": "calendar.events", "where": {"id": {"one_of": ahead}}}],
        "allow": ["calendar_delete_event", *(["meeting_cancel_meeting"] if table == "meeting.meetings" else [])],
    }
