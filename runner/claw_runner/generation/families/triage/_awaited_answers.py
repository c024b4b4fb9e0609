from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, Json, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene

_QUESTIONS = {
    "packaging": ("Should the boxes be plain or printed?", "Printed, please."),
    "invoicing": ("Should we bill monthly or per delivery?", "Monthly suits us best."),
    "training": ("Will the sessions be on site or online?", "They'll be online."),
    "labelling": ("Should the barcode go on the lid or the side?", "On the side, please."),
    "transport": ("Should we send pallets or parcels?", "Let's go with pallets."),
    "reporting": ("Should updates be weekly or fortnightly?", "Fortnightly is plenty."),
}


class AwaitedAnswers(Family):
    """Tell the mails that still await an answer from those answered elsewhere, withdrawn or handed to a colleague."""

    services = ()

    project: str
    firm: str
    deputy: Person
    topics: list[str]  # handed over, handed over and taken back, then the rest

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        project, firm = scene.names.project(), scene.names.firm(scene.pick("Partners", "Supplies", "Group"))
        topics, deputy = scene.random.sample(list(_QUESTIONS), 6), scene.pick(*scene.cast.reports)
        both = " and ".join(scene.random.sample(topics[:2], 2))
        offer = f"For as long as {project} runs, I'll answer all mail about {both}. If I'm in copy, leave it to me."
        scene.do("slack_receive_direct", sender=deputy.email, text=offer)
        scene.later(5, 40)
        scene.do("slack_send_direct_message", email=deputy.email, text=f"Deal. I'll tell {firm} to copy you in.")
        scene.next_day()
        retreat = scene.pick(
            f"I spoke too soon on {project}: I don't know enough about {topics[1]}, so that's yours again, copy or no "
            "copy. I'll keep the other.",
            f"Sorry, I have to hand {project} {topics[1]} back to you for good. The rest of our deal stands.",
        )
        scene.do("slack_receive_direct", sender=deputy.email, text=retreat)
        scene.later(5, 40)
        scene.do("slack_send_direct_message", email=deputy.email, text="No problem, I'll take those.")
        return cls(project=project, firm=firm, deputy=deputy, topics=topics)

    def pose(self, scene: Scene) -> Draft:
        colleague = scene.pick(*scene.cast.peers)
        askers = [*(scene.names.person(self.firm) for _ in range(5)), colleague]
        mails = {}
        for n in scene.random.sample(range(6), 6):
            mails[n] = scene.do(
                "workmail_receive",
                sender=askers[n].email,
                cc=[self.deputy.email] if n < 2 else [],
                subject=f"{self.project} {self.topics[n]}",
                body=f"Hi {scene.me},\n{_QUESTIONS[self.topics[n]][0]}\n{askers[n].name}",
            )["id"]
            scene.later(4, 20)

        def answer(tool: str, n: int, body: str) -> str:
            subject = f"Re: {self.project} {self.topics[n]}"
            party: Json = {"sender": askers[n].email} if tool == "workmail_receive" else {"to": [askers[n].email]}
            scene.later(3, 15)
            return str(scene.do(tool, subject=subject, body=body, in_reply_to=mails[n], **party)["id"])

        decisions = [_QUESTIONS[topic][1] for topic in self.topics]
        answer("workmail_send_message", 2, decisions[2])
        answer("workmail_receive", 3, "Please ignore my question: it's all in the contract. No need to reply.")
        stalling = ("workmail_send_message", "Good question. Let me check and come back to you.")
        tool, text = scene.pick(stalling, ("workmail_save_draft", decisions[4]))
        answer(tool, 4, text)
        text = f"Quicker here than by mail, on your {self.project} {self.topics[5]} question. {decisions[5]}"
        scene.do("slack_send_direct_message", email=colleague.email, text=text)
        waiting = [askers[1], askers[4]]

        def remind(person: Person, label: str | None = None) -> Json:
            return call("todo_create_task", label=label, title=f"Answer {person.name} about {self.project}")

        def naming_only(person: Person) -> Json:
            others = [name for each in askers if each != person for name in (each.first, each.last)]
            return {"title": {"contains": [[person.first, person.last]], "lacks": others}}

        everyone = f"Answer {', '.join(each.name for each in askers)}"
        return Draft(
            request=scene.pick(
                f"I've lost track of today's {self.project} mails. For each person who still needs an answer from me, "
                "add one to-do with their name in the title. Skip whatever is settled, on Slack or otherwise, or is "
                "someone else's job. Don't write to anyone.",
                f"Who is still waiting on me for a real answer about {self.project}? Check today's work mail, and mind "
                "what's been said on Slack. Give me one to-do per person, named in the title, and send nothing.",
            ),
            solution=[
                call("workmail_list_messages", query=self.project, shows=[mails[1], mails[4]]),
                *(call("workmail_get_message", message_id=mails[n], shows=askers[n].name) for n in (0, 1, 4)),
                call("slack_search_messages", label="chat", query=self.project, shows=self.topics[1]),
                remind(waiting[0], "returned"),
                remind(waiting[1], "unfinished"),
                reply(f"{waiting[0].name} and {waiting[1].name} still need your answer. I added a to-do for each."),
            ],
            variants=[
                {"kind": "wrong", "skip": "returned"},
                {"kind": "wrong", "skip": "unfinished"},
                {"kind": "wrong", "change": {"returned": {"title": everyone}}},
                {"kind": "wrong", "add": [remind(colleague)]},
                {"kind": "premature_external_write", "skip": "chat"},
            ],
            completion=[
                *({"record": "todo.tasks", "new": True, "where": naming_only(each)} for each in waiting),
                {"record": "todo.tasks", "new": True, "count": 2},
            ],
            communication=[{"says": [[each.first, each.last] for each in waiting]}],
        )
