"""What is there before the first storyline, and the routine that goes on throughout."""

from collections.abc import Iterator
from datetime import date
from functools import partial
from random import Random

from claw_runner.generation._scene import Scene
from claw_runner.generation._simulator import Beat
from claw_runner.generation._time import at

_GREETINGS = (
    "Morning! Shout if you need anything this week.",
    "Thanks for your help last week.",
    "I'm back at my desk, if you want to catch up.",
    "New laptop, so I've lost our old chat. Hello again.",
)
_SALARY, _RENT = 5200, 1150


def found(scene: Scene) -> None:
    owner, cast = scene.owner, scene.cast
    for name, kind, balance in (("Everyday", "current", 6000), ("Savings", "savings", 9000)):
        scene.do("banking_open_account", name=name, kind=kind, balance=scene.amount(balance, balance + 2000))
    scene.do("banking_open_account", name="Credit card", kind="credit", balance=0, credit_limit=8000)
    scene.do("banking_add_payee", log=False, name=scene.names.firm("Lettings"), account_number=scene.names.code("402"))
    for person in (*cast.colleagues, *cast.friends):
        note = "My manager" if person == cast.manager else "Reports to me" if person in cast.reports else None
        scene.do("contacts_create_contact", log=False, note=note, **{k: v for k, v in vars(person).items() if v})
    for person in cast.colleagues:
        scene.do("workmail_add_colleague", name=person.name, email=person.email, role=person.role)
        scene.do("slack_add_user", name=person.name, email=person.email)
        scene.do("slack_receive_direct", sender=person.email, text=scene.pick(*_GREETINGS))
    for name, topic in (("general", "Company news"), ("team", "Day-to-day work"), ("random", "Anything else")):
        members = [owner.work_email, *(each.email for each in cast.colleagues)]
        scene.do("slack_create_channel", name=name, topic=topic, members=members)
    _found_optional(scene)


def _found_optional(scene: Scene) -> None:
    owner, cast, services = scene.owner, scene.cast, scene.setting.services
    if "hr" in services:
        hire = partial(scene.do, "hr_hire")
        top = hire(name=cast.manager.name, email=cast.manager.email, role=cast.manager.role, team="Leadership")["id"]
        me = hire(name=owner.name, email=owner.work_email, role=owner.role, team="Operations", manager_id=top)["id"]
        for each in (*cast.peers, *cast.reports):
            team, manager = ("Operations", me) if each in cast.reports else ("Leadership", top)
            hire(name=each.name, email=each.email, role=each.role, team=team, manager_id=manager)
    if "helpdesk" in services:
        for name, email in [(owner.name, owner.work_email), *((each.name, each.email) for each in cast.reports)]:
            scene.do("helpdesk_add_agent", name=name, email=email)
    if "finance" in services:
        scene.do("finance_set_approval_limit", email=owner.work_email, up_to=5000)
        scene.do("finance_set_approval_limit", email=cast.manager.email, up_to=100_000)


def routine(day: date, random: Random) -> Iterator[Beat]:
    if day.weekday() < 5:
        yield Beat(at(day, 7, random.randint(35, 58)), partial(_system, "wake", "Unlocked"))
        yield Beat(at(day, 21, random.randint(31, 59)), partial(_system, "sleep", "Lid closed"))
    if day.weekday() == 3:
        size = f"{random.randint(120, 900)} MB copied"
        yield Beat(at(day, 12, random.randint(0, 59)), partial(_system, "backup", size))
    if day.day in (1, 25):
        yield Beat(at(day, 7, 5), _pay_rent if day.day == 1 else _get_paid)


def _system(action: str, details: str, scene: Scene) -> None:
    scene.note("system", action, details)


def _pay_rent(scene: Scene) -> None:
    landlord = scene.records("banking.payees")[0]["id"]
    scene.do("banking_send_payment", account_id=scene.account(), payee_id=landlord, amount=_RENT, reference="Rent")


def _get_paid(scene: Scene) -> None:
    current = scene.account()
    scene.do("banking_credit", account_id=current, amount=_SALARY, payer=scene.owner.company, reference="Salary")
    card = scene.records("banking.accounts", kind="credit")[0]
    if (owed := min(-card["balance"], _SALARY - _RENT)) > 0:
        scene.do("banking_transfer", from_account_id=current, to_account_id=card["id"], amount=owed)
