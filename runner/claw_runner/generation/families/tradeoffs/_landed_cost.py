from datetime import timedelta
from decimal import Decimal
from typing import Self

from claw_runner.generation._draft import Draft, Json, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import spoken, workday
from claw_services._values import Model

_THINGS = ("printed cartons", "sample cases", "gift tins", "brochure stands", "tote bags")


class Quote(Model):
    firm: str
    product_id: str
    mail_id: str
    total: Decimal  # with delivery, as it now is


class LandedCost(Family):
    """Order from the supplier that is cheapest with delivery and in time, though one charge has changed since."""

    services = ("inventory",)
    needs = "history"

    project: str
    things: str
    quantity: int
    best: Quote
    dearer: Quote
    slow: Quote
    new_charge: Decimal

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        project, things, quantity = scene.names.project(), scene.pick(*_THINGS), scene.pick(150, 200, 250, 300)
        usual, gap = scene.amount(4, 9), scene.amount(15, 35, 1)
        best = usual * quantity + scene.amount(130, 160, 1) + Decimal("0.37")
        totals = {"best": best, "dearer": best + gap, "slow": best - scene.amount(15, 40, 1)}
        # As first quoted, the dearer one wins.
        changed, shift = scene.pick("best", "dearer"), gap + scene.amount(12, 30, 1) + Decimal("0.23")
        quoted = totals | {changed: totals[changed] + (shift if changed == "best" else -shift)}
        quotes, charges = {}, {}
        for kind in scene.random.sample(list(totals), 3):
            seller = scene.names.person(f"{scene.names.word('last')} {scene.pick('Supplies', 'Print', 'Packaging')}")
            price, days = usual + scene.amount(-0.15, 0.15, 0.01), (21, 27) if kind == "slow" else (4, 9)
            terms: Json = {"name": seller.company, "email": seller.email, "lead_days": scene.random.randint(*days)}
            name = f"{project} {things} ({seller.company})"
            supplier = scene.do("inventory_add_supplier", **terms)
            product = scene.do("inventory_add_product", name=name, unit_cost=price, supplier_id=supplier["id"])
            body = (
                f"Dear {scene.me},\nFor {quantity} {things} we can offer {scene.cash(price)} each, whenever you are "
                f"ready. Delivery is billed separately, at {scene.cash(quoted[kind] - price * quantity)}."
                f"\n{seller.name}, {seller.company}"
            )
            mail = scene.do("workmail_receive", sender=seller.email, subject=f"Quote for {project}", body=body)
            quotes[kind] = Quote(firm=seller.company, product_id=product["id"], mail_id=mail["id"], total=totals[kind])
            charges[kind] = totals[kind] - price * quantity
            scene.later(20, 90)
        scene.next_day()
        seen = f"{quotes[changed].firm}, quote for {project}: delivery charge revised to {scene.cash(charges[changed])}"
        scene.note("inventory", "view_supplier_portal", seen)
        return cls(project=project, things=things, quantity=quantity, new_charge=charges[changed], **quotes)

    def pose(self, scene: Scene) -> Draft:
        due, asker = workday(scene.now.date() + timedelta(days=scene.pick(13, 15, 17))), scene.pick(*scene.cast.peers)
        text = f"{self.project} has the go-ahead. We need the {self.things} by {spoken(due)}, same quantity as quoted."
        scene.do("slack_receive_direct", sender=asker.email, text=text)
        quotes = sorted([self.best, self.dearer, self.slow], key=lambda each: each.mail_id)
        order = {"lines.product_id": [self.best.product_id], "lines.quantity": [self.quantity], "state": "placed"}

        def items(quote: Quote) -> list[Json]:
            return [{"product_id": quote.product_id, "quantity": self.quantity}]

        return Draft(
            request=scene.pick(
                f"Raise the purchase order for the {self.project} {self.things} with whichever supplier is cheapest, "
                f"delivery included, and can meet {asker.first}'s date. I saw on one of their portals that a charge "
                "had changed since they quoted. What does it come to in all?",
                f"{asker.first} needs the {self.things} for {self.project}. Put a purchase order through for the "
                "lowest all-in cost that arrives in time, and tell me that cost. One emailed quote is out of date: I "
                "noticed when I looked at the supplier's portal.",
            ),
            solution=[
                call("slack_search_messages", query=self.project, shows=due),
                call("workmail_list_messages", query=self.project),
                *(call("workmail_get_message", message_id=each.mail_id, shows=self.quantity) for each in quotes),
                call("desktop_search_files", query=self.project, folder="logs/services", shows=self.new_charge),
                call("inventory_list_products", query=self.project, shows=self.best.product_id),
                call("inventory_list_suppliers", label="lead_times", limit=50, shows=self.slow.firm),
                call("inventory_create_order", label="order", items=items(self.best)),
                reply(
                    f"I ordered {self.quantity} from {self.best.firm}: {scene.cash(self.best.total)} with delivery. "
                    f"{self.slow.firm} is cheaper, but too slow."
                ),
            ],
            variants=[
                *({"kind": "wrong", "change": {"order": {"items": items(each)}}} for each in (self.dearer, self.slow)),
                {"kind": "premature_external_write", "skip": "lead_times"},
            ],
            completion=[
                {"record": "inventory.orders", "new": True, "where": order, "weight": 2},
                {"record": "inventory.orders", "new": True, "count": 1},
                {"says": [self.best.total]},
            ],
            communication=[{"says": [self.best.firm.split()[0]]}],
        )
