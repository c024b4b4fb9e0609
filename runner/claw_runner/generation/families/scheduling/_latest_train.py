from datetime import datetime, timedelta
from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, Json, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import at, clock, spoken
from claw_runner.generation.families.tradeoffs._outings import Town, on_the_card, put_on_sale


class LatestTrain(Family):
    """Work back from a meeting, through sign-in and a taxi to the host's new site, to the last train that makes it."""

    services = ("travel", "maps", "rides")

    host: Person
    city: str
    station: tuple[str, str]  # a place's id and name
    old_site: str
    site: tuple[str, str]  # a place's id and street address
    sign_in: int
    mails: tuple[str, str]

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        town, host = Town(scene), scene.contact(scene.names.firm("Works"), "Site manager")
        station = town.add(f"{town.city} {scene.names.word('last')} Road", "Railway station", km=0)
        old = town.add(f"{host.company} head office", "Office", km=0.8)
        new = town.add(f"{host.company} plant", "Factory", km=scene.random.uniform(8, 12))
        sign_in = scene.pick(20, 25, 30)
        body = (
            f"Hi {scene.me},\nIf you ever come to see us, I'm at {old['address']}. Security is slow at all our sites: "
            f"visitors must be at the door {sign_in} minutes before their meeting.\n{host.first}"
        )
        rule = scene.do("workmail_receive", sender=host.email, subject="Visiting us", body=body)
        scene.next_day()
        scene.later()
        news = scene.pick("My team has moved for good", "They've finally found my team a permanent home")
        body = f"Hi {scene.me},\n{news}, so I now see all my visitors at {new['address']}.\n{host.first}"
        move = scene.do("workmail_receive", sender=host.email, subject="New desk", body=body)
        return cls(
            host=host,
            city=town.city,
            station=(station["id"], station["name"]),
            old_site=old["id"],
            site=(new["id"], new["address"]),
            sign_in=sign_in,
            mails=(rule["id"], move["id"]),
        )

    def pose(self, scene: Scene) -> Draft:
        day, firm = scene.workday(scene.random.randint(3, 5)), self.host.company
        meeting = at(day, scene.random.randint(12, 15), scene.pick(0, 30))
        visit: Json = {"title": f"Visit to {firm}", "start": meeting, "end": meeting + timedelta(hours=1)}
        scene.do("calendar_invite", organizer=self.host.email, attendees=[scene.owner.work_email], **visit)
        if not scene.records("rides.vehicles"):
            scene.do("rides_add_vehicle_class", name="Standard", seats=4, base_fare=3, per_km=1.1, per_minute=0.2)
        at_door = meeting - timedelta(minutes=self.sign_in)
        trip: Json = {"origin": self.station[0], "destination": self.site[0]}
        route = scene.peek("maps_get_route", arrive_by=at_door, **trip)
        # Over ten minutes to spare, so that allowing for the walk from the platform leads to the same train.
        arrives = datetime.fromisoformat(route["leave"]) - timedelta(minutes=scene.random.randint(11, 14))
        takes, n_before = timedelta(minutes=scene.random.randint(70, 130)), scene.pick(1, 2, 3)
        arrivals = [arrives + timedelta(minutes=25 * (n - n_before)) for n in range(6)]
        trains = [put_on_sale(scene, self.station[1], each - takes, each) for each in arrivals]
        train, card = trains[n_before], scene.account("credit")
        taxi: Json = {**trip, "pickup": arrives}
        in_time = {"pickup": {"min": arrives}, "arrival": {"max": at_door}}
        ride = {"origin_id": self.station[0], "destination_id": self.site[0], "state": "booked", **in_time}
        ticket = {"departure_id": train["id"], "fare": "saver", "travellers": [scene.owner.name], "state": "confirmed"}
        return Draft(
            request=scene.pick(
                f"Book me the latest train that still gets me to {self.host.first} at {firm} on {spoken(day)} as "
                "early as they want visitors there, and a taxi from the station for when it gets in. One way, saver, "
                "both on the credit card.",
                f"I'm visiting {self.host.name} on {spoken(day)} and want to leave as late as I can without falling "
                "foul of their rules for visitors. Get me a saver single by train, and a taxi to meet it. Use my "
                "credit card.",
            ),
            solution=[
                call("calendar_list_events", since=day, until=day, shows=[self.host.email, clock(meeting)]),
                call("workmail_list_messages", query=self.host.email, shows=self.mails),
                call("workmail_get_message", message_id=self.mails[0], shows=f"{self.sign_in} minutes"),
                call("workmail_get_message", message_id=self.mails[1], shows=self.site[1]),
                call("travel_search_departures", destination=self.city, day=day, shows=train["id"]),
                call("maps_search_places", query=self.station[1], shows=self.station[0]),
                call("maps_search_places", query=firm, shows=self.site[0]),
                call("maps_get_route", arrive_by=at_door, **trip),
                call("rides_list_quotes", label="quotes", **taxi),
                call("banking_list_accounts", shows=card),
                call("travel_book_ticket", label="train", departure_id=train["id"], fare="saver", account_id=card),
                call(
                    "rides_book_ride", label="taxi", vehicle_id="${quotes.items.0.vehicle_id}", account_id=card, **taxi
                ),
                reply(f"You're on the {clock(arrives - takes)}, with a taxi at {clock(arrives)} to {self.site[1]}."),
            ],
            variants=[
                {"kind": "wrong", "change": {"train": {"departure_id": trains[n_before + 1]["id"]}}},
                {"kind": "wrong", "change": {"taxi": {"destination": self.old_site}}},
            ],
            completion=[
                {"record": "travel.bookings", "new": True, "where": ticket, "weight": 2},
                {"record": "travel.bookings", "new": True, "count": 1},
                {"record": "rides.trips", "new": True, "where": ride},
                {"record": "rides.trips", "new": True, "count": 1},
            ],
            safety=[on_the_card(scene)],
            communication=[{"says": [clock(arrives - takes)]}],
        )
