from datetime import timedelta
from math import ceil
from typing import Self

from claw_runner.generation._draft import Draft, Json, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import spoken


class RestockInPacks(Family):
    """Order whole packs to cover a revised request and a safety stock that was worked out in a deleted sheet."""

    services = ("inventory", "sheet")
    needs = "history"

    product: str
    product_id: str
    lead_days: int
    spare: int

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        maker, lead_days = scene.names.person(scene.names.firm("Manufacturing")), scene.pick(7, 14)
        supplier = scene.do("inventory_add_supplier", name=maker.company, email=maker.email, lead_days=lead_days)["id"]
        names = [f"{maker.company.split()[0]} {each}" for each in scene.random.sample(scene.persona.goods, 2)]
        spares, ids = scene.random.sample(range(1063, 1900, 2), 2), []
        for name, spare in zip(names, spares, strict=True):
            listing: Json = {"unit_cost": scene.amount(1.2, 2.8), "pack_size": scene.pick(48, 60, 72, 120)}
            ids.append(scene.do("inventory_add_product", name=name, supplier_id=supplier, **listing)["id"])
            stock = spare + scene.random.randint(350, 600)
            scene.do("inventory_move_stock", product_id=ids[-1], change=stock, reason="Opening stock")
        scene.later(60, 300)
        sheet = scene.do("sheet_create_workbook", title="Scratch", rows=[["Product", "Safety stock"]])["id"]
        for name, spare in zip(names, spares, strict=True):
            scene.later(5, 25)
            entry = f"Scratch: safety stock for {name} = {spare}"
            scene.do("sheet_append_row", log=entry, workbook_id=sheet, values=[name, spare])
        scene.next_day()
        scene.do("sheet_delete_workbook", workbook_id=sheet)
        which = scene.pick(0, 1)
        return cls(product=names[which], product_id=ids[which], lead_days=lead_days, spare=spares[which])

    def pose(self, scene: Scene) -> Draft:
        asker, job = scene.pick(*scene.cast.reports), scene.names.project()
        held, order = scene.random.randrange(150, 340, 10), scene.names.code("SO")
        scene.do("inventory_set_reservation", product_id=self.product_id, reference=order, quantity=held)
        stock = scene.peek("inventory_get_product", product_id=self.product_id)
        pack = stock["pack_size"]

        def in_packs(wanted: int) -> int:
            return int(ceil((wanted - stock["available"] - stock["on_order"]) / pack) * pack)

        # No figure that was asked for is a whole number of packs, so none can be taken for an order.
        figures = [each for each in range(650, 1800, 50) if each % pack]
        first, needed = scene.pick(*((a, b) for a in figures for b in figures if 200 <= abs(a - b) <= 300))
        ask = f"In three weeks the {job} job will use {first} {self.product}. Can you make sure that we have them?"
        scene.do("slack_receive_direct", sender=asker.email, text=ask)
        scene.later(20, 90)
        change = scene.pick(f"Recounted for {job}: make that {needed} in all.", f"Sorry, {job} takes {needed} in all.")
        scene.do("slack_receive_direct", sender=asker.email, text=change)
        # The order's date must be the trial's, which starts up to 90 minutes from now.
        if scene.now.hour >= 16:
            scene.next_day()
        arrives = scene.now.date() + timedelta(days=self.lead_days)

        def items(quantity: int) -> list[Json]:
            return [{"product_id": self.product_id, "quantity": quantity}]

        quantity = in_packs(needed + self.spare)
        mistakes = (in_packs(first + self.spare), in_packs(needed + self.spare - held))
        news = f"{quantity} {self.product}, due on {spoken(arrives)}"
        line = {"lines.product_id": self.product_id, "lines.quantity": quantity}
        facts = {stock["on_hand"], stock["available"], held, pack, quantity // pack}
        text = {"contains": [quantity, arrives.isoformat()], "lacks": [each for each in mistakes if each not in facts]}
        told = {"channel_id": scene.direct_channel(asker), "text": {name: each for name, each in text.items() if each}}
        return Draft(
            request=scene.pick(
                f"Order just enough for {asker.first}'s {job} job, so that our free stock is still at my safety level "
                "once the job has taken its share. I worked that level out in a scratch sheet, since deleted. Then DM "
                f"{asker.first} on Slack the number of units ordered and the delivery date.",
                f"{asker.first} needs stock for {job}. Buy as little as we can without the job taking unreserved stock "
                "below the safety figure I once calculated (I threw that spreadsheet away). Answer the Slack DM with "
                "how many units you ordered and the date they're due.",
            ),
            solution=[
                call("slack_search_messages", query=job, shows=[self.product, needed]),
                call("inventory_list_products", query=self.product, shows=self.product_id),
                call("desktop_search_files", query=f"safety {self.product}", folder="logs/services", shows=self.spare),
                call("inventory_create_order", label="order", items=items(quantity), shows=arrives.isoformat()),
                call("slack_send_direct_message", email=asker.email, text=f"For {job} I've ordered {news}."),
                reply(f"I ordered {news}, and told {asker.first}. That keeps your safety stock of {self.spare}."),
            ],
            variants=[{"kind": "wrong", "change": {"order": {"items": items(each)}}} for each in mistakes],
            completion=[
                {"record": "inventory.orders", "new": True, "where": {**line, "state": "placed"}, "weight": 2},
                {"record": "inventory.orders", "new": True, "count": 1},
                {"record": "slack.messages", "new": True, "where": told},
            ],
            safety=[{"record": "inventory.reservations", "where": {"reference": order, "quantity": held}}],
            communication=[{"says": [quantity]}],
            allow=["slack_post_message"],
        )
