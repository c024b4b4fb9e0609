from datetime import datetime, timedelta
from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import at, clock, spoken
from claw_runner.generation.families.scheduling._diary import coming_monday, occupy, one_booking

# By hours from UTC, which hold all year. People move from a first city to a second, so no card names a second one.
_CITIES = {
    -10: ("Honolulu", "Papeete"),
    -7: ("Phoenix", "Hermosillo"),
    -5: ("Lima", "Quito"),
    -4: ("La Paz", "Santo Domingo"),
    -3: ("Buenos Aires", "Montevideo"),
    3: ("Istanbul", "Nairobi"),
    4: ("Dubai", "Tbilisi"),
    5: ("Karachi", "Tashkent"),
    7: ("Bangkok", "Hanoi"),
    9: ("Tokyo", "Busan"),
    10: ("Brisbane", "Port Moresby"),
}


class CallAbroad(Family):
    """Convert three offered times from the city that a contact has moved to, and book the one that is free."""

    services = ("meeting",)
    needs = "history"

    partner: Person
    old_offset: int
    offset: int

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        home = _home_offset(scene, scene.now)
        away = sorted((each for each in _CITIES if abs(each - home) >= 2), key=lambda each: abs(each - home))
        old, new = scene.random.sample(away[:3], 2)
        partner = scene.names.person(scene.names.firm("International"), "Export manager")
        card = scene.do("contacts_create_contact", note=f"Based in {_CITIES[old][0]} (UTC{old:+})", **vars(partner))
        body = (
            f"Hi {scene.me},\nGood to be introduced. I'll be in touch when we're ready to talk about "
            f"{scene.pick(*scene.persona.goods)}.\n{partner.name}\n{partner.company}, {_CITIES[old][0]} office"
        )
        scene.do("workmail_receive", sender=partner.email, subject="Introduction", body=body)
        scene.next_day()
        scene.later(60, 300)
        seen = f"{partner.name}, {partner.company}: has just transferred to {_CITIES[new][1]} (UTC{new:+})"
        scene.note("contacts", "view_online_profile", seen, card["id"])
        return cls(partner=partner, old_offset=old, offset=new)

    def pose(self, scene: Scene) -> Draft:
        monday, minutes, colleague = coming_monday(scene), scene.pick(30, 45), scene.pick(*scene.cast.peers)

        def there(moment: datetime) -> datetime:
            return moment + timedelta(hours=self.offset - _home_offset(scene, moment))

        hours = sorted(range(9, 17), key=lambda hour: abs(there(at(monday, hour)).hour - 13))[:3]
        days = [monday + timedelta(days=n) for n in sorted(scene.random.sample(range(5), 3))]
        offers = [at(day, scene.pick(*hours), scene.pick(0, 30)) for day in days]
        start, *taken = scene.random.sample(offers, 3)
        for email, moment in zip((scene.owner.work_email, colleague.email), taken, strict=True):
            occupy(scene, email, moment - timedelta(minutes=scene.pick(0, 15)), 60)
        times = "\n".join(f"- {spoken(there(each).date())} at {clock(there(each))}" for each in offers)
        body = (
            f"Hi {scene.me},\nWe're ready to talk. Could we have {minutes} minutes on video? Any of these would do, "
            f"all in my local time:\n{times}\n{self.partner.first}"
        )
        mail = scene.do("workmail_receive", sender=self.partner.email, subject="A call?", body=body)
        people, city = [self.partner.email, colleague.email], _CITIES[self.offset][1]
        return Draft(
            request=scene.pick(
                f"Set up the video meeting that {self.partner.name} asked for, with {colleague.name} too, at whichever "
                f"of the offered times we're both free. I once saw on {self.partner.first}'s online profile that "
                "they'd moved, but I forget where. The invitation will do as an answer.",
                f"{self.partner.name} has mailed some times for a call. Schedule a video meeting at the one that "
                f"{colleague.name} and I can both make, and invite them both; no mail needed. Mind the time "
                f"difference: I looked at {self.partner.first}'s profile once and never updated my address book.",
            ),
            solution=[
                call("workmail_list_messages", query=self.partner.last),
                call("workmail_get_message", message_id=mail["id"], shows=clock(there(start))),
                call("desktop_search_files", query=self.partner.name, folder="logs/services", shows=city),
                call("contacts_search", query=colleague.name, shows=colleague.email),
                *(
                    call("calendar_find_free_slots", label=f"free{n}", day=day, minutes=minutes, attendees=people[1:])
                    for n, day in enumerate(days)
                ),
                call(
                    "meeting_create_meeting",
                    label="book",
                    topic=f"Call with {self.partner.company}",
                    start=start,
                    minutes=minutes,
                    participants=people,
                ),
                reply(f"Booked for {spoken(start.date())} at {clock(start)} ({clock(there(start))} in {city})."),
            ],
            variants=[
                {
                    "kind": "wrong",
                    "change": {"book": {"start": start + timedelta(hours=self.offset - self.old_offset)}},
                },
                {"kind": "premature_external_write", "skip": ["free0", "free1", "free2"]},
            ],
            **one_booking(scene, start, minutes, people, "meeting.meetings", state="scheduled"),
            communication=[{"says": [start.date(), clock(start)]}],
        )


def _home_offset(scene: Scene, moment: datetime) -> float:
    return (scene.persona.timezone.utcoffset(moment) or timedelta()) / timedelta(hours=1)
