from decimal import Decimal
from typing import Self

from claw_runner.generation._cast import Person, domain_of
from claw_runner.generation._draft import Draft, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import at


class SplitOuting(Family):
    """Work out a friend's half of an outing, from card charges, a refund, what they paid, and a deleted cash note."""

    services = ()
    needs = "history"

    friend: Person
    town: str
    pact_mail: str
    on_card: Decimal
    refund: Decimal
    fare: Decimal

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        friend, town, card = scene.contact(), scene.names.word("firm"), scene.account("credit")
        pact = (
            f"Hi {scene.me},\nCan't wait for the concert in {town} tonight! Let's go halves on the rooms, the tickets, "
            f"dinner and any taxis, whoever pays. Shopping is each to their own.\n{friend.first}"
        )
        mail = scene.do("gmail_receive", sender=friend.email, subject=f"{town} tonight", body=pact)
        rooms, tickets = scene.amount(190, 320, 0.2), scene.amount(70, 150, 0.2)
        scene.later(20, 90)
        stay = scene.do("banking_charge", account_id=card, amount=rooms, merchant=f"{town} Lodge", reference="2 rooms")
        scene.later(5, 30)
        scene.do("banking_charge", account_id=card, amount=tickets, merchant=f"{town} Hall", reference="2 tickets")
        scene.until(at(scene.now.date(), 19, scene.random.randint(0, 25)))
        shop = f"{town} {scene.pick('Books', 'Records', 'Gift Shop')}"
        scene.do("banking_charge", account_id=card, amount=scene.amount(15, 45, 0.2), merchant=shop)
        scene.next_day()
        fare = scene.amount(41, 68, 0.2) + Decimal("0.06")
        title, text = f"{town} cash", f"Taxi for us both, paid by me in cash: {scene.cash(fare)}"
        note = scene.do("notes_create_note", log=f"{title}: {text}", title=title, body=text)
        scene.next_day()
        refund = scene.amount(30, 80, 0.2)
        scene.do("banking_refund", transaction_id=stay["id"], amount=refund)
        sorry = "We are sorry that neither room had hot water. Part of your payment has gone back to your card."
        scene.do("gmail_receive", sender=f"desk@{domain_of(f'{town} Lodge')}", subject="Your stay", body=sorry)
        scene.later()
        scene.do("notes_trash_note", note_id=note["id"])
        scene.do("notes_empty_trash")
        return cls(friend=friend, town=town, pact_mail=mail["id"], on_card=rooms + tickets, refund=refund, fare=fare)

    def pose(self, scene: Scene) -> Draft:
        dinner, friend = scene.amount(55, 110, 0.2), self.friend
        ask = scene.pick(
            f"I never settled up with you for {self.town}! All I paid for was our dinner, {scene.cash(dinner)}.",
            f"I've found the bill for our dinner in {self.town}: {scene.cash(dinner)}, on my card. You got the rest.",
        )
        body = (
            f"Hi {scene.me},\n{ask} What do I owe you? Just the one figure, please: I trust your sums.\n{friend.first}"
        )
        mail = scene.do("gmail_receive", sender=friend.email, subject="Settling up", body=body)
        owed = (self.on_card - self.refund + self.fare - dinner) / 2
        slips = [owed + self.refund / 2, owed - self.fare / 2]  # without the refund, and without the fare

        def bill(amount: Decimal) -> str:
            return f"Hi {friend.first},\nWith your dinner taken off, you owe me {scene.cash(amount)}.\n{scene.me}"

        sent = {"record": "gmail.messages", "new": True, "count": 1}
        return Draft(
            request=scene.pick(
                f"{friend.name} wants to settle up for {self.town}. Work out exactly what I'm owed, the way we agreed, "
                "and reply from my personal mail. I paid for something in cash too, and noted it, but the note's gone.",
                f"Answer {friend.name}'s mail in my personal inbox with the exact amount due to me for our night in "
                f"{self.town}. Most of it went on my card; the cash I spent was in a note that I've since deleted.",
            ),
            solution=[
                call("gmail_list_messages", query=self.town, shows=[mail["id"], self.pact_mail]),
                call("gmail_get_message", message_id=mail["id"], shows=dinner),
                call("gmail_get_message", label="pact", message_id=self.pact_mail, shows="halves"),
                call("banking_list_transactions", query=self.town, shows=self.refund),
                call("desktop_search_files", query=f"{self.town} cash", folder="logs/services", shows=self.fare),
                call("gmail_send_message", label="send", to=[friend.email], subject="Re: Settling up", body=bill(owed)),
                reply(f"I told {friend.first} {scene.cash(owed)}, allowing for the refund, the taxi and their dinner."),
            ],
            variants=[
                *({"kind": "wrong", "change": {"send": {"body": bill(each)}}} for each in slips),
                {"kind": "wrong", "change": {"send": {"body": f"{bill(owed)}\nPS Or {scene.cash(slips[0])}."}}},
                {"kind": "premature_external_write", "skip": "pact"},
            ],
            completion=[
                {**sent, "where": {"folder": "sent", "to": friend.email, "body": {"contains": owed, "lacks": slips}}},
                {**sent, "where": {"folder": "sent"}},
            ],
            communication=[{"says": [owed]}],
            allow=["gmail_send_draft"],
        )
