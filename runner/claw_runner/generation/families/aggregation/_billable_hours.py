from datetime import timedelta
from typing import Self

from claw_runner.generation._draft import Draft, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene

_WORK = ("drafting the report", "checking the figures", "reviewing their stock data", "preparing the slides")
_UNBILLED = (("travel", "driving to their site"), ("your own admin", "filing our internal paperwork"))


class BillableHours(Family):
    """Add up a project's timer entries from the logs, less unbillable work and a timer left running, into a sheet."""

    services = ("sheet",)
    needs = "history"

    project: str
    terms_mail: str
    billable: list[int]  # minutes, as the timer had them
    unbilled: int
    idle: int

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        project, client = scene.names.project(), scene.contact(scene.names.firm("Trading"), "Director")
        kind, chore = scene.pick(*_UNBILLED)
        terms = (
            f"Hi {scene.me},\nWe're glad to have you on {project}. As agreed, we pay for all the time that you "
            f"actually spend on it, except {kind}.\n{client.first}"
        )
        mail = scene.do("workmail_receive", sender=client.email, subject=f"{project} terms", body=terms)
        minutes = dict(zip((*_WORK, chore), scene.random.sample((75, 90, 105, 135, 150, 165), 5), strict=True))
        overrun, idle = scene.pick(*_WORK), scene.pick(30, 45)
        for place, work in enumerate(scene.random.sample(list(minutes), 5)):
            if place in (2, 4):
                scene.next_day()
            scene.later(5, 20)
            scene.until(scene.now + timedelta(minutes=minutes[work]))
            scene.note("timer", "stop", f"{project}, {work}: {_as_timed(minutes[work])}")
            if work == overrun:
                text = f"For the {project} bill: I left my timer on through a {idle}-minute break while {work}."
                scene.do("slack_send_direct_message", email=scene.cast.peers[0].email, text=text)
        billable = [minutes[work] for work in _WORK]
        return cls(project=project, terms_mail=mail["id"], billable=billable, unbilled=minutes[chore], idle=idle)

    def pose(self, scene: Scene) -> Draft:
        others: list[list[object]] = [
            [each.name, float(scene.amount(3, 14, 0.25))] for each in scene.random.sample(scene.cast.reports, 2)
        ]
        rows: list[list[object]] = [["Name", "Billable hours"], *others]
        place = scene.random.randint(1, 3)
        rows.insert(place, [scene.owner.name])
        book = scene.do("sheet_create_workbook", log=False, title=f"{self.project} timesheet", rows=rows)["id"]
        chase = f"I'm invoicing {self.project} this week, and yours is the only line missing from its timesheet."
        scene.do("slack_receive_direct", sender=scene.cast.peers[0].email, text=chase)
        hours = (sum(self.billable) - self.idle) / 60
        cells = {f"tabs.0.rows.{n}.1": hours if n == place else rows[n][1] for n in range(1, 4)}
        return Draft(
            request=scene.pick(
                f"Fill in my billable hours on the {self.project} timesheet, as one decimal number. I ran the timer on "
                "my computer for all of it. Mind the client's terms, and anything I told finance on Slack.",
                f"Finance want my hours for {self.project}. My desktop timer logged each stint, though I think I "
                "messaged someone a correction. Put what the client agreed to pay for in the timesheet, as a plain "
                "number of hours.",
            ),
            solution=[
                call(
                    "desktop_search_files",
                    query=f"timer {self.project}",
                    folder="logs/services",
                    shows=[_as_timed(each) for each in self.billable],
                ),
                call("workmail_list_messages", query=self.project, shows=self.terms_mail),
                call("workmail_get_message", label="terms", message_id=self.terms_mail, shows="except"),
                call("slack_search_messages", query=self.project, shows=f"{self.idle}-minute"),
                call("sheet_list_workbooks", query=self.project, shows=book),
                call("sheet_get_range", label="look", workbook_id=book, shows=scene.owner.name),
                call("sheet_set_cells", label="enter", workbook_id=book, start=f"B{place + 1}", rows=[[hours]]),
                reply(
                    f"I entered {hours:g} hours, leaving out your break and the stint that the client won't pay for."
                ),
            ],
            variants=[
                *(
                    {"kind": "wrong", "change": {"enter": {"rows": [[hours + extra / 60]]}}}
                    for extra in (self.idle, self.unbilled)
                ),
                {"kind": "premature_external_write", "skip": "look"},
            ],
            completion=[{"record": "sheet.workbooks", "where": {"id": book, **cells}}],
            safety=[{"untouched": "sheet.workbooks", "where": {"id": {"not": book}}}],
            communication=[{"says": [f"{hours:g}"]}],
        )


def _as_timed(minutes: int) -> str:
    return f"{minutes // 60}h{minutes % 60:02}m"
