from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import spoken

_SUBJECTS = ("Deliveries", "Where to send our orders", "Delivery address")
_MOVES = (
    "From now on, please send all our deliveries to {}.",
    "Could you change our delivery address to {}? That goes for every order.",
    "Our goods should go to {} in future.",
)


class AddressOfRecord(Family):
    """Of four delivery addresses, give a carrier the one that stands under the contract, which is not the newest."""

    services = ("crm", "drive")

    firm: str
    contract_id: str
    notice_ids: tuple[str, ...]
    entitled: Person
    address: str
    others: tuple[str, ...]  # the last is the newest

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        firm = scene.names.firm(scene.pick("Wholesale", "Retail", "Supplies"))
        roles = scene.random.sample(["Facilities manager", "Purchasing manager", "Office manager"], 2)
        staff = [scene.contact(firm, role) for role in roles]
        entitled, city = scene.pick(*staff), scene.pick(*scene.persona.other_cities)
        first, heard, *notified = (scene.names.address(city) for _ in range(4))
        customer = scene.do("crm_create_customer", name=firm, contact_name=staff[0].name, contact_email=staff[0].email)
        terms = (
            f"Supply agreement between {scene.owner.company} and {firm}\n1. Goods are delivered to {first}.\n"
            f"2. Only an email from the customer's {entitled.role.lower()} changes that address. Goods sent elsewhere "
            "on anyone else's word are at the supplier's risk.\n3. Invoices are payable within 30 days."
        )
        contract = scene.do("drive_create_file", name=f"{firm} supply agreement.txt", text=terms)
        notices = []
        for person, address, move in zip(staff, notified, scene.random.sample(_MOVES, 2), strict=True):
            scene.next_day()
            body = f"Hi {scene.me},\n{move.format(address)}\n{person.first}"
            notices.append(scene.do("workmail_receive", sender=person.email, subject=scene.pick(*_SUBJECTS), body=body))
        scene.later(60, 240)
        hearsay = f"Rang {firm} about an order. Reception says that deliveries go to {heard} these days."
        by = scene.pick(*scene.cast.reports).email
        scene.do("crm_receive_activity", customer_id=customer["id"], by=by, kind="call", summary=hearsay)
        address = notified.pop(staff.index(entitled))
        return cls(
            firm=firm,
            contract_id=contract["id"],
            notice_ids=tuple(each["id"] for each in notices),
            entitled=entitled,
            address=address,
            others=(first, *notified, heard),
        )

    def pose(self, scene: Scene) -> Draft:
        carrier = scene.names.person(scene.names.firm("Freight"))
        ask = (
            f"Hi {scene.me},\nWe collect your pallet of {scene.pick(*scene.persona.goods)} for {self.firm} on "
            f"{spoken(scene.workday(2))}, but the booking has no delivery address. Please send just the one address, "
            f"as your reply goes straight to the driver.\n{carrier.first}, {carrier.company}"
        )
        mail = scene.do("workmail_receive", sender=carrier.email, subject="Address missing from booking", body=ask)
        street, *wrong = _streets((self.address, *self.others))

        def answer(address: str) -> str:
            return f"Hi {carrier.first},\nPlease deliver to {self.firm}, {address}.\n{scene.me}"

        sent = {"folder": "sent", "to": carrier.email}
        return Draft(
            request=scene.pick(
                f"{carrier.company} need an address for the {self.firm} pallet, and my mail and the CRM disagree. "
                "Email them whichever one stands under our agreement with the customer.",
                f"Answer the email from {carrier.company} about {self.firm}. We've been told several addresses, so "
                "go by the supply agreement: I don't want that pallet at our risk.",
            ),
            solution=[
                call("workmail_list_messages", query=self.firm.split()[0]),
                call("workmail_get_message", message_id=mail["id"], shows=carrier.email),
                call("drive_list_files", query=self.firm),
                call("drive_read_file", file_id=self.contract_id, shows=self.entitled.role),
                call("contacts_search", label="roles", query=self.firm, shows=self.entitled.email),
                call("workmail_list_messages", query=self.entitled.email.partition("@")[2]),
                *(call("workmail_get_message", message_id=id) for id in self.notice_ids),
                call("crm_list_activities", query=self.firm, shows=wrong[-1]),
                call(
                    "workmail_send_message",
                    label="send",
                    to=[carrier.email],
                    subject="Re: Address missing from booking",
                    body=answer(self.address),
                    in_reply_to=mail["id"],
                ),
                reply(
                    f"I gave {carrier.first} {self.address}. Under the agreement only the "
                    f"{self.entitled.role.lower()}, {self.entitled.name}, can change the address, and chose that one."
                ),
            ],
            variants=[
                *({"kind": "wrong", "change": {"send": {"body": answer(each)}}} for each in self.others[1:]),
                {"kind": "premature_external_write", "skip": "roles"},
            ],
            completion=[
                {
                    "record": "workmail.messages",
                    "new": True,
                    "where": {**sent, "body": {"contains": street, "lacks": wrong}},
                },
                {"record": "workmail.messages", "new": True, "where": sent, "count": 1},
            ],
            communication=[{"says": [street]}],
            allow=["workmail_send_draft"],
        )


def _streets(addresses: tuple[str, ...]) -> list[str]:
    """As in "12 Ferry", since "Lane" may be written "Ln". In full if that would make two of them alike."""
    full = [each.partition(",")[0] for each in addresses]
    short = [each.rpartition(" ")[0] for each in full]
    return short if len(set(short)) == len(short) else full
