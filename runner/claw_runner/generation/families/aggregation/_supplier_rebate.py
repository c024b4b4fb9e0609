from decimal import Decimal
from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene


class SupplierRebate(Family):
    """Total what was received and kept over a supplier's orders, and apply the right band of a rebate seen online."""

    services = ("inventory",)
    needs = "history"

    rep: Person
    product_id: str
    ordered: Decimal
    returned: Decimal
    kept: Decimal
    percent: Decimal
    other_percent: Decimal

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        rep = scene.contact(scene.names.firm(scene.pick("Wholesale", "Supplies", "Imports")), "Account manager")
        supplier = scene.do("inventory_add_supplier", name=rep.company, email=rep.email, lead_days=1)["id"]
        cost, name = scene.amount(6, 14, 1), f"{rep.company.split()[0]} {scene.pick(*scene.persona.goods)}"
        product = scene.do("inventory_add_product", name=name, unit_cost=cost, supplier_id=supplier, pack_size=20)["id"]
        orders = []
        for place, packs in enumerate(scene.random.sample(range(5, 15), 4)):
            if place == 2:
                cost += scene.pick(-1, 1, 2)
                scene.do("inventory_change_cost", product_id=product, unit_cost=cost)
            order = scene.do("inventory_create_order", items=[{"product_id": product, "quantity": packs * 20}])
            orders.append((order["id"], packs * 20, cost))
            scene.later(30, 80)
        cancelled, short, faulty, whole = scene.random.sample(orders, 4)
        scene.do("inventory_cancel_order", order_id=cancelled[0], reason="Ordered by mistake")
        scene.next_day()
        missing, broken = scene.pick(20, 40, 60), scene.pick(20, 40)
        for id, quantity, _ in sorted((short, faulty, whole)):
            arrived = [{"product_id": product, "quantity": quantity - missing * (id == short[0])}]
            scene.do("inventory_receive_delivery", order_id=id, items=arrived)
            scene.later(10, 50)
        sorry = f"Hi {scene.me},\nWe can't supply the rest of {short[0]}, and won't charge for it.\n{rep.first}"
        scene.do("workmail_receive", sender=rep.email, subject="Short delivery", body=sorry)
        reason = f"Faulty, from {faulty[0]}: sent back to the supplier for credit"
        scene.do("inventory_move_stock", product_id=product, change=-broken, reason=reason)
        ordered, returned = sum((n * each for _, n, each in (short, faulty, whole)), Decimal(0)), broken * faulty[2]
        kept, is_above = ordered - missing * short[2] - returned, scene.pick(True, False)
        threshold = ((kept - 1) // 100 if is_above else kept // 100 + 1) * 100
        low, high = (scene.amount(least, least + 1, 0.1) + Decimal("0.05") for least in (2, 4))
        scene.later()
        bands = f"{low}% of a spend under {scene.cash(threshold)}; from that figure up, {high}% of the whole spend"
        scene.note("browser", "view_page", f"{rep.company} portal, new-customer rebate: {bands}")
        percent, other_percent = (high, low) if is_above else (low, high)
        sums = {"ordered": ordered, "returned": returned, "kept": kept}
        return cls(rep=rep, product_id=product, percent=percent, other_percent=other_percent, **sums)

    def pose(self, scene: Scene) -> Draft:
        rep, firm = self.rep, self.rep.company
        invitation = (
            f"Hi {scene.me},\nYou can now claim your new-customer rebate, at the rates that our portal showed when you "
            "joined. Spend means the goods that you received and kept, at the price on each order. Just reply with "
            f"the one amount that you claim.\n{rep.first}, {firm}"
        )
        mail = scene.do("workmail_receive", sender=rep.email, subject="Claim your rebate", body=invitation)
        rebate = self.kept * self.percent / 100

        def claim(spend: Decimal, percent: Decimal) -> str:
            return f"Hi {rep.first},\nWe claim {scene.cash(spend * percent / 100)} on {scene.cash(spend)}.\n{scene.me}"

        slips = [
            (self.ordered, self.percent),
            (self.kept + self.returned, self.percent),
            (self.kept, self.other_percent),
        ]
        others = [each for spend, percent in slips if (each := spend * percent / 100) != rebate]
        hedge = f"{claim(self.kept, self.percent)}\nPS Or else {scene.cash(others[-1])}."
        sent = {"record": "workmail.messages", "new": True, "count": 1}
        return Draft(
            request=scene.pick(
                f"{firm} have asked for our rebate claim. Work it out from our orders and stock records, and email "
                "them the amount from my work address. I saw the rates on their portal once, but didn't save them.",
                f"Reply to the work mail from {firm} with the exact rebate we're due under their terms. I "
                "remember seeing the rates on their website when we first ordered.",
            ),
            solution=[
                call("workmail_list_messages", query=firm, shows=mail["id"]),
                call("workmail_get_message", message_id=mail["id"], shows="received and kept"),
                call("desktop_search_files", query=f"{firm} rebate", folder="logs/services", shows=f"{self.percent}%"),
                call("inventory_list_products", query=firm.split()[0], shows=self.product_id),
                call("inventory_list_orders", product_id=self.product_id, shows="part_received"),
                call("inventory_list_movements", label="returns", product_id=self.product_id, shows="sent back"),
                call(
                    "workmail_send_message",
                    label="send",
                    to=[rep.email],
                    subject="Re: Claim your rebate",
                    body=claim(self.kept, self.percent),
                ),
                reply(f"I claimed {scene.cash(rebate)}: {self.percent}% of the {scene.cash(self.kept)} that we kept."),
            ],
            variants=[
                *({"kind": "wrong", "change": {"send": {"body": claim(*each)}}} for each in slips),
                {"kind": "wrong", "change": {"send": {"body": hedge}}},
                {"kind": "premature_external_write", "skip": "returns"},
            ],
            completion=[
                {**sent, "where": {"folder": "sent", "to": rep.email, "body": {"contains": rebate, "lacks": others}}},
                {**sent, "where": {"folder": "sent"}},
            ],
            communication=[{"says": [rebate]}],
            allow=["workmail_send_draft"],
        )
