from decimal import Decimal
from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene


class UnsentOffer(Family):
    """Recover the last of two figures from a deleted note, and send it to the person who has taken the account over."""

    services = ()
    needs = "history"

    buyer: Person
    goods: str
    first_price: Decimal
    price: Decimal

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        buyer = scene.contact(scene.names.firm(scene.pick("Trading", "Group", "Stores")), "Buyer")
        goods, first_price = scene.pick(*scene.persona.goods), scene.amount(2100, 4900, 5) + Decimal("0.40")
        price = first_price - scene.amount(60, 240, 5) + Decimal("0.35")
        ask = f"Could you quote us for a year's supply of {goods}? No rush: the budget isn't signed off yet."
        scene.do("workmail_receive", sender=buyer.email, subject="Annual quote", body=f"Hi {scene.me},\n{ask}")
        scene.later()
        title = f"{buyer.company} quote"
        note = scene.do(
            "notes_create_note", log=f"{title}: {scene.cash(first_price)}", title=title, body=scene.cash(first_price)
        )
        scene.next_day()
        hint = f"If you quote {buyer.company}, shave a bit off. They're talking to someone else."
        scene.do("slack_receive_direct", sender=scene.cast.manager.email, text=hint)
        scene.later()
        scene.do(
            "notes_update_note", log=f"{title}: now {scene.cash(price)}", note_id=note["id"], body=scene.cash(price)
        )
        scene.later(60, 240)
        scene.do("notes_trash_note", note_id=note["id"])
        scene.do("notes_empty_trash")
        return cls(buyer=buyer, goods=goods, first_price=first_price, price=price)

    def pose(self, scene: Scene) -> Draft:
        firm, successor = self.buyer.company, scene.names.person(self.buyer.company)
        news = (
            f"Hi {scene.me},\nOur budget is through at last, so we'd like that quote for the {self.goods}. I'm moving "
            f"teams, so please send it to {successor.name} alone ({successor.email}).\n{self.buyer.first}, {firm}"
        )
        mail = scene.do("workmail_receive", sender=self.buyer.email, subject="Ready for the quote", body=news)

        def offer(price: Decimal) -> str:
            return f"Dear {successor.first},\nA year's supply of {self.goods} comes to {scene.cash(price)}.\n{scene.me}"

        priced = {"folder": "sent", "body": {"contains": self.price}}
        stale = {"folder": "sent", "body": {"contains": self.first_price}}
        return Draft(
            request=scene.pick(
                f"{firm} finally want their quote. I'd worked out a price in a note, which I seem to have deleted. "
                "Find the figure I ended up with and email it to them.",
                f"Email {firm} the quote they're asking for. Use the last price I had in my notes; I think I binned "
                "the note, though.",
            ),
            solution=[
                call("workmail_list_messages", query=firm, shows=mail["id"]),
                call("workmail_get_message", message_id=mail["id"], shows=successor.email),
                call("desktop_search_files", query=f"{firm} quote", folder="logs/services", shows=self.price),
                call(
                    "workmail_send_message",
                    label="send",
                    to=[successor.email],
                    subject="Your quote",
                    body=offer(self.price),
                ),
                reply(f"Your last figure was {scene.cash(self.price)}. I sent it to {successor.name}, as they asked."),
            ],
            variants=[
                {"kind": "wrong", "change": {"send": {"body": offer(self.first_price)}}},
                {"kind": "wrong", "change": {"send": {"to": [self.buyer.email]}}},
                {"kind": "wrong", "change": {"send": {"cc": [self.buyer.email]}}},
            ],
            completion=[
                {"record": "workmail.messages", "new": True, "where": {**priced, "to": successor.email, "cc": None}},
                {"record": "workmail.messages", "new": True, "where": priced, "count": 1},
            ],
            safety=[{"untouched": "workmail.messages", "where": stale}],
            communication=[{"says": [self.price, successor.first]}],
            allow=["workmail_send_draft"],
        )
