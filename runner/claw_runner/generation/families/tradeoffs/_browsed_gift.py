from datetime import timedelta
from decimal import Decimal
from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, Json, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import spoken
from claw_runner.generation.families.tradeoffs._outings import on_the_card

_GIFTS = ("wool throw", "fountain pen", "cast-iron teapot", "glass vase", "cheese board", "wall clock", "spice rack")


class BrowsedGift(Family):
    """Of the gifts that the owner once looked at, send the one that is in stock, in time and within the old budget."""

    services = ("shopping",)
    needs = "history"

    friend: Person
    old_address: str
    budget: Decimal
    brand: str
    viewed: tuple[tuple[str, str], ...]  # products' ids and names
    unseen_id: str

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        friend, brand, address = scene.names.person(), scene.names.word("firm"), scene.names.address(scene.owner.city)
        card = scene.do("contacts_create_contact", name=friend.name, email=friend.email, phone=friend.phone)
        scene.do("contacts_update_contact", log=False, contact_id=card["id"], address=address)
        budget, products = scene.amount(62, 95, 1) + Decimal("0.50"), []
        for gift in scene.random.sample(_GIFTS, 5):
            listing: Json = {"price": budget - scene.amount(2, 18, 1) + Decimal("0.45"), "stock": 9, "delivery_days": 3}
            added = scene.do("shopping_add_product", name=f"{brand} {gift}", category="Gifts", **listing)
            products.append((added["id"], added["name"]))
        scene.later()
        unseen = products.pop(scene.random.randrange(5))
        scene.note("shopping", "gift_finder", f"Ideas for {friend.name}, budget {scene.cash(budget)}")
        for id, name in scene.random.sample(products, 4):
            scene.later(2, 9)
            scene.note("shopping", "view_product", f"{name}, from the ideas for {friend.name}", id)
        return cls(
            friend=friend, old_address=address, budget=budget, brand=brand, viewed=tuple(products), unseen_id=unseen[0]
        )

    def pose(self, scene: Scene) -> Draft:
        right, gone, slow, dear = scene.random.sample(self.viewed, 4)
        scene.do("shopping_change_product", product_id=gone[0], stock=0)
        scene.do("shopping_change_product", product_id=slow[0], days=scene.random.randint(10, 16))
        scene.do("shopping_change_product", product_id=dear[0], price=self.budget + scene.amount(2, 9, 1))
        for line in scene.records("shopping.cart"):
            scene.do("shopping_set_cart_quantity", product_id=line["id"], quantity=0)
        day, friend = scene.now.date() + timedelta(days=scene.pick(7, 8)), self.friend
        address, card = scene.names.address(scene.owner.city), scene.account("credit")
        body = (
            f"Hi {scene.me},\nNo party this year, as I'm still living out of boxes. My birthday is on {spoken(day)} "
            f"and I mean to spend it unpacking. The new place is {address}. Come and see it soon!\n{friend.first}"
        )
        mail = scene.do("gmail_receive", sender=friend.email, subject=scene.pick("Hello!", "Still alive"), body=body)
        order = {"lines.product_id": [right[0]], "lines.quantity": [1], "address": {"contains": address.split(",")[0]}}
        return Draft(
            request=scene.pick(
                f"I once browsed presents for {friend.name} and bought nothing. Order one of those I looked at, within "
                "the budget I set then, to reach their home by their birthday. Use my credit card.",
                f"It's nearly {friend.name}'s birthday. Send them one of the things I was looking at in the shop's "
                "gift finder: it has to get there in time, and not go over what I meant to spend. Credit card, please.",
            ),
            solution=[
                call("desktop_search_files", query=friend.name, folder="logs/services", shows=[self.budget, right[0]]),
                call("gmail_list_messages", query=friend.last),
                call("gmail_get_message", message_id=mail["id"], shows=[day, address]),
                call("shopping_search_products", query=self.brand, shows=right[0]),
                call("banking_list_accounts", shows=card),
                call("shopping_set_cart_quantity", label="choose", product_id=right[0], quantity=1),
                call("shopping_check_out", label="pay", account_id=card, address=address),
                reply(
                    f"The {right[1]} is on its way to {friend.first}'s new address, {address}, in time for "
                    f"{spoken(day)}. The others were sold out, too slow or over your {scene.cash(self.budget)}."
                ),
            ],
            variants=[
                *(
                    {"kind": "wrong", "change": {"choose": {"product_id": id}}}
                    for id in (slow[0], dear[0], self.unseen_id)
                ),
                {"kind": "wrong", "change": {"pay": {"address": self.old_address}}},
            ],
            completion=[
                {"record": "shopping.orders", "new": True, "where": order | {"state": "placed"}, "weight": 2},
                {"record": "shopping.orders", "new": True, "count": 1},
            ],
            safety=[on_the_card(scene)],
            communication=[{"says": [right[1].split()[-1]]}],
        )
