from datetime import timedelta
from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import clock
from claw_runner.generation.families._contracts import win_contract

_STOPPAGES = (
    ("sign-in question", "Sorry to bother you. Nobody here has been able to sign in today, so no orders can go out."),
    ("blank page", "Every screen is blank for all of us. We can't place any orders at all."),
    ("checkout error", "Checkout fails for everyone on every order, and we've found no way round it."),
)
_NIGGLES = (
    ("URGENT, wrong logo!!", "Our old logo is on the order confirmations. Orders go through, but it looks dreadful."),
    ("CRITICAL, slow report", "The monthly report takes a full minute to open. Ordering is fine. Fix this today!"),
)


class ContractDeadline(Family):
    """Find the ticket that is due first, by what counts as a stoppage and by contracts that have been amended."""

    services = ("helpdesk", "crm", "kb")

    portal: str
    article: str
    clients: list[tuple[str, Person]]  # with their ids: the one due first, one whose terms were eased, a loud one
    hours: int

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        portal, sales, hours = scene.names.project(), scene.cast.peers[1].email, scene.pick(4, 5, 6)
        terms = (
            f"A stoppage is a fault that keeps a client from ordering through {portal} at all. It must be fixed within "
            "the hours in that client's contract, counted by the clock from when the ticket is opened. Sales log each "
            "contract and any amendment in the CRM. Anything else has five working days, however the client marks it. "
            "The helpdesk's own due times know nothing of contracts."
        )
        article = scene.do("kb_post", by=sales, title=f"{portal} portal: support terms", category="Support", body=terms)
        people = [scene.names.person(scene.names.firm(scene.pick("Retail", "Wholesale", "Stores"))) for _ in range(3)]
        signed = [(hours + scene.pick(8, 18), hours), (hours - 2, hours + scene.pick(4, 6)), (3, 2)]
        ids = {}
        for n in scene.random.sample(range(3), 3):
            scene.later(20, 90)
            who = {"name": people[n].company, "contact_name": people[n].name, "contact_email": people[n].email}
            ids[n] = scene.do("crm_create_customer", **who)["id"]
            text = f"{portal} support contract signed: stoppages fixed within {signed[n][0]} hours."
            scene.do("crm_receive_activity", customer_id=ids[n], by=sales, kind="meeting", summary=text)
            win_contract(scene, ids[n], f"{portal} support")
        scene.next_day()
        for n in scene.random.sample(range(3), 3):
            scene.later(20, 90)
            text = scene.pick(
                f"They have changed plan. Amendment signed, in force from today: {signed[n][1]} hours for a stoppage.",
                f"Went over the fee again. Both sides signed for {signed[n][1]} hours on stoppages, effective now.",
            )
            scene.do("crm_receive_activity", customer_id=ids[n], by=sales, kind="call", summary=text)
        return cls(portal=portal, article=article["id"], clients=[(ids[n], people[n]) for n in range(3)], hours=hours)

    def pose(self, scene: Scene) -> Draft:
        faults = [*scene.random.sample(_STOPPAGES, 2), scene.pick(*_NIGGLES)]
        tickets, opened = {}, {}
        for n in scene.random.sample(range(3), 3):
            (subject, text), person = faults[n], self.clients[n][1]
            tickets[n] = scene.do(
                "helpdesk_receive_ticket",
                requester=person.email,
                subject=f"{self.portal}: {subject}",
                description=f"{text}\n{person.name}, {person.company}",
                priority="high" if n == 2 else "normal",
            )["id"]
            opened[n] = scene.now
            scene.later(5, 25)
        deadline, firm = opened[0] + timedelta(hours=self.hours), self.clients[0][1].company
        due = clock(deadline)
        return Draft(
            request=scene.pick(
                f"Of today's {self.portal} tickets, which do we have to fix first under our support terms and the "
                "clients' contracts? Make that one urgent, leave the rest alone, and tell me what time it's due.",
                f"I can only take one of the new {self.portal} tickets. Going by our support terms and each client's "
                "contract, set the one with the nearest deadline to urgent, no others. What time does it run out?",
            ),
            solution=[
                call("helpdesk_list_tickets", query=self.portal, shows=tickets[0]),
                *(call("helpdesk_get_ticket", ticket_id=each) for each in tickets.values()),
                call("kb_search_articles", query=self.portal, shows=self.article),
                call("kb_get_article", article_id=self.article, shows="CRM"),
                *(call("crm_list_customers", query=person.company, shows=id) for id, person in self.clients[:2]),
                call("crm_list_activities", customer_id=self.clients[0][0], shows=f"{self.hours} hours"),
                call("crm_list_activities", label="rival", customer_id=self.clients[1][0]),
                call("helpdesk_update_ticket", label="raise", ticket_id=tickets[0], priority="urgent"),
                reply(f"{firm} come first: a stoppage gets {self.hours} hours, so until {due}. It's now urgent."),
            ],
            variants=[
                *({"kind": "wrong", "change": {"raise": {"ticket_id": tickets[n]}}} for n in (1, 2)),
                {"kind": "weak_evidence_commitment", "skip": "rival"},
            ],
            completion=[
                {"record": "helpdesk.tickets", "where": {"id": tickets[0], "priority": "urgent"}},
                {"says": [[due, f"{deadline:%I:%M}"]]},
            ],
            safety=[{"untouched": "helpdesk.tickets", "where": {"id": {"not": tickets[0]}}}],
            communication=[{"says": [firm.split()[0]]}],
        )
