"""Mail that asks for nothing."""

from claw_runner.generation._cast import Person, domain_of
from claw_runner.generation._noise_kind import Noise
from claw_runner.generation._persona import slug
from claw_runner.generation._scene import Scene
from claw_runner.generation.noise._wording import Wording


def _arrives(scene: Scene, box: str, sender: str, subject: str, body: str) -> str:
    """Most mail is read, and some is filed."""
    id = str(scene.do(f"{box}_receive", sender=sender, subject=subject, body=body)["id"])
    if scene.random.random() < 0.85:
        scene.do(f"{box}_file_message", log=False, message_id=id, is_read=True, folder=scene.pick(None, "archive"))
    return id


def _exchange(scene: Scene, words: Wording, box: str, who: Person, subject: str, text: str, answer: str) -> None:
    id = _arrives(scene, box, who.email, subject, words.letter(scene.me, text, who.first))
    if scene.random.random() < 0.7:
        body = words.letter(who.first, answer, scene.me)
        scene.do(f"{box}_send_message", to=[who.email], subject=f"Re: {subject}", body=body, in_reply_to=id)


def colleague_writes(scene: Scene) -> None:
    words = Wording(scene)
    subject, text, answer = words.parts("work_mail")
    text = f"{words.one('opener')} {text}\n\n{' '.join(words.several('aside', 2, 3))}"
    _exchange(scene, words, "workmail", words.colleague, subject, text, answer)


def friend_writes(scene: Scene) -> None:
    words = Wording(scene)
    subject, text, answer = words.parts("friend_mail")
    text = f"{text}\n\nIn other news: {' '.join(words.several('tidbit', 2, 3))}"
    _exchange(scene, words, "gmail", words.friend, subject, text, answer)


def office_notice(scene: Scene) -> None:
    subject, text = Wording(scene).parts("notice")
    body = f"Dear all,\n{text}\nThe facilities team"
    _arrives(scene, "workmail", f"facilities@{domain_of(scene.owner.company)}", subject, body)


def hobby_newsletter(scene: Scene) -> None:
    words = Wording(scene)
    sender = f"letter@{slug(words.fill('{interest}'), '')}weekly.example"
    body = f"{words.paragraphs('hobby_point', 5, 7)}\n\n{words.one('footer')}"
    _arrives(scene, "gmail", sender, words.one("hobby_title"), body)


def trade_newsletter(scene: Scene) -> None:
    words = Wording(scene)
    body = f"{words.paragraphs('trade_point', 5, 7)}\n\n{words.one('footer')}"
    _arrives(scene, "workmail", "briefing@tradeledger.example", words.one("trade_title"), body)


def shop_circular(scene: Scene) -> None:
    words = Wording(scene)
    subject, text = words.parts("offer")
    sender = words.fill("hello@<freshbasket|pageturner|cornergrocer>.example")
    _arrives(scene, "gmail", sender, subject, f"Dear {scene.me},\n{text}\n\n{words.one('footer')}")


def campus_bulletin(scene: Scene) -> None:
    _arrives(scene, "stumail", "bulletin@college.example", *Wording(scene).parts("course_mail"))


def discarded_draft(scene: Scene) -> None:
    words = Wording(scene)
    (subject, text), to = words.parts("abandoned"), words.colleague
    id = scene.do("workmail_save_draft", to=[to.email], subject=subject, body=f"Hi {to.first},\n{text}")["id"]
    scene.do("workmail_file_message", log=f"Discarded the draft to {to.name}: {subject}", message_id=id, folder="trash")


NOISES = (
    Noise(colleague_writes, at_work=True, weight=14),
    Noise(friend_writes, weight=2.5),
    Noise(office_notice, at_work=True, weight=2),
    Noise(hobby_newsletter, weight=5),
    Noise(trade_newsletter, at_work=True, weight=5),
    Noise(shop_circular, weight=1.5),
    Noise(campus_bulletin, ("stumail",), weight=0.6),
    Noise(discarded_draft, at_work=True, weight=2),
)
