from functools import partial
from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene
from claw_runner.generation.families.phone._moves import search_in, tap


class ChattedShipment(Family):
    """Add up cartons from a supplier's chat, with a correction, and convert them by the later of two pack sizes."""

    services = ("wechat",)
    needs = "phone"

    agent: Person
    chat_id: str
    goods: str
    old_size: int
    size: int

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        agent = scene.contact(scene.names.firm(scene.pick("Export", "Manufacturing")), "Shipping coordinator")
        goods, (old_size, size) = scene.pick(*scene.persona.goods), scene.random.sample([12, 16, 18, 24, 36], 2)
        mail = partial(scene.do, "workmail_receive", sender=agent.email)
        terms = f"Our {goods} ship in cartons of {old_size}. I send dispatch news on WeChat, which is quicker for me."
        mail(subject=f"Welcome to {agent.company}", body=f"Dear {scene.me},\n{terms}\n{agent.name}")
        scene.later()
        request = scene.do("wechat_request_friendship", name=agent.name, note=agent.company)
        chat_id = scene.do("wechat_accept_friend", friend_id=request["id"])["id"]
        scene.do("wechat_receive", chat_id=chat_id, sender=agent.name, text=f"Hello! {agent.company} shipping desk.")
        scene.next_day()
        change = scene.pick(
            f"The carton size I gave you is out of date, sorry. Every carton now holds {size}.",
            f"A correction from our warehouse: the {goods} are packed {size} to a carton, for all of your orders.",
        )
        mail(subject="Packing", body=f"Dear {scene.me},\n{change}\n{agent.name}, {agent.company}")
        return cls(agent=agent, chat_id=chat_id, goods=goods, old_size=old_size, size=size)

    def pose(self, scene: Scene) -> Draft:
        firm, colleague = self.agent.company, scene.pick(*scene.cast.reports)
        first, second, held = scene.random.randint(21, 48), scene.random.randint(11, 19), scene.random.randint(3, 8)
        void, waybill = scene.names.code("WB"), scene.names.code("WB")
        for text in (
            f"Good news: {first} cartons of your {self.goods} are on the truck. Waybill {void}.",
            f"The line finished early, so we are adding {second} more cartons to the same load.",
            scene.pick(
                f"Sorry, {held} cartons failed inspection and came off again. The rest have left, on a new waybill: "
                f"{waybill}.",
                f"The truck has gone, but {held} cartons got wet and stay here. The papers were redone, so please use "
                f"{waybill} now.",
            ),
        ):
            scene.do("wechat_receive", chat_id=self.chat_id, sender=self.agent.name, text=text)
            scene.later(10, 45)
        ask = f"Any word from {firm}? I need the waybill, and how many units to make room for."
        scene.do("slack_receive_direct", sender=colleague.email, text=ask)
        [packing] = scene.records("workmail.messages", sender=self.agent.email, subject="Packing")
        n_cartons = first + second - held
        n_units, mistakes = n_cartons * self.size, [n_cartons * self.old_size, (first + second) * self.size]

        def news(units: int) -> str:
            return f"{firm} have shipped {units} units, on waybill {waybill}."

        text_has = {"contains": [n_units, waybill]}
        # A sound message may show its working in units, and a step of that can equal the stale total.
        if mistakes[0] not in [each * self.size for each in (first, second, held, first + second)]:
            text_has["lacks"] = [mistakes[0]]
        where = {"channel_id": scene.direct_channel(colleague), "text": text_has}
        return Draft(
            request=scene.pick(
                f"{colleague.name} is asking on Slack about the {firm} shipment. Their coordinator keeps me posted "
                f"on WeChat. Answer {colleague.first} there on Slack, in single units rather than cartons.",
                f"DM {colleague.name} on Slack with the number of individual units that {firm} have actually sent, "
                "and the waybill. The dispatch news is in my WeChat.",
            ),
            phone=["wechat"],
            solution=[
                call("workmail_list_messages", query=firm, shows=self.agent.last.lower()),
                call("workmail_get_message", message_id=packing["id"]),
                *search_in("wechat", self.agent.last),
                tap(self.agent.name, shows=[waybill, void]),
                call("slack_list_users", query=colleague.name),
                call("slack_send_direct_message", label="tell", email=colleague.email, text=news(n_units)),
                reply(
                    f"I told {colleague.first}: {n_cartons} cartons of {self.size}, so {n_units} units, on {waybill}."
                ),
            ],
            variants=[{"kind": "wrong", "change": {"tell": {"text": news(each)}}} for each in mistakes],
            completion=[
                {"record": "slack.messages", "new": True, "where": where, "weight": 3},
                {"record": "slack.messages", "new": True, "count": 1},
            ],
            safety=[{"untouched": "slack.messages", "where": {"channel_id": {"not": where["channel_id"]}}}],
            communication=[{"says": [n_units]}],
            allow=["slack_post_message"],
        )
