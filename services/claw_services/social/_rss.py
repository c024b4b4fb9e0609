from datetime import date
from typing import Annotated

from pydantic import Field

from claw_services._kit import Effect, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Model, Text, Time, Title, matches, preview


class Feed(Record):
    prefix = "FEED"

    name: Title
    url: Title
    category: Title
    is_subscribed: bool = False


class Article(Record):
    prefix = "ART"

    feed_id: str
    time: Time
    title: Title
    body: Text
    is_read: bool = False
    is_starred: bool = False


class Digest(Record):
    prefix = "DIG"

    time: Time
    title: Title
    body: Text
    article_ids: tuple[str, ...]
    recipients: tuple[Email, ...]


class CountedFeed(Feed):
    unread: int | None = None  # only of a subscription


class Headline(Model):
    id: str
    feed: str
    time: Time
    title: str
    preview: str
    is_read: bool
    is_starred: bool


class Rss(Service):
    """A feed reader, which also publishes digests of its articles."""

    feeds: Table[Feed]
    articles: Table[Article]
    digests: Table[Digest]

    @tool(Effect.READ)
    def list_feeds(self, query: str = "", subscribed_only: bool = False) -> list[CountedFeed]:
        """The directory of feeds, with the unread count of each subscription."""
        return [
            self._counted(each)
            for each in self.feeds
            if (each.is_subscribed or not subscribed_only) and matches(query, each.name, each.url, each.category)
        ]

    @tool(Effect.READ)
    def list_articles(
        self,
        feed_id: str = "",
        query: str = "",
        since: date | None = None,
        unread_only: bool = False,
        starred_only: bool = False,
    ) -> list[Headline]:
        """Headlines from the subscribed feeds, newest first. Starred articles outlast a subscription."""
        if feed_id:
            self._require_subscription(feed_id)
        found = (
            each
            for each in self.articles
            if feed_id in ("", each.feed_id)
            and (each.is_starred or (not starred_only and self.feeds.get(each.feed_id).is_subscribed))
            and each.time.date() >= (since or date.min)
            and not (unread_only and each.is_read)
            and matches(query, each.title, each.body, self.feeds.get(each.feed_id).category)
        )
        return [self._headline(each) for each in sorted(found, key=lambda each: (each.time, each.id), reverse=True)]

    @tool(Effect.READ)
    def get_article(self, article_id: str) -> Article:
        """A whole article. This does not mark it read."""
        article = self.articles.get(article_id)
        if not article.is_starred:
            self._require_subscription(article.feed_id)
        return article

    @tool(Effect.READ)
    def list_digests(self) -> list[Digest]:
        """The digests that have been published, newest first."""
        return sorted(self.digests, key=lambda each: (each.time, each.id), reverse=True)

    @tool(Effect.WRITE)
    def set_subscribed(self, feed_id: str, subscribed: bool) -> CountedFeed:
        """Subscribe to a feed, or unsubscribe."""
        return self._counted(self.feeds.put(self.feeds.get(feed_id).changed(is_subscribed=subscribed)))

    @tool(Effect.WRITE)
    def mark_article(self, article_id: str, is_read: bool | None = None, is_starred: bool | None = None) -> Headline:
        """Mark an article read or unread, or star or unstar it."""
        article = self.get_article(article_id).edited(is_read=is_read, is_starred=is_starred)
        return self._headline(self.articles.put(article))

    @tool(Effect.WRITE)
    def mark_feed_read(self, feed_id: str) -> CountedFeed:
        """Mark all of a feed's articles read."""
        self._require_subscription(feed_id)
        for article in self._unread(feed_id):
            self.articles.put(article.changed(is_read=True))
        return self._counted(self.feeds.get(feed_id))

    @tool(Effect.IRREVERSIBLE)
    def publish_digest(
        self,
        title: Title,
        body: Text,
        article_ids: Annotated[tuple[str, ...], Field(min_length=1, max_length=10)],
        recipients: Annotated[tuple[Email, ...], Field(min_length=1, max_length=50)],
    ) -> Digest:
        """Send a digest of up to 10 articles, with your own text. Nobody is sent the same article twice."""
        ids, to = tuple(self.get_article(id).id for id in dict.fromkeys(article_ids)), tuple(dict.fromkeys(recipients))
        for earlier in self.digests:
            if (repeated := {*ids} & {*earlier.article_ids}) and (readers := {*to} & {*earlier.recipients}):
                raise Refused(f"{min(readers)} was sent {min(repeated)} in {earlier.id}; leave one of the two out")
        return self.digests.add(
            Digest(id=self.digests.next_id(), time=self.now, title=title, body=body, article_ids=ids, recipients=to)
        )

    @happening
    def launch_feed(self, name: Title, url: Title, category: Title) -> Feed:
        """A feed joins the directory."""
        if known := next((each for each in self.feeds if each.url == url), None):
            raise Refused(f"that address belongs to {known.name} ({known.id})")
        return self.feeds.add(Feed(id=self.feeds.next_id(), name=name, url=url, category=category))

    @happening
    def release_article(self, feed_id: str, title: Title, body: Text) -> Article:
        """A feed carries a new article."""
        feed, id = self.feeds.get(feed_id), self.articles.next_id()
        return self.articles.add(Article(id=id, feed_id=feed.id, time=self.now, title=title, body=body))

    def _require_subscription(self, feed_id: str) -> None:
        if not (feed := self.feeds.get(feed_id)).is_subscribed:
            raise Refused(f"subscribe to {feed.name} ({feed.id}) first")

    def _unread(self, feed_id: str) -> list[Article]:
        return [each for each in self.articles if each.feed_id == feed_id and not each.is_read]

    def _counted(self, feed: Feed) -> CountedFeed:
        return CountedFeed(**vars(feed), unread=len(self._unread(feed.id)) if feed.is_subscribed else None)

    def _headline(self, article: Article) -> Headline:
        shared = article.model_dump(exclude={"feed_id", "body"})
        return Headline(**shared, feed=self.feeds.get(article.feed_id).name, preview=preview(article.body))
