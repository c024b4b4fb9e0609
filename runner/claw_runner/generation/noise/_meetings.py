"""Meetings on the day itself, mostly other people's."""

from datetime import datetime, timedelta

from claw_runner.generation._noise_kind import Noise
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import at
from claw_runner.generation.noise._wording import Wording

_LENGTH, _LAST_START = timedelta(minutes=30), 17


def _free_start(scene: Scene, *people: str) -> datetime | None:
    """A half hour later today that suits the owner and these people."""
    day = scene.now.date()
    starts = [at(day, hour, minute) for hour in range(9, _LAST_START) for minute in (0, 30)]
    slots = scene.peek("calendar_find_free_slots", day=day, minutes=30, attendees=people)["items"]
    spans = [(datetime.fromisoformat(each["start"]), datetime.fromisoformat(each["end"])) for each in slots]
    free = [each for each in starts if any(start <= each <= end - _LENGTH for start, end in spans)]
    return scene.pick(*free[:4]) if free else None


def colleagues_meet(scene: Scene) -> None:
    words = Wording(scene)
    host, guest = words.colleague.email, words.other.email
    if start := _free_start(scene, host, guest):
        when = {"start": start, "end": start + _LENGTH, "location": words.fill("{Room}")}
        scene.do(
            "calendar_invite", log=False, organizer=host, title=words.one("meeting_topic"), attendees=[guest], **when
        )


def catch_up(scene: Scene) -> None:
    """Which may be moved or called off at once."""
    words = Wording(scene)
    guest, title = words.colleague.email, words.one("meeting_topic")
    if not (start := _free_start(scene, guest)):
        return
    id = scene.do("calendar_create_event", title=title, start=start, end=start + _LENGTH, attendees=[guest])["id"]
    fate = scene.pick("kept", "moved", "cancelled")
    if fate == "moved" and (other := _free_start(scene, guest)):
        scene.do("calendar_move_event", event_id=id, start=other)
    elif fate == "cancelled":
        text = words.fill("No need to meet about that after all: {other} <has just explained it|sorted it out>.")
        scene.do("slack_receive_direct", sender=guest, text=text)
        scene.do("calendar_delete_event", log=f"Cancelled: {title}", event_id=id)


def cancelled_call(scene: Scene) -> None:
    words = Wording(scene)
    if start := _free_start(scene, host := words.colleague.email):
        call = {"topic": words.one("meeting_topic"), "agenda": words.fill("An informal look at the {paper}.")}
        id = scene.do("meeting_invite", host=host, start=start, minutes=30, **call)["id"]
        scene.do("meeting_host_cancels", meeting_id=id)


def meeting_note(scene: Scene) -> None:
    words = Wording(scene)
    people, body = [words.colleague.email, words.other.email], "\n".join(words.several("minute", 4, 6))
    scene.do("notes_create_meeting_note", title=words.one("meeting_topic"), body=body, attendees=people)


NOISES = (
    Noise(colleagues_meet, at_work=True, weight=1.5),
    Noise(catch_up, at_work=True, weight=1.5),
    Noise(cancelled_call, ("meeting",), at_work=True, weight=0.5),
    Noise(meeting_note, at_work=True, weight=2.5),
)
