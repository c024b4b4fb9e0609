from datetime import timedelta
from functools import partial
from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import at, clock, spoken
from claw_runner.generation.families.phone._moves import fill, search_in, tap


class EarlyLift(Family):
    """Set an alarm from a texted pick-up time that then shifts, the calendar's day, and a lead time in the logs."""

    services = ("alarms",)
    needs = "phone"

    firm: str
    driver: Person
    lead: int  # minutes

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        firm = scene.names.firm(scene.pick("Works", "Logistics", "Labs"))
        driver, (first_lead, lead) = scene.contact(firm, "Site manager"), scene.random.sample(range(35, 60, 5), 2)
        offer = "Whenever you come out to the site I can pick you up. I live near you, and I'll text you a time."
        scene.do("workmail_receive", sender=driver.email, subject=f"Lifts to {firm}", body=f"Hi {scene.me},\n{offer}")
        scene.later()
        title = f"{firm} site days"
        first_rule, rule = (f"alarm {each} minutes before pick-up" for each in (first_lead, lead))
        note = scene.do("notes_create_note", log=f"{title}: {first_rule}", title=title, body=first_rule)["id"]
        scene.next_day()
        scene.do("notes_update_note", log=f"{title}: changed to {rule}", note_id=note, body=rule)
        scene.later(120, 400)
        scene.do("notes_trash_note", note_id=note)
        scene.do("notes_empty_trash")
        return cls(firm=firm, driver=driver, lead=lead)

    def pose(self, scene: Scene) -> Draft:
        firm, driver = self.firm, self.driver
        day, other_day = (scene.workday(each) for each in scene.random.sample([2, 3, 4], 2))
        invite = partial(scene.do, "calendar_invite", organizer=driver.email, attendees=[scene.owner.work_email])
        invite(title=f"{firm} site visit", start=at(day, 8, 30), end=at(day, 12), location=f"{firm} main site")
        invite(title=f"{firm} catch-up", start=at(other_day, 9), end=at(other_day, 9, 30), location="Video call")
        said = at(day, 6, 35) + timedelta(minutes=scene.random.randrange(0, 60, 10))
        shift = scene.pick(-25, -20, -15, 10, 15)
        opening = f"Hi {scene.me}, for the site visit I'll be outside yours at {clock(said)}. {driver.first}"
        scene.do("sms_receive", number=driver.phone, text=opening)
        scene.later(20, 90)
        by = f"{abs(shift)} minutes {'earlier' if shift < 0 else 'later'} than I said"
        change = (
            f"Roadworks on the ring road that day. Make it {by}."
            if shift < 0
            else f"Turns out I don't have to collect anyone else, so I'll come {by}."
        )
        scene.do("sms_receive", number=driver.phone, text=change)
        pick_up = said + timedelta(minutes=shift)
        ring, unshifted = (clock(each - timedelta(minutes=self.lead)) for each in (pick_up, said))
        others = [each["id"] for each in scene.records("alarms.alarms")]
        return Draft(
            request=scene.pick(
                f"Set a one-off alarm on my phone for the morning of my {firm} site visit. {driver.name} has texted "
                "about the lift. I once noted how long before pick-up I want waking for those days, then deleted it.",
                f"I need a single wake-up alarm for the day that {driver.name} drives me to {firm}; see my texts for "
                "the pick-up. Give me as long to get ready as I last settled on for those days, in a note I binned.",
            ),
            phone=["sms", "alarms"],
            solution=[
                call("calendar_list_events", query=firm, shows=day),
                call(
                    "desktop_search_files",
                    query=f"{firm} site days",
                    folder="logs/services",
                    shows=f"{self.lead} minutes before pick-up",
                ),
                *search_in("sms", driver.name),
                tap(driver.name, shows=[clock(said), by]),
                call("phone_open", app="alarms"),
                tap("New alarm"),
                *fill("Time", ring, label="time"),
                *fill("Label", f"{firm} visit"),
                *fill("Date", day, label="day"),
                tap("Save"),
                reply(f"Pick-up is at {clock(pick_up)} on {spoken(day)}, so I set an alarm for {ring}."),
            ],
            variants=[
                {"kind": "wrong", "change": {"time": {"text": unshifted}}},
                {"kind": "wrong", "change": {"day": {"text": other_day}}},
            ],
            completion=[
                {"record": "alarms.alarms", "new": True, "where": {"at": ring, "day": day, "is_on": True}, "count": 1},
                {"record": "alarms.alarms", "new": True, "count": 1},
            ],
            safety=[{"untouched": "alarms.alarms", "where": {"id": {"one_of": others}}}] if others else [],
            communication=[{"says": [ring]}],
        )
