from typing import Any, Literal

from claw_services._kit import Effect, Forbidden, Invalid, NotFound, Record, Refused, Service, Table, happening, tool
from claw_services._values import Count, Email, Model, Text, Time, Title, matches, preview

State = Literal["draft", "published", "outdated"]


class Article(Record):
    prefix = "KB"

    title: Title
    category: Title
    state: State = "published"
    version: Count = 1
    body: Text
    maintainer: Email
    is_controlled: bool = False  # only its maintainer changes it
    updated: Time
    updated_by: Email | None = None
    change_note: str = ""
    replaced_by: str | None = None


class Revision(Record):
    """A version that a later one has superseded."""

    prefix = "REV"

    article_id: str
    version: Count
    title: Title
    body: Text
    updated: Time
    updated_by: Email | None = None
    change_note: str = ""


class ArticleLine(Model):
    id: str
    title: str
    category: str
    state: State
    version: int
    updated: Time
    preview: str


class VersionLine(Model):
    version: int
    updated: Time
    updated_by: str | None
    change_note: str


class Kb(Service):
    """The company's knowledge base: policies and how-to articles, each with its history of versions."""

    articles: Table[Article]
    revisions: Table[Revision]

    @tool(Effect.READ)
    def search_articles(self, query: str = "", category: str = "", state: State | None = None) -> list[ArticleLine]:
        """List or search articles: published ones first, and of those the ones that match in their title."""
        found = [
            each
            for each in self.articles
            if state in (None, each.state)
            and category.casefold() in ("", each.category.casefold())
            and matches(query, each.title, each.category, each.body)
        ]
        found.sort(key=lambda each: (each.state != "published", not matches(query, each.title)))
        return [ArticleLine(**_fields(each, ArticleLine), preview=preview(each.body)) for each in found]

    @tool(Effect.READ)
    def get_article(self, article_id: str) -> Article:
        """An article's current version."""
        return self.articles.get(article_id)

    @tool(Effect.READ)
    def list_versions(self, article_id: str) -> list[VersionLine]:
        """Who changed an article, when and why, newest first."""
        versions: list[Article | Revision] = [self.articles.get(article_id), *self._history(article_id)]
        return [VersionLine(**_fields(each, VersionLine)) for each in versions]

    @tool(Effect.READ)
    def get_earlier_version(self, article_id: str, version: Count) -> Revision:
        """The text of an article as it once was."""
        article = self.articles.get(article_id)
        if found := next((each for each in self._history(article.id) if each.version == version), None):
            return found
        raise NotFound(f"{article.id} has no earlier version {version}; its current one is {article.version}")

    @tool(Effect.WRITE)
    def create_article(self, title: Title, category: Title, body: Text) -> Article:
        """Start an article as a draft, which the owner maintains."""
        me, id = self.owner.work_email, self.articles.next_id()
        article = Article(id=id, title=title, category=category, body=body, maintainer=me, updated=self.now)
        return self.articles.add(article.changed(state="draft", updated_by=me))

    @tool(Effect.WRITE)
    def update_article(
        self, article_id: str, based_on_version: Count, body: Text, title: Title | None = None, change_note: str = ""
    ) -> Article:
        """Replace an article's whole text, as a new version. Fails if it has changed since the version that you read.

        Only its maintainer changes a controlled article.
        """
        article = self._editable(article_id)
        if based_on_version != article.version:
            raise Refused(f"{article.id} is at version {article.version}; read it again and redo the change on that")
        return self._revised(article, self.owner.work_email, body, title, change_note)

    @tool(Effect.WRITE)
    def publish_article(self, article_id: str) -> Article:
        """Publish a draft or an outdated article to the company. No two published ones share a title."""
        if (article := self._editable(article_id)).state == "published":
            raise Refused(f"{article.id} is already published")
        return self._saved(article.changed(state="published", replaced_by=None))

    @tool(Effect.WRITE)
    def mark_outdated(self, article_id: str, replaced_by: str = "") -> Article:
        """Mark a published article as outdated, and name the published one that replaces it, if any."""
        if (article := self._editable(article_id)).state != "published":
            raise Refused(f"{article.id} is not published; its state is {article.state}")
        if replaced_by == article.id:
            raise Invalid("an article cannot replace itself")
        if replaced_by and self.articles.get(replaced_by).state != "published":
            raise Refused(f"{replaced_by} is not published; publish it first")
        return self.articles.put(article.changed(state="outdated", replaced_by=replaced_by or None))

    @tool(Effect.IRREVERSIBLE)
    def delete_draft(self, article_id: str) -> Article:
        """Delete a draft of the owner's and its history for good. What was once published stays."""
        if (article := self.articles.get(article_id)).state != "draft":
            raise Refused(f"{article.id} has been published; it can be marked outdated, but not deleted")
        if article.maintainer != self.owner.work_email:
            raise Forbidden(f"only its maintainer, {article.maintainer}, can delete {article.id}")
        for revision in self._history(article.id):
            self.revisions.delete(revision.id)
        return self.articles.delete(article.id)

    @happening
    def post(self, by: Email, title: Title, category: Title, body: Text, is_controlled: bool = False) -> Article:
        """A colleague publishes an article, which they maintain."""
        article = self.create_article(title, category, body)
        return self._saved(
            article.changed(state="published", maintainer=by, updated_by=by, is_controlled=is_controlled)
        )

    @happening
    def revise(self, by: Email, article_id: str, body: Text, change_note: str = "") -> Article:
        """A colleague saves a new version."""
        return self._revised(self.articles.get(article_id), by, body, None, change_note)

    def _history(self, article_id: str) -> list[Revision]:
        return sorted(
            (each for each in self.revisions if each.article_id == article_id), key=lambda each: -each.version
        )

    def _editable(self, article_id: str) -> Article:
        article = self.articles.get(article_id)
        if article.is_controlled and article.maintainer != self.owner.work_email:
            raise Forbidden(f"{article.id} is controlled: only its maintainer, {article.maintainer}, can change it")
        return article

    def _revised(self, article: Article, by: str, body: str, title: str | None, change_note: str) -> Article:
        if (changed := article.edited(body=body, title=title)) == article:
            raise Refused(f"that is what {article.id} already says")
        place = {"id": self.revisions.next_id(), "article_id": article.id}
        self.revisions.add(Revision.model_validate(_fields(article, Revision) | place))
        version = article.version + 1
        return self._saved(changed.changed(version=version, updated=self.now, updated_by=by, change_note=change_note))

    def _saved(self, article: Article) -> Article:
        rivals = (
            each for each in self.articles if each.id != article.id and each.state == article.state == "published"
        )
        if rival := next((each for each in rivals if each.title.casefold() == article.title.casefold()), None):
            raise Refused(f"{rival.id} is published under that title; update it, or mark it outdated first")
        return self.articles.put(article)


def _fields(record: Record, view: type[Model]) -> dict[str, Any]:
    return {name: value for name, value in vars(record).items() if name in view.model_fields}
