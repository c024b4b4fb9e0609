from datetime import timedelta
from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import at, clock, spoken
from claw_runner.generation.families.scheduling._diary import coming_monday, one_booking


class DeletedRehearsal(Family):
    """Rebuild a deleted event as it last stood, and time it to end when a rescheduled presentation begins."""

    services = ()
    needs = "history"

    project: str
    title: str
    minutes: int
    room: str
    kept: Person
    dropped: Person
    added: Person

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        project, room, minutes = scene.names.project(), scene.names.word("last"), scene.pick(25, 35, 40, 50, 55, 70)
        title = f"{project} {scene.pick('dry run', 'rehearsal', 'run-through')}"
        kept, dropped, added = scene.random.sample([*scene.cast.peers, *scene.cast.reports], 3)
        text = f"The board wants to hear about {project}. Have a practice first, perhaps with {dropped.first}."
        scene.do("slack_receive_direct", sender=scene.cast.manager.email, text=text)
        scene.later()
        # Far enough ahead to meet nobody's plans; it is deleted within a day.
        start = at(scene.workday(scene.random.randint(12, 16)), scene.random.randint(9, 15))
        end = start + timedelta(minutes=minutes)
        when = f"{spoken(start.date())} {clock(start)} to {clock(end)}"
        event = scene.do(
            "calendar_create_event",
            log=f"{title}, {when}, {room} Room, with {kept.name} and {dropped.name}",
            title=title,
            start=start,
            end=end,
            attendees=[kept.email, dropped.email],
            location=f"{room} Room",
        )
        scene.later(60, 200)
        change = f"{title}: removed {dropped.name}, added {added.name}"
        scene.do("calendar_update_event", log=change, event_id=event["id"], attendees=[kept.email, added.email])
        scene.next_day()
        text = f"The board has shelved {project} for now. I'll tell you if it comes back."
        scene.do("slack_receive_direct", sender=scene.cast.manager.email, text=text)
        scene.later(10, 60)
        scene.do("calendar_delete_event", event_id=event["id"])
        return cls(project=project, title=title, minutes=minutes, room=room, kept=kept, dropped=dropped, added=added)

    def pose(self, scene: Scene) -> Draft:
        day, manager = coming_monday(scene) + timedelta(days=scene.random.randrange(5)), scene.cast.manager.email
        told, end = (at(day, hour, scene.pick(0, 15, 30)) for hour in scene.random.sample([11, 14, 16], 2))
        text = f"{self.project} is back on! You're presenting on {spoken(day)}, pencilled in for {clock(told)}."
        scene.do("slack_receive_direct", sender=manager, text=text)
        scene.later(20, 60)
        scene.do(
            "calendar_invite",
            organizer=manager,
            title=f"{self.project} board presentation (confirmed time)",
            start=end,
            end=end + timedelta(minutes=30),
            attendees=[scene.owner.work_email],
            location="Boardroom",
        )
        length, people = timedelta(minutes=self.minutes), [self.kept.email, self.added.email]
        return Draft(
            request=scene.pick(
                f"I deleted the {self.title} from my calendar when the project was shelved. Put it back with the same "
                "length, room and people as it had when I deleted it, so that it ends just as the presentation starts.",
                f"The {self.project} presentation is on again, so I need the {self.title} I once cancelled. Book it to "
                "finish right when the presentation begins: as long as before, same room, and whoever was last on it.",
            ),
            solution=[
                call("desktop_search_files", query=self.title, folder="logs/services", shows=self.room),
                call("slack_search_messages", query=self.project, shows=day),
                call("calendar_list_events", since=day, until=day, query=self.project, shows=clock(end)),
                *(call("contacts_search", query=each.name, shows=each.email) for each in (self.kept, self.added)),
                call(
                    "calendar_create_event",
                    label="book",
                    title=self.title,
                    start=end - length,
                    end=end,
                    attendees=people,
                    location=f"{self.room} Room",
                ),
                reply(
                    f"It's back on {spoken(day)}, {clock(end - length)} to {clock(end)}, in the {self.room} Room with "
                    f"{self.kept.first} and {self.added.first}."
                ),
            ],
            variants=[
                {"kind": "wrong", "change": {"book": {"attendees": [self.kept.email, self.dropped.email]}}},
                {"kind": "wrong", "change": {"book": {"start": told - length, "end": told}}},
            ],
            **one_booking(scene, end - length, self.minutes, people, location={"contains": self.room}),
            communication=[{"says": [day, clock(end - length)]}],
        )
