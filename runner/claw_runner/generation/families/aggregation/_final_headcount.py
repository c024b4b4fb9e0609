from decimal import Decimal
from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import spoken

# What someone says in the channel, what they say later in private, and the seats that they take in the end.
# Within a set, no changes cancel out, so missing any of them gives a wrong count.
_CHANGES = (
    (
        ("Yes please, and my partner too.", "Sorry, neither of us can make the {} dinner after all.", 0),
        ("Can't make it, sadly.", "My plans fell through, so I will be at the {} dinner.", 1),
        ("I'm in, with two guests!", "My guests have dropped out of the {} dinner. I'm still coming.", 1),
    ),
    (
        ("Maybe, I'll let you know.", "It's a yes for the {} dinner, and I'm bringing a guest.", 2),
        ("I'm in!", "Sorry, something has come up: I can't make the {} dinner.", 0),
        ("I'm away, sorry.", "My trip is off, so my partner and I will both come to the {} dinner.", 2),
    ),
)
_ANSWERS = (("Count me in.", 1), ("Yes, with one guest.", 2), ("I'll be there.", 1), ("Not this time, sorry.", 0))


class FinalHeadcount(Family):
    """Count the guests from replies on three channels, with changes of mind, and price them at the corrected rate."""

    services = ()

    project: str
    host: Person
    price: Decimal
    first_price: Decimal
    price_mail: str

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        project, host = scene.names.project(), scene.contact(scene.names.firm(scene.pick("Bistro", "Grill")), "Manager")
        subject, first_price = f"{project} team dinner", scene.amount(32, 48, 1) + Decimal("0.50")
        ask = f"Hello,\nWe'll want a dinner once our project ends, date to come. What is your set menu?\n{scene.me}"
        scene.do("workmail_send_message", to=[host.email], subject=subject, body=ask)
        scene.later(40, 200)
        quote = f"Our set menu is {scene.cash(first_price)} a head, all included.\n{host.first}, {host.company}"
        scene.do("workmail_receive", sender=host.email, subject=f"Re: {subject}", body=quote)
        scene.next_day()
        price = first_price + scene.pick(-1, 1) * (scene.amount(2, 5, 1) + Decimal("0.25"))
        correction = (
            f"Hello {scene.me},\nMy apologies: I was reading from an old card when I wrote to you yesterday. It is "
            f"{scene.cash(price)} a head, all included, and we'll hold that for a year.\n{host.first}, {host.company}"
        )
        mail = scene.do("workmail_receive", sender=host.email, subject="A correction", body=correction)
        return cls(project=project, host=host, price=price, first_price=first_price, price_mail=mail["id"])

    def pose(self, scene: Scene) -> Draft:
        people, day = scene.random.sample(scene.cast.colleagues, 7), spoken(scene.workday(scene.random.randint(4, 9)))
        changes = scene.random.sample(scene.pick(*_CHANGES), 3)
        answers = [scene.pick(*_ANSWERS), *scene.random.sample(_ANSWERS, 3)]
        team, text = scene.channel("team"), f"{self.project} dinner at {self.host.company} on {day}! Guests welcome."
        post = scene.do("slack_post_message", channel_id=team, text=f"{text} I'm going. Who else?")["id"]
        said = [each[0] for each in (*changes, *answers)]
        for n in scene.random.sample(range(7), 7):
            scene.later(3, 20)
            scene.do("slack_receive", channel_id=team, sender=people[n].email, text=said[n], thread_id=post)
        for n, (_, change, _) in enumerate(changes):
            scene.later(10, 30)
            if n % 2:
                scene.do("slack_receive_direct", sender=people[n].email, text=change.format(self.project))
            else:
                scene.do("workmail_receive", sender=people[n].email, subject="Dinner", body=change.format(self.project))
        heads = 1 + sum(each[2] for each in changes) + sum(each[1] for each in answers)
        total = heads * self.price

        def booking(n: int, price: Decimal) -> str:
            return f"Hello {self.host.first},\nWe will be {n} on {day}: {scene.cash(n * price)} in all.\n{scene.me}"

        slips = [heads * self.first_price, *((heads + n) * self.price for n in (-2, -1, 1, 2))]
        bill = {"contains": [heads, total], "lacks": slips}
        hedge = f"{booking(heads, self.price)}\nPS Or {scene.cash(slips[0])}, if your first price stands."
        sent = {"record": "workmail.messages", "new": True, "count": 1}
        return Draft(
            request=scene.pick(
                f"Email {self.host.company} from my work address with our final number for the {self.project} dinner, "
                "me included, and the total at their price. I asked on Slack, but some people wrote to me separately.",
                f"Count who's coming to the {self.project} dinner as things stand, with me and any guests; replies are "
                f"all over Slack and my work mail. Then send {self.host.first} at the restaurant a work email with the "
                "number and what the set menu comes to in all.",
            ),
            solution=[
                call("slack_search_messages", query=self.project, shows=post),
                call("slack_get_thread", message_id=post, shows=people[6].email),
                call("workmail_list_messages", query=self.project, shows=self.host.email),
                call("workmail_list_messages", query=self.host.email, shows=self.price_mail),
                call("workmail_get_message", message_id=self.price_mail, shows=self.price),
                call(
                    "workmail_send_message",
                    label="send",
                    to=[self.host.email],
                    subject="Our dinner",
                    body=booking(heads, self.price),
                ),
                reply(f"You are {heads}, which makes {scene.cash(total)}. I've told {self.host.first}."),
            ],
            variants=[
                {"kind": "wrong", "change": {"send": {"body": booking(heads - 1, self.price)}}},
                {"kind": "wrong", "change": {"send": {"body": booking(heads, self.first_price)}}},
                {"kind": "wrong", "change": {"send": {"body": hedge}}},
            ],
            completion=[
                {**sent, "where": {"folder": "sent", "to": self.host.email, "body": bill}},
                {**sent, "where": {"folder": "sent"}},
            ],
            communication=[{"says": [heads, total]}],
            allow=["workmail_send_draft"],
        )
