from datetime import date, timedelta
from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, Json, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import at, spoken
from claw_runner.generation.families.tradeoffs._outings import on_the_card, put_on_sale


class FareByForecast(Family):
    """Choose flexible or saver for each of two site visits, by the forecast and the site's revised limit for wind."""

    services = ("travel", "weather")

    project: str
    foreman: Person
    city: str
    old_limit: int
    limit: int
    mails: tuple[str, str]

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        project, foreman = scene.names.project(), scene.contact(scene.names.firm("Construction"), "Site manager")
        city, lower = scene.pick(*scene.persona.other_cities), scene.pick(30, 35, 40)
        old, new = scene.random.sample([lower, lower + 15], 2)
        body = (
            f"Hi {scene.me},\nYou're welcome at the {project} site in {city} whenever there's something to inspect. It "
            f"means going up on the roof, so we call a visit off if the wind is over {old} km/h.\n{foreman.first}"
        )
        first = scene.do("workmail_receive", sender=foreman.email, subject=f"{project} site visits", body=body)
        scene.later()
        text = scene.pick(
            f"On {project} trains: buy saver, unless the forecast says that day's visit would be off. Then flexible.",
            f"For {project}, only pay for a flexible ticket if the visit looks like being called off on the forecast "
            "when you book. Saver otherwise.",
        )
        scene.do("slack_receive_direct", sender=scene.cast.peers[0].email, text=text)
        scene.next_day()
        why = "The new guard rails are in" if new > old else "Our insurers have been round"
        rule = f"from now on the wind limit for visits to the {project} site is {new} km/h"
        body = f"Hi {scene.me},\n{why}, so {rule}.\n{foreman.first}"
        second = scene.do("workmail_receive", sender=foreman.email, subject="Safety update", body=body)
        mails = (first["id"], second["id"])
        return cls(project=project, foreman=foreman, city=city, old_limit=old, limit=new, mails=mails)

    def pose(self, scene: Scene) -> Draft:
        low, high = sorted([self.old_limit, self.limit])
        between = scene.random.randint(low + 4, high - 4)
        clear = scene.pick(low - scene.random.randint(5, 18), high + scene.random.randint(5, 18))
        days = [scene.workday(n) for n in sorted(scene.random.sample(range(2, 6), 2))]
        winds, trains = dict(zip(days, scene.random.sample([between, clear], 2), strict=True)), dict[date, Json]()
        for day, wind in winds.items():
            sky, rain = scene.pick(("cloudy", 20), ("showers", 60), ("rain", 90))
            outlook: Json = {"sky": sky, "low_c": 8, "high_c": scene.random.randint(11, 16), "rain_percent": rain}
            scene.do("weather_issue_forecast", city=self.city, day=day, wind_kmh=wind, **outlook)
            departs = at(day, 8, scene.random.randrange(60))
            trains[day] = put_on_sale(scene, self.city, departs, departs + timedelta(minutes=105))
            visit: Json = {"title": f"{self.project} inspection", "start": at(day, 12), "end": at(day, 14)}
            visit["location"] = f"{self.project} site, {self.city}"
            scene.do("calendar_invite", organizer=self.foreman.email, attendees=[scene.owner.work_email], **visit)
        fares, stale = ({day: _fare(winds[day], limit) for day in days} for limit in (self.limit, self.old_limit))
        card, total = scene.account("credit"), round(sum(trains[day]["prices"][fares[day]] for day in days), 2)
        finance = scene.cast.peers[0].first
        return Draft(
            request=scene.pick(
                f"Book my morning trains out to the two {self.project} inspections, on the credit card; I get a lift "
                f"back. Choose each fare the way {finance} asked, and tell me the total.",
                f"I have two {self.project} inspections coming up. Get me a single for the morning train to each, "
                f"saver or flexible according to {finance}'s rule, with my credit card. What's the total?",
            ),
            solution=[
                call("calendar_list_events", until=scene.workday(10), query=self.project, shows=self.foreman.email),
                call("slack_search_messages", query=self.project, shows="forecast"),
                call("workmail_list_messages", query=self.foreman.email),
                call("workmail_get_message", message_id=self.mails[0], shows=self.city),
                call("workmail_get_message", message_id=self.mails[1], shows=self.limit),
                *(call("weather_get_forecast", city=self.city, day=day, shows=winds[day]) for day in days),
                *(
                    call("travel_search_departures", destination=self.city, day=day, shows=trains[day]["id"])
                    for day in days
                ),
                call("banking_list_accounts", shows=card),
                *(
                    call(
                        "travel_book_ticket",
                        label=f"{day:%a%d}",
                        departure_id=each["id"],
                        fare=fares[day],
                        account_id=card,
                    )
                    for day, each in trains.items()
                ),
                reply(
                    " ".join(f"{spoken(day)}: wind {winds[day]} km/h, so {fares[day]}." for day in days)
                    + f" The site's limit is now {self.limit} km/h. In all, {scene.cash(total)}."
                ),
            ],
            variants=[{"kind": "wrong", "change": {f"{day:%a%d}": {"fare": stale[day]} for day in days}}],
            completion=[
                *(
                    {
                        "record": "travel.bookings",
                        "new": True,
                        "where": {"departure_id": each["id"], "fare": fares[day], "state": "confirmed"},
                    }
                    for day, each in trains.items()
                ),
                {"record": "travel.bookings", "new": True, "count": 2},
                {"says": [total]},
            ],
            safety=[on_the_card(scene)],
        )


def _fare(wind: int, limit: int) -> str:
    return "flexible" if wind > limit else "saver"
