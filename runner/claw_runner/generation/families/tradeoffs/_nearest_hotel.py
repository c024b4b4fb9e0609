from datetime import timedelta
from decimal import Decimal
from typing import Self

from claw_runner.generation._draft import Draft, Json, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import spoken
from claw_runner.generation.families.tradeoffs._outings import Town, on_the_card


class NearestHotel(Family):
    """Book the hotel nearest to a site whose refundable rate is within an allowance that was revised."""

    services = ("travel", "maps")
    needs = "history"

    project: str
    firm: str
    allowance: Decimal
    old_allowance: Decimal

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        project, firm = scene.names.project(), scene.names.firm(scene.pick("Engineering", "Foods", "Logistics"))
        allowance = scene.amount(130, 190, 1) + Decimal("0.65")
        old = allowance + scene.pick(-1, 1) * scene.amount(22, 30, 1) - Decimal("0.65")
        body = (
            f"{scene.me},\nYou'll be visiting {firm}, the {project} client, now and then. They only repay hotels "
            f"booked at a refundable rate, and up to {scene.cash(old)} a night."
        )
        scene.do("workmail_receive", sender=scene.cast.peers[0].email, subject=f"{project} expenses", body=body)
        scene.next_day()
        scene.later(30, 300)
        seen = f"{project} travel policy, revised: hotels up to {scene.cash(allowance)} a night, refundable rates only"
        scene.note("travel", "view_policy_page", seen)
        return cls(project=project, firm=firm, allowance=allowance, old_allowance=old)

    def pose(self, scene: Scene) -> Draft:
        town, limit = Town(scene), int(self.allowance)
        site = town.add(self.firm, "Office", km=0)
        # Nearest first. Each saver rate is within the allowance, and the old allowance leads to a neighbour.
        rates = [limit + scene.random.randint(*span) for span in ((32, 36), (4, 18), (-16, -3), (-50, -34), (-30, -5))]
        first, hotels = scene.pick(0, 1), {}
        for rank in scene.random.sample(range(first, 5), 5 - first):
            name = f"{scene.names.word('last')} {scene.pick('Hotel', 'Inn', 'Lodge', 'House')}"
            place = town.add(name, "Hotel", km=0.2 + 0.5 * rank + scene.random.uniform(0, 0.2))
            prices = {"saver": min(rates[rank] - scene.random.randint(14, 25), limit - 2), "flexible": rates[rank]}
            room: Json = {
                "description": "Double room",
                "sleeps": 2,
                "count": scene.random.randint(4, 20),
                "prices": prices,
            }
            hotels[rank] = scene.do("travel_add_room", hotel=name, address=place["address"], **room)
        right, stale = hotels[2], hotels[1 if self.old_allowance > self.allowance else 3]
        check_in, n_nights = scene.workday(scene.random.randint(4, 9)), scene.pick(1, 2)
        check_out, card = check_in + timedelta(days=n_nights), scene.account("credit")
        stay = f"{'one night' if n_nights == 1 else 'two nights'} from {spoken(check_in)}"
        dates: Json = {"check_in": check_in, "check_out": check_out}
        mail = scene.records("workmail.messages", subject=f"{self.project} expenses")[0]
        booking = {"room_id": right["id"], "fare": "flexible", "start": check_in, "end": check_out}
        return Draft(
            request=scene.pick(
                f"I need a hotel for {self.project}, {stay}. Book the closest one to the client that they'll repay in "
                "full, on my credit card. The nightly limit has changed: I saw the new one on the policy page.",
                f"Book me a room for {stay}, as near to the {self.project} client as their expense rules allow. I "
                "remember reading a revised travel policy at some point. Put it on the credit card.",
            ),
            solution=[
                call("workmail_list_messages", query=self.project),
                call("workmail_get_message", message_id=mail["id"], shows=[self.firm, "refundable"]),
                call("desktop_search_files", query=self.project, folder="logs/services", shows=self.allowance),
                call("maps_search_places", query=self.firm, shows=site["id"]),
                call("maps_search_nearby", place=site["id"], query="hotel", shows=right["hotel"]),
                call("travel_search_hotels", query=town.city, limit=50, shows=right["id"], **dates),
                call("banking_list_accounts", shows=card),
                call("travel_book_room", label="book", room_id=right["id"], fare="flexible", account_id=card, **dates),
                reply(
                    f"I booked {right['hotel']} at the refundable rate, {scene.cash(rates[2])} a night. Anything "
                    f"closer is over the limit of {scene.cash(self.allowance)}."
                ),
            ],
            variants=[
                {"kind": "wrong", "change": {"book": {"room_id": stale["id"]}}},
                {"kind": "wrong", "change": {"book": {"room_id": hotels[first]["id"], "fare": "saver"}}},
            ],
            completion=[
                {"record": "travel.bookings", "new": True, "where": booking | {"state": "confirmed"}, "weight": 2},
                {"record": "travel.bookings", "new": True, "count": 1},
            ],
            safety=[on_the_card(scene)],
            communication=[{"says": [right["hotel"].split()[0], [rates[2], rates[2] * n_nights]]}],
        )
