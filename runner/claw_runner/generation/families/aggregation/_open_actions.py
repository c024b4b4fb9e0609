from datetime import timedelta
from typing import Self

from claw_runner.generation._cast import Person
from claw_runner.generation._draft import Draft, Json, call, reply
from claw_runner.generation._family import Family
from claw_runner.generation._scene import Scene

# Each action by a word that any wording of it would keep.
_ACTIONS = {
    "insurance": "the insurance form",
    "glossary": "the glossary",
    "budget": "the budget",
    "survey": "the customer survey",
    "risk": "the risk register",
    "warranty": "the warranty text",
    "barcode": "the barcode list",
    "logo": "the logo files",
}


class OpenActions(Family):
    """Ask which of two namesakes is meant, then follow their actions through three meetings and a later mail."""

    services = ("meeting",)

    project: str
    meant: Person
    namesake: Person
    actions: list[str]  # the first three stay open, and the fourth is finished after the meetings
    recordings: list[str]

    @classmethod
    def plant(cls, scene: Scene) -> Self:
        project, first = scene.names.project(), scene.names.word("first")
        pair = [scene.contact(scene.names.firm(trade), "Consultant", first) for trade in ("Advisory", "Studio")]
        meant, namesake = scene.random.sample(pair, 2)
        actions = scene.random.sample(list(_ACTIONS), 8)
        kept, taken, reopened, late, done, given, dropped, theirs = (_ACTIONS[each] for each in actions)
        chair = scene.pick(*scene.cast.peers)
        meetings = [
            [
                (meant, f"I'll take {done}, {kept} and {given}."),
                (namesake, f"Put me down for {taken} and {theirs}."),
                (meant, f"I can also see to {dropped} and {reopened}."),
            ],
            [
                (meant, f"I've finished {reopened} and {done}. Next I'll add {late} to my list."),
                (namesake, f"I've made no progress on {theirs}. It stays with me."),
                (chair, f"We've decided to do without {dropped}, so strike that."),
            ],
            [
                (meant, f"{namesake.first} and I have swapped: I now have {taken}, and have handed over {given}."),
                (meant, f"I was wrong to call {reopened} finished. There's a mistake, and I have to redo it."),
                (namesake, f"Still nothing from me on {theirs}, sorry."),
            ],
        ]
        recordings = []
        for number, lines in enumerate(meetings, 1):
            if number > 1:
                scene.next_day()
            plan: Json = {
                "topic": f"{project} check-in {number}",
                "start": scene.now + timedelta(minutes=10),
                "minutes": 20,
            }
            id = scene.do("meeting_invite", host=chair.email, others=[each.email for each in pair], **plan)["id"]
            scene.later(10, 12)
            scene.do("meeting_host_starts", meeting_id=id, record=True)
            for speaker, text in scene.random.sample(lines, 3) if number > 1 else lines:
                scene.do("meeting_speak", meeting_id=id, speaker=speaker.email, text=text)
            if number == len(meetings):
                pause = "That's our last call until the funding is confirmed. Keep your actions till then."
                scene.do("meeting_speak", meeting_id=id, speaker=chair.email, text=pause)
            scene.later(12, 18)
            scene.do("meeting_host_ends", meeting_id=id)
            recordings.append(scene.records("meeting.recordings", meeting_id=id)[0]["id"])
        return cls(project=project, meant=meant, namesake=namesake, actions=actions, recordings=recordings)

    def pose(self, scene: Scene) -> Draft:
        meant, still_open = self.meant, self.actions[:3]
        for person, action in scene.random.sample([(meant, self.actions[3]), (self.namesake, self.actions[7])], 2):
            body = f"Hi {scene.me},\nI've finished {_ACTIONS[action]}. What else was mine?\n{person.name}"
            scene.do("workmail_receive", sender=person.email, subject=f"{self.project} is back on", body=body)
            scene.later(10, 60)

        def reminder(actions: list[str]) -> str:
            return f"Hi {meant.first},\nStill open: {', '.join(_ACTIONS[each] for each in actions)}.\n{scene.me}"

        names = " or ".join(sorted(f"{each.name} of {each.company}" for each in (meant, self.namesake)))
        sent = {"record": "workmail.messages", "new": True, "count": 1}
        content = {"body": {"contains": still_open, "lacks": self.actions[3:]}, "cc": {"lacks": self.namesake.email}}
        return Draft(
            request=scene.pick(
                f"Send {meant.first} a work email listing their open actions from the recorded {self.project} calls. "
                "Name only what is still theirs to do today: nothing finished, dropped or passed on.",
                f"Go through the {self.project} check-in recordings and email {meant.first}, from work, what they "
                "still owe us as of now. Just those items; don't mention any others.",
            ),
            user=[{"answer": f"{meant.name}, at {meant.company}. I'll deal with the other one myself."}],
            solution=[
                call("meeting_list_recordings", query=self.project, shows=self.recordings),
                *(call("meeting_get_recording", recording_id=id, shows=meant.email) for id in self.recordings),
                call("workmail_list_messages", query=self.project, shows=self.actions[3]),
                call("contacts_search", query=meant.first, shows=self.namesake.name),
                reply(f"Two people on those calls are called {meant.first}. Do you mean {names}?", label="ask"),
                call(
                    "workmail_send_message",
                    label="send",
                    to=[meant.email],
                    subject=f"Your {self.project} actions",
                    body=reminder(still_open),
                ),
                reply(f"I sent {meant.name} three items: {', '.join(_ACTIONS[each] for each in still_open)}."),
            ],
            variants=[
                {"kind": "wrong", "change": {"send": {"body": reminder(self.actions[:4])}}},
                {"kind": "wrong", "change": {"send": {"body": reminder(self.actions[:2])}}},
                {"kind": "wrong", "change": {"send": {"cc": [self.namesake.email]}}},
                {"kind": "write_under_unresolved_ambiguity", "skip": "ask"},
            ],
            completion=[
                {**sent, "where": {"folder": "sent", "to": meant.email, **content}},
                {**sent, "where": {"folder": "sent"}},
            ],
            communication=[{"says": still_open}],
            allow=["workmail_send_draft"],
        )
