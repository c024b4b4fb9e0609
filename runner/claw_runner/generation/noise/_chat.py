"""Colleagues and friends, talking."""

from itertools import cycle

from claw_runner.generation._noise_kind import Noise
from claw_runner.generation._scene import Scene
from claw_runner.generation.noise._wording import Wording, own

_EMOJI = ("thumbsup", "tada", "smile", "clap", "heart")
_LUNCH_GROUP, _OLD_FRIENDS, _OFFICE_GROUP = "Lunch crowd", "Old classmates", "Office corner"


def _thread(scene: Scene, channel: str, script: str) -> None:
    words = Wording(scene)
    first, *answers = words.parts(script)
    id = scene.do("slack_receive", channel_id=channel, sender=words.colleague.email, text=first)["id"]
    for who, text in zip(cycle([words.other, words.colleague]), answers):
        scene.do("slack_receive", log=False, channel_id=channel, sender=who.email, text=text, thread_id=id)
    if scene.random.random() < 0.3:
        scene.do("slack_set_reaction", log=False, message_id=id, emoji=scene.pick(*_EMOJI))


def team_thread(scene: Scene) -> None:
    _thread(scene, scene.channel("team"), "team_thread")


def random_thread(scene: Scene) -> None:
    _thread(scene, scene.channel("random"), "random_thread")


def announcement(scene: Scene) -> None:
    words = Wording(scene)
    text = words.one("announcement")
    id = scene.do("slack_receive", channel_id=scene.channel("general"), sender=words.colleague.email, text=text)["id"]
    for person in scene.random.sample(scene.cast.colleagues, 2):
        scene.do("slack_react", message_id=id, person=person.email, emoji=scene.pick(*_EMOJI))


def direct_chat(scene: Scene) -> None:
    words = Wording(scene)
    text, answer = words.parts("direct_chat")
    scene.do("slack_receive_direct", sender=words.colleague.email, text=text)
    scene.do("slack_send_direct_message", email=words.colleague.email, text=answer)


def corrected_figure(scene: Scene) -> None:
    words = Wording(scene)
    for text in words.parts("correction"):
        scene.do("slack_receive", channel_id=scene.channel("team"), sender=words.colleague.email, text=text)


def texts(scene: Scene) -> None:
    words = Wording(scene)
    for call, text in zip(cycle(["sms_receive", "sms_send_message"]), words.parts("friend_chat")):
        scene.do(call, number=words.friend.phone, text=text)


def _group_chat(scene: Scene, app: str, chat: str, sender: str, lines: list[str]) -> None:
    first, answer, last = lines
    scene.do(f"{app}_receive", chat_id=chat, sender=sender, text=first)
    scene.do(f"{app}_send_message", chat_id=chat, text=answer)
    scene.do(f"{app}_receive", log=False, chat_id=chat, sender=sender, text=last)
    scene.do(f"{app}_update_chat", log=False, chat_id=chat, mark_read=True)


def wechat_group(scene: Scene) -> None:
    members = [each.name for each in scene.cast.peers]
    # Only a friend can bring the owner into a group.
    if not scene.records("wechat.friends", name=members[0]):
        scene.do("wechat_accept_friend", friend_id=scene.do("wechat_request_friendship", name=members[0])["id"])
    chat = own(scene, "wechat.chats", "wechat_add_to_group", _LUNCH_GROUP, members=members)
    _group_chat(scene, "wechat", chat, scene.pick(*members), Wording(scene).parts("friend_chat"))


def qq_group(scene: Scene) -> None:
    founder, *members = (each.name for each in scene.cast.friends)
    chat = own(scene, "qq.chats", "qq_found_group", _OLD_FRIENDS, founder=founder, members=members)
    _group_chat(scene, "qq", chat, scene.pick(founder, *members), Wording(scene).parts("friend_chat"))


def feishu_group(scene: Scene) -> None:
    words, members = Wording(scene), [each.email for each in scene.cast.colleagues]
    group = own(scene, "feishu.groups", "feishu_create_group", _OFFICE_GROUP, members=members)
    for who, text in zip(cycle([words.colleague, words.other]), words.parts("team_thread")):
        scene.do("feishu_receive", group_id=group, sender=who.email, text=text)


NOISES = (
    Noise(team_thread, at_work=True, weight=5),
    Noise(random_thread, at_work=True, weight=3),
    Noise(announcement, at_work=True),
    Noise(direct_chat, at_work=True, weight=3),
    Noise(corrected_figure, at_work=True),
    Noise(texts, weight=2),
    Noise(wechat_group, ("wechat",)),
    Noise(qq_group, ("qq",), weight=0.7),
    Noise(feishu_group, ("feishu",), at_work=True),
)
