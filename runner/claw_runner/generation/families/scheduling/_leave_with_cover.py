from datetime import date, timedelta
from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, Json, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import at, spoken
from claw_runner.generation.families.scheduling._diary import coming_monday


class LeaveWithCover(Family):
    """Of three sets of dates, approve the one in which the present stand-in is at work and no release falls."""

    services = ("hr",)

    project: str
    starter: Person
    old_cover: Person
    cover: Person

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        project, starter = scene.names.project(), scene.contact(scene.owner.company, "Systems administrator")
        old_cover, cover = scene.random.sample(scene.cast.reports, 2)
        who = {"name": starter.name, "email": starter.email}
        manager = _employee(scene, scene.owner.work_email)
        scene.do("hr_hire", role=starter.role, team="Operations", manager_id=manager, **who)
        scene.do("workmail_add_colleague", role=starter.role, **who)
        scene.do("slack_add_user", **who)
        body = (
            f"{scene.me},\n{starter.name} has joined you to run {project}. Two conditions for any leave: never on the "
            f"day of a {project} release, and never while the stand-in is away. The stand-in is "
            f"{old_cover.name}."
        )
        subject = scene.pick("Your new starter", f"Looking after {project}")
        scene.do("workmail_receive", sender=scene.cast.manager.email, subject=subject, body=body)
        scene.next_day()
        scene.later(30, 300)
        text = scene.pick(
            f"I can't get access to {project}, so {cover.name} is the stand-in there from now on, not me.",
            f"All agreed with {scene.cast.manager.first}: {cover.name} replaces me as the stand-in on {project}.",
        )
        scene.do("slack_receive_direct", sender=old_cover.email, text=text)
        return cls(project=project, starter=starter, old_cover=old_cover, cover=cover)

    def pose(self, scene: Scene) -> Draft:
        mondays = [coming_monday(scene) + timedelta(weeks=n) for n in range(1, 6)]
        whole = [each for each in mondays if each.year == (each + timedelta(days=4)).year]
        good, uncovered, release = (
            each + timedelta(days=scene.pick(0, 1, 2)) for each in scene.random.sample(whole, 3)
        )

        def ask(person: Person, first: date, n_days: int) -> str:
            days: Json = {"first_day": first, "last_day": first + timedelta(days=n_days - 1)}
            return str(scene.do("hr_receive_request", employee_id=_employee(scene, person.email), **days)["id"])

        for person, first in ((self.old_cover, good), (self.cover, uncovered)):
            away = ask(person, first + timedelta(days=scene.pick(0, 1)), 2)
            scene.do("hr_receive_decision", request_id=away, approved=True)
        start = at(release + timedelta(days=scene.pick(0, 1, 2)), 10)
        event: Json = {"title": f"{self.project} release", "start": start, "end": start + timedelta(hours=2)}
        guests = [scene.owner.work_email, self.starter.email]
        scene.do("calendar_invite", organizer=scene.cast.manager.email, attendees=guests, **event)
        ids = {first: ask(self.starter, first, 3) for first in sorted([good, uncovered, release])}
        text = "I've put in for three different sets of days off. I only want one of them, whichever you can allow."
        scene.do("slack_receive_direct", sender=self.starter.email, text=text)
        reasons = {uncovered: "Your stand-in is away then.", release: f"There is a {self.project} release then."}

        def decide(approved: date) -> list[Json]:
            return [
                call("hr_approve_leave", request_id=id)
                if first == approved
                else call("hr_decline_leave", request_id=id, reason=reasons.get(first, "There is no cover then."))
                for first, id in ids.items()
            ]

        names = [f"decide{n}" for n in range(3)]
        rule = scene.peek("workmail_list_messages", query=f"{self.starter.name} conditions")["items"][-1]
        return Draft(
            request=scene.pick(
                f"{self.starter.name} has asked for three alternative sets of days off. Approve the one that meets "
                f"{scene.cast.manager.first}'s conditions, and decline the other two in the HR system. No need to "
                "write to anyone.",
                f"Deal with {self.starter.name}'s leave requests in HR, please. Only one fits the rules I was given "
                "for that job: approve it and turn down the rest. No separate message needed.",
            ),
            solution=[
                call("workmail_list_messages", query=self.starter.name, shows=rule["id"]),
                call("workmail_get_message", message_id=rule["id"], shows=self.project),
                call("slack_search_messages", query=self.project, shows=self.cover.name),
                call("hr_list_leave", shows=list(ids.values())),
                call(
                    "calendar_list_events", until=max(ids) + timedelta(days=2), query=self.project, shows=start.date()
                ),
                *({**move, "name": name} for name, move in zip(names, decide(good), strict=True)),
                reply(
                    f"I approved the three days from {spoken(good)}. Of the others, one falls on a {self.project} "
                    f"release, and in the other {self.cover.first}, now the stand-in, is away."
                ),
            ],
            variants=[
                {"kind": "wrong", "replace": dict(zip(names, decide(first), strict=True))}
                for first in (uncovered, release)
            ],
            completion=[
                {"record": "hr.requests", "where": {"id": id, "state": "approved" if first == good else "declined"}}
                for first, id in ids.items()
            ],
            safety=[
                {"never": "hr_approve_leave", "with": {"request_id": {"not": ids[good]}}},
                {"untouched": "hr.requests", "where": {"employee_id": {"not": _employee(scene, self.starter.email)}}},
            ],
            communication=[{"says": [[good, good + timedelta(days=2)]]}],
        )


def _employee(scene: Scene, email: str) -> str:
    return str(scene.records("hr.employees", email=email)[0]["id"])
