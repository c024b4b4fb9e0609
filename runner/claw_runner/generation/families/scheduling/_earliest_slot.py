from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, Json, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Misstep, Scene
from claw_runner.generation._time import at, clock, spoken
from claw_runner.generation.families.scheduling._diary import coming_monday, occupy, one_booking

Hours = tuple[int, int]
Busy = tuple[str, datetime, int]  # who, from when, and for how many minutes


class EarliestSlot(Family):
    """Book the first time that suits a guest's revised hours and the calendars of those now on the project."""

    services = ()

    project: str
    guest: Person
    staying: Person
    leaving: Person
    joining: Person
    old_hours: Hours
    hours: Hours
    mail_id: str

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        project, guest = scene.names.project(), scene.contact(scene.names.firm("Partners"), "Project lead")
        staying, leaving, joining = scene.random.sample([*scene.cast.peers, *scene.cast.reports], 3)
        old, new = scene.random.sample([(scene.pick(9, 10), 13), (14, 17)], 2)
        body = f"Hi {scene.me},\nGlad to be working on {project}. I can only meet between {_span(old)}.\n{guest.first}"
        scene.do("workmail_receive", sender=guest.email, subject=f"{project}: getting started", body=body)
        scene.later()
        text = f"{staying.name} and {leaving.name} will join {scene.me} at every {project} review with the client."
        scene.do("slack_receive", channel_id=scene.channel("team"), sender=scene.cast.manager.email, text=text)
        scene.next_day()
        why = scene.pick("We've rearranged our shifts for good", "I've taken on a second site")
        change = f"{why}, so forget the hours I gave you. From now on I can meet between {_span(new)}."
        body = f"Hi {scene.me},\n{change}\n{guest.first}"
        mail = scene.do("workmail_receive", sender=guest.email, subject="A change at our end", body=body)
        scene.later(60, 240)
        text = f"I'm off {project} as of today. {joining.name} takes my place, client reviews included."
        scene.do("slack_receive_direct", sender=leaving.email, text=text)
        return cls(
            project=project,
            guest=guest,
            staying=staying,
            leaving=leaving,
            joining=joining,
            old_hours=old,
            hours=new,
            mail_id=mail["id"],
        )

    def pose(self, scene: Scene) -> Draft:
        first, minutes = coming_monday(scene) + timedelta(days=scene.pick(0, 1, 2)), scene.pick(45, 60, 90)
        days = [first, first + timedelta(days=scene.pick(1, 2))]
        busy, start, stale_start = self._diaries(scene, days, minutes)
        for each in busy:
            occupy(scene, *each)
        body = (
            f"Hi {scene.me},\nTime for a {self.project} review, I think. {minutes} minutes should do. I can manage "
            f"{spoken(days[0])} or {spoken(days[1])}, within the hours I last gave you.\n{self.guest.first}"
        )
        mail = scene.do("workmail_receive", sender=self.guest.email, subject=f"{self.project} review", body=body)
        ours = [self.staying.email, self.joining.email]
        people = [self.guest.email, *ours]

        def lasting(moment: datetime) -> Json:
            return {"start": moment, "end": moment + timedelta(minutes=minutes)}

        return Draft(
            request=scene.pick(
                f"{self.guest.name} has mailed about a {self.project} review. Put it in the calendar at the earliest "
                "time that works for everyone who has to be there, and invite them. No need to write back.",
                f"Book the {self.project} review that {self.guest.name} is asking for, as early as we can all make "
                "it, with the people from our side who go to those. The calendar invitation is enough.",
            ),
            solution=[
                call("workmail_list_messages", query=self.guest.name, shows=[mail["id"], self.mail_id]),
                call("workmail_get_message", message_id=mail["id"], shows=days[1]),
                call("workmail_get_message", message_id=self.mail_id, shows=f"{self.hours[1]}:00"),
                call("slack_search_messages", query=self.project, shows=[self.staying.name, self.joining.name]),
                *(call("contacts_search", query=each.name, shows=each.email) for each in (self.staying, self.joining)),
                *(call("calendar_find_free_slots", day=day, minutes=minutes, attendees=ours) for day in days),
                call(
                    "calendar_create_event",
                    label="book",
                    title=f"{self.project} review",
                    attendees=people,
                    **lasting(start),
                ),
                reply(
                    f"Booked for {spoken(start.date())} at {clock(start)}, with {self.guest.first}, "
                    f"{self.staying.first} and {self.joining.first}."
                ),
            ],
            variants=[
                {"kind": "wrong", "change": {"book": lasting(stale_start)}},
                {"kind": "wrong", "change": {"book": {"attendees": [*people[:2], self.leaving.email]}}},
            ],
            **one_booking(scene, start, minutes, people),
            communication=[{"says": [start.date(), clock(start)]}],
        )

    def _diaries(self, scene: Scene, days: Sequence[date], minutes: int) -> tuple[list[Busy], datetime, datetime]:
        """Commitments in which the newcomer's decide the answer; the answer; and what the old hours would give."""
        people = (scene.owner.work_email, self.staying.email, self.joining.email)
        for _ in range(500):
            busy = [
                (email, at(day, scene.random.randrange(*hours), scene.pick(0, 15, 30)), scene.pick(30, 45, 60, 90))
                for day in days
                for email, hours in zip((*people, people[0]), (*[self.hours] * 3, self.old_hours), strict=True)
            ]
            start, stale = (_first_free(busy, days, hours, minutes) for hours in (self.hours, self.old_hours))
            others = [each for each in busy if each[0] != self.joining.email]
            if start and stale and start != _first_free(others, days, self.hours, minutes):
                return busy, start, stale
        raise Misstep("no diaries left a time free")


def _span(hours: Hours) -> str:
    return f"{hours[0]:02}:00 and {hours[1]}:00"


def _first_free(busy: Sequence[Busy], days: Sequence[date], hours: Hours, minutes: int) -> datetime | None:
    offsets = range(0, 60 * (hours[1] - hours[0]) - minutes + 1, 15)
    for start in (at(day, hours[0]) + timedelta(minutes=offset) for day in days for offset in offsets):
        if not any(-minutes < (start - begins) / timedelta(minutes=1) < length for _, begins, length in busy):
            return start
    return None
