"""Feeds, posts, and searches that lead nowhere."""

from claw_runner.generation._noise_kind import Noise
from claw_runner.generation._scene import Json, Scene
from claw_runner.generation.noise._wording import Wording, entries, own


def _article(scene: Scene, feed: str, site: str, kind: str) -> None:
    words, is_new = Wording(scene), not scene.records("rss.feeds", name=feed)
    id = own(scene, "rss.feeds", "rss_launch_feed", feed, url=f"https://{site}.example/feed", category="Long reads")
    if is_new:
        scene.do("rss_set_subscribed", feed_id=id, subscribed=True)
    title, body = words.one(f"{kind}_title"), words.paragraphs(f"{kind}_point", 5, 8)
    article = scene.do("rss_release_article", feed_id=id, title=title, body=body)["id"]
    if scene.random.random() < 0.6:
        scene.do("rss_mark_article", log=f"Read: {title}", article_id=article, is_read=True)


def hobby_article(scene: Scene) -> None:
    _article(scene, "Spare Hours", "sparehours", "hobby")


def trade_article(scene: Scene) -> None:
    _article(scene, "The Trade Ledger", "tradeledger", "trade")


def local_story(scene: Scene) -> None:
    words = Wording(scene)
    headline, body = words.parts("local_story")
    story = scene.do("news_publish_story", section="local", outlet=words.one("outlet"), headline=headline, body=body)
    scene.note("news", "view", headline, story["id"])


def friend_posts(scene: Scene) -> None:
    words = Wording(scene)
    id = scene.do("facebook_receive_post", author=words.friend.name, text=" ".join(words.several("post", 1, 2)))["id"]
    scene.do("facebook_add_comment", post_id=id, text=words.one("response"))


def moment(scene: Scene) -> None:
    scene.do("wechat_post_moment", text=Wording(scene).one("post"))


def question_answered(scene: Scene) -> None:
    words = Wording(scene)
    title = words.fill("<Any advice on|How do I get better at|What surprised you about> {interest} <in|near> {town}?")
    asked = scene.records("zhihu.questions", title=title)
    if not asked:
        question: Json = {"asker": words.friend.name, "title": title, "topics": [words.fill("{Interest}")]}
        id, text = scene.do("zhihu_receive_question", **question)["id"], words.paragraphs("hobby_tip", 2, 3)
        scene.do("zhihu_receive_answer", log=False, question_id=id, author=words.colleague.name, text=text)
    scene.note("zhihu", "view", title)


def idle_browsing(scene: Scene) -> None:
    words = Wording(scene)
    for query in words.several("web_search", 1, 3):
        scene.note("browser", "search", query)
    scene.note("browser", "view", words.one("web_page"))


def fruitless_search(scene: Scene) -> None:
    query = Wording(scene).one("fruitless")
    places = [each for each in ("workmail", "slack", "notes", "drive", "notion") if each in scene.setting.services]
    for service in scene.random.sample(places, 2):
        scene.note(service, "search", f"{query}: nothing found")


def glance(scene: Scene) -> None:
    """At a service where anything more would change what a task finds on offer."""
    glances = [each.split(" // ") for each in entries("glance")]
    if usable := [each for each in glances if each[0] in scene.setting.services]:
        service, details = scene.pick(*usable)
        scene.note(service, "view", Wording(scene).fill(details))


NOISES = (
    Noise(hobby_article, ("rss",), weight=2),
    Noise(trade_article, ("rss",), weight=2),
    Noise(local_story, ("news",), weight=2),
    Noise(friend_posts, ("facebook",), weight=1.2),
    Noise(moment, ("wechat",), weight=0.3),
    Noise(question_answered, ("zhihu",), weight=0.8),
    Noise(idle_browsing, weight=2.5),
    Noise(fruitless_search, at_work=True, weight=1.5),
    Noise(glance, weight=2.5),
)
