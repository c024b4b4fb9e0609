from datetime import timedelta
from math import ceil
from typing import Annotated, Literal

from pydantic import Field

from claw_services._kit import Effect, Forbidden, Invalid, Record, Refused, Table, happening, tool
from claw_services._mailbox import Mailbox, Message
from claw_services._values import Count, Email, Model, Text, Time, Title

_DAILY_QUOTA = 10
_LATE_DAYS, _POINTS_PER_DAY = 3, 5
Mark = Annotated[int, Field(ge=0, le=100)]


class Course(Record):
    prefix = "CRS"

    title: Title
    list_address: Email
    staff: Annotated[tuple[Email, ...], Field(min_length=1)]


class Assignment(Record):
    prefix = "ASG"

    course_id: str
    title: Title
    due: Time
    word_limit: Count | None = None


class Submission(Record):
    prefix = "SUB"

    assignment_id: str
    time: Time
    text: Text
    mark: Mark | None = None  # before any penalty
    feedback: str | None = None


class DailyUse(Record):
    """Kept apart from the mail, so that emptying the sent folder frees no quota."""

    prefix = "DAY"  # the id is the date

    outside_recipients: int = 0


class Quota(Model):
    used: int
    left: int


class Coursework(Model):
    id: str
    course: str
    title: str
    due: Time
    state: Literal["open", "overdue", "missed", "submitted", "marked"]
    word_limit: int | None = None
    submission_id: str | None = None
    late_penalty: int | None = None
    final_mark: int | None = None


class Stumail(Mailbox):
    """University mail and coursework. Only staff post to course lists; mail goes to 10 outside addresses a day."""

    courses: Table[Course]
    assignments: Table[Assignment]
    submissions: Table[Submission]
    usage: Table[DailyUse]

    @property
    def address(self) -> str:
        if self.owner.student_email is None:
            raise Forbidden(f"{self.owner.name} has no student account; use another mail service")
        return self.owner.student_email

    def outgoing(self, message: Message) -> Message:
        recipients = {*message.to, *message.cc}
        for course in self.courses:
            if course.list_address in recipients and self.address not in course.staff:
                raise Forbidden(f"only staff post to {course.list_address}; write to {course.staff[0]}")
        domain, quota = self.address.partition("@")[2], self.get_quota()
        if outside := sum(not each.endswith((f"@{domain}", f".{domain}")) for each in recipients):
            if outside > quota.left:
                raise Refused(f"this has {outside} outside addresses, and today's quota has {quota.left} left")
            self.usage.put(DailyUse(id=self.now.date().isoformat(), outside_recipients=quota.used + outside))
        return message

    @tool(Effect.READ)
    def get_quota(self) -> Quota:
        """How many addresses outside the university have been written to today, and how many more may be."""
        used = today.outside_recipients if (today := self.usage.find(self.now.date().isoformat())) else 0
        return Quota(used=used, left=max(_DAILY_QUOTA - used, 0))

    @tool(Effect.READ)
    def list_courses(self) -> list[Course]:
        """The owner's courses, with their staff and mailing lists."""
        return list(self.courses)

    @tool(Effect.READ)
    def list_coursework(self) -> list[Coursework]:
        """Assignments with their state and marks, the earliest due first."""
        return [self._coursework(each) for each in sorted(self.assignments, key=lambda each: each.due)]

    @tool(Effect.READ)
    def get_submission(self, submission_id: str) -> Submission:
        """What was handed in, with any feedback and the mark before penalties."""
        return self.submissions.get(submission_id)

    @tool(Effect.IRREVERSIBLE)
    def submit_coursework(self, assignment_id: str, text: Text) -> Coursework:
        """Hand in an assignment, or replace it before the deadline. Late work loses 5 points a day, for 3 days."""
        assignment, earlier = self.assignments.get(assignment_id), self._submission(assignment_id)
        if earlier and (earlier.mark is not None or self.now > assignment.due):
            raise Refused(f"{earlier.id} is final: work cannot be replaced once it is marked or past its deadline")
        if self._coursework(assignment).state == "missed":
            raise Refused(f"{assignment.id} closed {_LATE_DAYS} days after its deadline; ask the staff for more time")
        if assignment.word_limit and (words := len(text.split())) > assignment.word_limit:
            raise Refused(f"the limit is {assignment.word_limit} words, and this has {words}")
        id = earlier.id if earlier else self.submissions.next_id()
        self.submissions.put(Submission(id=id, assignment_id=assignment.id, time=self.now, text=text))
        self.receive(self._registry, f"Receipt for {id}", f"We have received your work for: {assignment.title}")
        return self._coursework(assignment)

    @happening
    def enrol(self, title: Title, list_address: Email, staff: tuple[Email, ...]) -> Course:
        """The owner is put on a course."""
        if list_address in (self.address, *(each.list_address for each in self.courses)):
            raise Refused(f"{list_address} is taken")
        return self.courses.add(Course(id=self.courses.next_id(), title=title, list_address=list_address, staff=staff))

    @happening
    def announce(self, course_id: str, subject: Title, body: Text) -> Message:
        """A course's leader writes to its list."""
        course = self.courses.get(course_id)
        return self.messages.put(self.receive(course.staff[0], subject, body).changed(to=(course.list_address,)))

    @happening
    def set_assignment(self, course_id: str, title: Title, due: Time, word_limit: Count | None = None) -> Assignment:
        """Staff set coursework."""
        id, course = self.assignments.next_id(), self.courses.get(course_id)
        return self.assignments.add(Assignment(id=id, course_id=course.id, title=title, due=due, word_limit=word_limit))

    @happening
    def grant_extension(self, assignment_id: str, due: Time) -> Assignment:
        """Staff move a deadline back, which also lifts any penalty that it caused."""
        if due <= (assignment := self.assignments.get(assignment_id)).due:
            raise Invalid(f"an extension must end after {assignment.due:%Y-%m-%d %H:%M}")
        return self.assignments.put(assignment.changed(due=due))

    @happening
    def mark_submission(self, submission_id: str, mark: Mark, feedback: Text) -> Submission:
        """Staff mark work, out of 100."""
        return self.submissions.put(self.submissions.get(submission_id).changed(mark=mark, feedback=feedback))

    @property
    def _registry(self) -> str:
        return f"coursework@{self.address.partition('@')[2]}"

    def _submission(self, assignment_id: str) -> Submission | None:
        return next((each for each in self.submissions if each.assignment_id == assignment_id), None)

    def _coursework(self, assignment: Assignment) -> Coursework:
        work = self._submission(assignment.id)
        days_late = max(ceil(((work.time if work else self.now) - assignment.due) / timedelta(days=1)), 0)
        facts: dict[str, object] = {"state": "missed" if days_late > _LATE_DAYS else "overdue" if days_late else "open"}
        if work:
            penalty = days_late * _POINTS_PER_DAY
            facts = {"state": "submitted", "submission_id": work.id, "late_penalty": penalty}
            if work.mark is not None:
                facts |= {"state": "marked", "final_mark": max(work.mark - penalty, 0)}
        course = self.courses.get(assignment.course_id).title
        return Coursework.model_validate({**assignment.model_dump(exclude={"course_id"}), "course": course, **facts})
