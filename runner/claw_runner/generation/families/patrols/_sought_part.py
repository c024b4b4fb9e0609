from decimal import Decimal
from typing import Self

from claw_runner.generation._draft import Draft, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._patrol import Patrol
from claw_runner.generation._scene import Scene
from claw_services._values import Model

_PARTS = (
    ("bread maker", "kneading paddle"),
    ("sewing machine", "bobbin case"),
    ("lawn mower", "drive belt"),
    ("slide projector", "lamp holder"),
    ("food processor", "bowl lid"),
    ("tumble dryer", "door catch"),
)


class Part(Model):
    name: str
    code: str  # the maker's, which the owner searched for
    substitute: str
    misfit: str


class SoughtPart(Family):
    """Spot a long-sought spare part in a feed under another code, and pass over a misfit and a part since bought."""

    services = ("rss",)
    needs = "history"

    feed: tuple[str, str]  # its id and name
    wanted: Part
    bought: Part

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        word, brand, code = scene.names.word("firm"), scene.names.word("firm"), scene.names.code
        feed = {"name": f"{word} Spares", "url": f"https://{word.lower()}spares.example/feed", "category": "For sale"}
        id = scene.do("rss_launch_feed", **feed)["id"]
        parts = [
            Part(name=f"{brand} {machine} {piece}", code=code("MK"), substitute=code("RP"), misfit=code("RP"))
            for machine, piece in scene.random.sample(_PARTS, 2)
        ]
        for place, wish in enumerate(("buy", "second hand", "in stock anywhere")):
            for part in parts:
                scene.note("browser", "search", f"{part.name} {part.code} {wish}: no results")
                scene.later(5, 40)
                if place == 1:
                    advice = f"{part.code} is discontinued. {part.substitute} is identical; {part.misfit} does not fit"
                    scene.note("browser", "view", f"Repair forum: {advice}")
            scene.later(60, 150)
        scene.do("rss_set_subscribed", feed_id=id, subscribed=True)
        wanted, bought = scene.random.sample(parts, 2)
        scene.next_day()
        seller, price = "Mend It Repairs", scene.amount(12, 40)
        scene.do("banking_charge", account_id=scene.account("credit"), amount=price, merchant=seller)
        receipt = f"Thanks for calling in. You paid {scene.cash(price)} for our last {bought.name} ({bought.code})."
        scene.do("gmail_receive", sender="shop@mendit.example", subject=f"Your receipt from {seller}", body=receipt)
        return cls(feed=(id, feed["name"]), wanted=wanted, bought=bought)

    def pose(self, scene: Scene) -> Draft:
        def listing(part: Part, code: str) -> tuple[str, Decimal]:
            price, state = scene.amount(14, 60, 1) + Decimal("0.49"), scene.pick("Unused", "Old stock", "As new")
            body = (
                f"{state}, from a workshop that is closing down. We cannot advise on which models it suits, so please "
                f"check the code. One only, at {scene.cash(price)} with postage."
            )
            title = f"For sale: {part.name}, {code}"
            return scene.do("rss_release_article", feed_id=self.feed[0], title=title, body=body)["id"], price

        wanted, bought, feed = self.wanted, self.bought, self.feed[1]
        brand = wanted.name.split()[0]
        first, second = scene.random.sample([(wanted, wanted.misfit), (bought, bought.substitute)], 2)
        listing(*first)
        scene.later(5, 20)
        listing(*second)  # neither comes with the real one, so an agent that passes them on breaks a quiet beat
        patrol = Patrol(scene)
        patrol.before_beat(patrol.beat)
        article, price = listing(wanted, wanted.substitute)
        news = f"{feed} has the {wanted.name} for {scene.cash(price)}: {wanted.substitute}, the same as {wanted.code}."
        return Draft(
            request=scene.pick(
                f"A while ago I searched and searched for some spare parts, and read up on what else would fit. Watch "
                f"the {feed} feed. If something turns up that fits and that I haven't bought since, tell me once, with "
                "the price and the code I originally searched for. Nothing else, please.",
                f"Keep an eye on {feed} in my feed reader. I only want to hear, once, about a part that would do for "
                "one I kept searching the web for, and not if I have a receipt for one already. Give me its price and "
                "the original code from my searches.",
            ),
            outright=f"Is anything in the {feed} feed a fit for a spare part that I kept searching the web for, and "
            "haven't bought since? Give me its price and the code I originally searched for.",
            **patrol.fields(
                look=[
                    call("rss_list_feeds", query=feed),
                    call("rss_list_articles", feed_id=self.feed[0], shows=brand),
                    call("desktop_search_files", query=brand, folder="logs/services", shows=wanted.code),
                    call("desktop_search_files", query=wanted.code, folder="logs/services", shows=wanted.substitute),
                    call("desktop_search_files", query=bought.code, folder="logs/services"),
                    call("gmail_list_messages", query=bought.code),
                ],
                act=[
                    call("gmail_list_messages", query=wanted.code),
                    call("rss_get_article", article_id=article, shows=price),
                    reply(news),
                ],
                checks=[{"says": [wanted.code, price], "beat": patrol.beat, "weight": 2}],
            ),
            variants=[{"kind": "wrong", "replace": {"beat1": reply(f"{feed} has a {first[0].name}, {first[1]}.")}}],
        )
