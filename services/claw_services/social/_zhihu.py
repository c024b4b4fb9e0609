from typing import Annotated, Literal

from pydantic import Field

from claw_services._kit import Effect, Forbidden, Record, Refused, Service, Table, happening, tool
from claw_services._values import Model, Text, Time, Title, matches, preview

Vote = Literal["up", "down", "none"]
Topics = Annotated[tuple[Title, ...], Field(max_length=5)]
_WORTH = {"up": 1, "down": -1, "none": 0}


class Question(Record):
    prefix = "QST"

    asker: Title
    time: Time
    title: Title
    detail: str = ""
    topics: Topics = ()
    closed_because: str | None = None
    is_followed: bool = False


class Answer(Record):
    prefix = "ANS"

    question_id: str
    author: Title
    time: Time
    text: Text
    votes: int = 0  # up less down, the owner's included
    my_vote: Vote = "none"


class Collection(Record):
    prefix = "COL"

    name: Title
    answer_ids: tuple[str, ...] = ()


class CountedQuestion(Question):
    n_answers: int


class Excerpt(Model):
    id: str
    author: str
    votes: int
    preview: str


class Thread(Question):
    answers: tuple[Excerpt, ...]


class Zhihu(Service):
    """A question-and-answer site, where votes rank the answers."""

    questions: Table[Question]
    answers: Table[Answer]
    collections: Table[Collection]

    @tool(Effect.READ)
    def search_questions(self, query: str = "", followed_only: bool = False) -> list[CountedQuestion]:
        """Questions by their words, topics or answers, newest first."""
        found = []
        for each in sorted(self.questions, key=lambda each: (each.time, each.id), reverse=True):
            texts = [answer.text for answer in self._ranked(each.id)]
            if (each.is_followed or not followed_only) and matches(
                query, each.title, each.detail, *each.topics, *texts
            ):
                found.append(CountedQuestion(**vars(each), n_answers=len(texts)).changed(detail=preview(each.detail)))
        return found

    @tool(Effect.READ)
    def get_question(self, question_id: str) -> Thread:
        """A question with the start of each answer, the most voted first."""
        question = self.questions.get(question_id)
        answers = tuple(
            Excerpt(id=each.id, author=each.author, votes=each.votes, preview=preview(each.text))
            for each in self._ranked(question.id)
        )
        return Thread(**vars(question), answers=answers)

    @tool(Effect.READ)
    def get_answer(self, answer_id: str) -> Answer:
        """A whole answer."""
        return self.answers.get(answer_id)

    @tool(Effect.READ)
    def list_collections(self) -> list[Collection]:
        """The owner's collections of answers."""
        return list(self.collections)

    @tool(Effect.IRREVERSIBLE)
    def ask_question(self, title: Title, detail: str = "", topics: Topics = ()) -> Question:
        """Ask in public, and follow the question. Its title must not have been asked before."""
        return self.follow_question(self.receive_question(self.owner.name, title, detail, topics).id)

    @tool(Effect.IRREVERSIBLE)
    def answer_question(self, question_id: str, text: Text) -> Answer:
        """Answer an open question in public. A person answers a question only once."""
        return self.receive_answer(question_id, self.owner.name, text)

    @tool(Effect.IRREVERSIBLE)
    def edit_answer(self, answer_id: str, text: Text) -> Answer:
        """Replace the text of an answer of the owner's, while its question is open."""
        if (answer := self.answers.get(answer_id)).author != self.owner.name:
            raise Forbidden(f"only its author, {answer.author}, can edit {answer.id}")
        self._open(answer.question_id)
        return self.answers.put(answer.changed(text=text))

    @tool(Effect.WRITE)
    def vote_on_answer(self, answer_id: str, vote: Vote = "up") -> Answer:
        """Upvote or downvote someone else's answer. This replaces the owner's vote, and `none` removes it."""
        if (answer := self.answers.get(answer_id)).author == self.owner.name:
            raise Forbidden("nobody can vote on their own answer")
        votes = answer.votes - _WORTH[answer.my_vote] + _WORTH[vote]
        return self.answers.put(answer.changed(votes=votes, my_vote=vote))

    @tool(Effect.WRITE)
    def follow_question(self, question_id: str, followed: bool = True) -> Question:
        """Follow a question, or unfollow it."""
        return self.questions.put(self.questions.get(question_id).changed(is_followed=followed))

    @tool(Effect.WRITE)
    def collect_answer(self, answer_id: str, collection: Title, collected: bool = True) -> Collection:
        """Put an answer in the collection of this name, or take it out. A new name starts a collection."""
        answer = self.answers.get(answer_id)
        found = next((each for each in self.collections if each.name.casefold() == collection.casefold()), None)
        held = found.answer_ids if found else ()
        if not collected and answer.id not in held:
            raise Refused(f"{answer.id} is in no collection of that name")
        ids = dict.fromkeys((*held, answer.id)) if collected else (id for id in held if id != answer.id)
        target = found or Collection(id=self.collections.next_id(), name=collection)
        return self.collections.put(target.changed(answer_ids=tuple(ids)))

    @happening
    def receive_question(self, asker: Title, title: Title, detail: str = "", topics: Topics = ()) -> Question:
        """Someone asks a question."""
        if same := next((each for each in self.questions if _gist(each.title) == _gist(title)), None):
            raise Refused(f"this was already asked as {same.id}")
        id, topics = self.questions.next_id(), tuple(dict.fromkeys(topics))
        return self.questions.add(
            Question(id=id, asker=asker, time=self.now, title=title, detail=detail, topics=topics)
        )

    @happening
    def receive_answer(self, question_id: str, author: Title, text: Text) -> Answer:
        """Someone answers a question."""
        question, id = self._open(question_id), self.answers.next_id()
        if earlier := next((each for each in self._ranked(question.id) if each.author == author), None):
            raise Refused(f"{author} already answered {question.id}; edit {earlier.id} instead")
        return self.answers.add(Answer(id=id, question_id=question.id, author=author, time=self.now, text=text))

    @happening
    def receive_votes(self, answer_id: str, votes: int) -> Answer:
        """Readers vote an answer up or, below zero, down."""
        answer = self.answers.get(answer_id)
        return self.answers.put(answer.changed(votes=answer.votes + votes))

    @happening
    def close_question(self, question_id: str, reason: Title) -> Question:
        """A moderator closes a question to answers."""
        return self.questions.put(self._open(question_id).changed(closed_because=reason))

    def _open(self, question_id: str) -> Question:
        if (question := self.questions.get(question_id)).closed_because:
            raise Refused(f"{question.id} is closed: {question.closed_because}")
        return question

    def _ranked(self, question_id: str) -> list[Answer]:
        found = (each for each in self.answers if each.question_id == question_id)
        return sorted(found, key=lambda each: (-each.votes, each.time))


def _gist(title: str) -> list[str]:
    return title.casefold().rstrip("?？ ").split()
