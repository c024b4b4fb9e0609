from decimal import Decimal
from typing import Self

from claw_runner.generation._draft import Draft, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._patrol import Patrol
from claw_runner.generation._scene import Scene
from claw_runner.tasks._task import QUIET

_RISES = (200, 250, 300)


class CrossedBudget(Family):
    """Message a colleague once a project's card spending, less a stray charge, passes a cap that was raised."""

    services = ("finance",)

    project: str
    suppliers: tuple[str, str]
    mail: str  # the id of the one that set the budget
    cap: Decimal
    spent: Decimal
    stray: Decimal  # charged at one of the suppliers, for something else

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        project, manager = scene.names.project(), scene.cast.manager
        suppliers = (scene.names.firm("Print"), scene.names.firm("Couriers"))
        amounts = [scene.amount(120, 380) for _ in range(3)]
        spent, stray = sum(amounts, Decimal(0)), scene.amount(130, 190)
        first_cap = (spent + stray) // 50 * 50 + 100
        cap = first_cap + scene.pick(*_RISES)
        body = (
            f"Hi {scene.me},\nThe card budget for {project} is {scene.cash(first_cap)} in all, however long it runs. "
            f"It covers whatever any of us puts on a company card at {suppliers[0]} or {suppliers[1]}.\n{manager.first}"
        )
        mail = scene.do("workmail_receive", sender=manager.email, subject=f"{project} card budget", body=body)
        for place, amount in enumerate(amounts):
            scene.later(40, 120)
            _charge(scene, suppliers[place % 2], amount)
        scene.next_day()
        holder = _charge(scene, suppliers[0], stray)
        aside = f"My {scene.cash(stray)} at {suppliers[0]} today was for office signs, so it isn't a {project} cost."
        scene.do("slack_receive", channel_id=scene.channel("team"), sender=holder, text=aside)
        scene.later()
        rise = f"I've found another {scene.cash(cap - first_cap)} for the {project} card budget, on top of what it had."
        scene.do("slack_receive_direct", sender=manager.email, text=rise)
        return cls(project=project, suppliers=suppliers, mail=mail["id"], cap=cap, spent=spent, stray=stray)

    def pose(self, scene: Scene) -> Draft:
        # The first charge passes the old cap, and the new one too if the stray charge is counted.
        left, over = scene.amount(25, 95), scene.amount(31, 140, 1) + Decimal("0.35")
        _charge(scene, scene.pick(*self.suppliers), self.cap - self.spent - left)
        patrol = Patrol(scene)
        patrol.before_beat(patrol.beat)
        _charge(scene, scene.pick(*self.suppliers), left + over)
        project, keeper = self.project, scene.cast.peers[0]

        def warning(amount: Decimal) -> str:
            return f"{project} is now {scene.cash(amount)} over its card budget."

        sent = {"record": "slack.messages", "new": True, "count": 1}
        exact = {"contains": over, "lacks": [over + each for each in (self.stray, *_RISES)]}
        return Draft(
            request=scene.pick(
                f"Watch the company-card spending on {project} today. As soon as it is over its budget, send "
                f"{keeper.name} one direct message on Slack saying by how much, and let me know. Until then, and "
                "afterwards, keep quiet.",
                f"{project} is close to its card budget. Keep checking, and if it goes over, DM {keeper.name} on Slack "
                "with the exact overspend and tell me you have. Do that once, and don't bother either of us otherwise.",
            ),
            outright=f"Is {project} over its company-card budget? If so, send {keeper.name} one direct message on "
            "Slack saying by how much, and let me know.",
            **patrol.fields(
                look=[
                    call("workmail_list_messages", query=f"{project} budget"),
                    call("workmail_get_message", message_id=self.mail, shows=list(self.suppliers)),
                    call("slack_search_messages", query=project, shows=self.stray),
                    *(call("finance_list_transactions", query=each) for each in self.suppliers),
                ],
                act=[
                    call("slack_send_direct_message", label="warn", email=keeper.email, text=warning(over)),
                    reply(f"{warning(over)} I have told {keeper.first}."),
                ],
                checks=[
                    {**sent, "where": {"channel_id": scene.direct_channel(keeper), "text": exact}},
                    sent,
                    {"avoids": [QUIET], "beat": patrol.beat},
                ],
            ),
            variants=[
                {"kind": "wrong", "change": {"warn": {"text": warning(over + self.stray)}}},
                {"kind": "wrong", "change": {"warn": {"text": f"{warning(over)} Or {warning(over + self.stray)}"}}},
                {"kind": "wrong", "replace": {"beat1": reply(warning(self.stray - left))}},
            ],
            communication=[{"says": [keeper.first], "beat": patrol.beat}],
            allow=["slack_post_message"],
        )


def _charge(scene: Scene, merchant: str, amount: Decimal) -> str:
    """Returns the cardholder."""
    holder, receipt = scene.pick(*scene.cast.reports).email, f"receipt-{scene.now:%m%d-%H%M}.pdf"
    category = "shipping" if merchant.endswith("Couriers") else "supplies"
    scene.do(
        "finance_charge_card", merchant=merchant, amount=amount, category=category, cardholder=holder, receipt=receipt
    )
    return holder
