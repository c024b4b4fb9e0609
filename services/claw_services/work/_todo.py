from calendar import monthrange
from datetime import date, timedelta
from typing import Literal, Self, get_args

from pydantic import model_validator

from claw_services._kit import Effect, Forbidden, Invalid, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Model, Time, Title, matches
from claw_services.work._reachable import reachable

Priority = Literal["urgent", "high", "normal", "low"]
Repeat = Literal["never", "daily", "weekly", "monthly"]
_DUE_YEARS = range(1900, 2200)


class TaskList(Record):
    prefix = "LIST"

    name: Title


class Task(Record):
    prefix = "TODO"

    title: Title
    list_id: str | None = None
    state: Literal["open", "done"] = "open"
    priority: Priority = "normal"
    due: date | None = None
    repeat: Repeat = "never"
    depends_on: tuple[str, ...] = ()
    notes: str = ""
    assigned_by: Email | None = None
    completed: Time | None = None
    next_task_id: str | None = None  # what completing a repeating task gave rise to

    @model_validator(mode="after")
    def _is_datable(self) -> Self:
        if self.repeat != "never" and self.due is None:
            raise ValueError("a repeating task needs a due date")
        if self.due and self.due.year not in _DUE_YEARS:
            raise ValueError(f"the year must be from {_DUE_YEARS[0]} to {_DUE_YEARS[-1]}")
        return self


class TaskLine(Model):
    id: str
    title: str
    list_id: str | None
    state: str
    priority: Priority
    due: date | None
    is_overdue: bool
    blocked_by: tuple[str, ...]


class Todo(Service):
    """The owner's to-do lists, with due dates, dependencies and repeating tasks."""

    lists: Table[TaskList]
    tasks: Table[Task]

    @tool(Effect.READ)
    def list_lists(self) -> list[TaskList]:
        """The lists that tasks can be filed in."""
        return list(self.lists)

    @tool(Effect.READ)
    def list_tasks(
        self,
        list_id: str = "",
        state: Literal["open", "done", "all"] = "open",
        due_by: date | None = None,
        query: str = "",
    ) -> list[TaskLine]:
        """Tasks by due date and then priority; by default the open ones of every list."""
        wanted = self._list(list_id)
        found = [
            each
            for each in self.tasks
            if wanted in (None, each.list_id)
            and state in ("all", each.state)
            and (due_by is None or (each.due is not None and each.due <= due_by))
            and matches(query, each.title, each.notes)
        ]
        found.sort(key=lambda each: (each.due or date.max, get_args(Priority).index(each.priority)))
        return [self._line(each) for each in found]

    @tool(Effect.READ)
    def get_task(self, task_id: str) -> Task:
        """One task, with its notes."""
        return self.tasks.get(task_id)

    @tool(Effect.WRITE)
    def create_list(self, name: Title) -> TaskList:
        """Start a list. No two have the same name."""
        if known := next((each for each in self.lists if each.name.casefold() == name.casefold()), None):
            raise Refused(f"there is already a list called {known.name} ({known.id})")
        return self.lists.add(TaskList(id=self.lists.next_id(), name=name))

    @tool(Effect.WRITE)
    def create_task(
        self,
        title: Title,
        list_id: str = "",
        priority: Priority = "normal",
        due: date | None = None,
        repeat: Repeat = "never",
        depends_on: tuple[str, ...] = (),
        notes: str = "",
    ) -> Task:
        """Add a task. `depends_on` holds the ids of tasks that must be done first. One that repeats needs `due`."""
        task = Task(id=self.tasks.next_id(), title=title, priority=priority, due=due, repeat=repeat, notes=notes)
        return self.tasks.add(task.changed(list_id=self._list(list_id), depends_on=self._needs(task, depends_on)))

    @tool(Effect.WRITE)
    def update_task(
        self,
        task_id: str,
        title: Title | None = None,
        list_id: str = "",
        priority: Priority | None = None,
        due: date | None = None,
        clear_due: bool = False,
        repeat: Repeat | None = None,
        depends_on: tuple[str, ...] | None = None,
        notes: str | None = None,
    ) -> Task:
        """Change the given fields of a task. `depends_on` replaces the list."""
        if due and clear_due:
            raise Invalid("give either due or clear_due")
        task = self.tasks.get(task_id)
        task = task.edited(title=title, list_id=self._list(list_id), priority=priority, due=due, repeat=repeat)
        task = task.edited(notes=notes, depends_on=depends_on and self._needs(task, depends_on))
        return self.tasks.put(task.changed(due=None) if clear_due else task)

    @tool(Effect.WRITE)
    def complete_task(self, task_id: str) -> Task:
        """Mark a task done, once all that it depends on is done. A repeating task comes back for its next date."""
        if (task := self.tasks.get(task_id)).state == "done":
            raise Refused(f"{task.id} is already done")
        if blockers := self._blockers(task):
            raise Refused(f"{task.id} is blocked until these are done: {', '.join(blockers)}")
        if task.due and task.repeat != "never" and not task.next_task_id:
            due = _next_date(task.due, task.repeat, after=max(task.due, self.now.date()))
            following = self.tasks.add(task.changed(id=self.tasks.next_id(), due=due, depends_on=()))
            task = task.changed(next_task_id=following.id)
        return self.tasks.put(task.changed(state="done", completed=self.now))

    @tool(Effect.WRITE)
    def reopen_task(self, task_id: str) -> Task:
        """Mark a done task as open again."""
        if (task := self.tasks.get(task_id)).state == "open":
            raise Refused(f"{task.id} is already open")
        return self.tasks.put(task.changed(state="open", completed=None))

    @tool(Effect.IRREVERSIBLE)
    def delete_task(self, task_id: str) -> Task:
        """Delete a task for good, which frees those that depend on it. An open one from someone else must stay."""
        if (task := self.tasks.get(task_id)).assigned_by and task.state == "open":
            raise Forbidden(f"{task.assigned_by} assigned {task.id}; it can be deleted once it is done")
        for other in (each for each in self.tasks if task.id in each.depends_on):
            self.tasks.put(other.changed(depends_on=tuple(id for id in other.depends_on if id != task.id)))
        return self.tasks.delete(task.id)

    @happening
    def assign(
        self, by: Email, title: Title, priority: Priority = "normal", due: date | None = None, notes: str = ""
    ) -> Task:
        """Someone gives the owner a task."""
        return self.tasks.put(self.create_task(title, priority=priority, due=due, notes=notes).changed(assigned_by=by))

    def _list(self, list_id: str) -> str | None:
        return self.lists.get(list_id).id if list_id else None

    def _needs(self, task: Task, ids: tuple[str, ...]) -> tuple[str, ...]:
        needed = tuple(self.tasks.get(id).id for id in dict.fromkeys(ids))
        if task.id in reachable(needed, lambda id: self.tasks.get(id).depends_on):
            raise Refused(f"{task.id} would depend on itself, directly or through other tasks")
        return needed

    def _blockers(self, task: Task) -> tuple[str, ...]:
        return tuple(each.id for each in map(self.tasks.find, task.depends_on) if each and each.state == "open")

    def _line(self, task: Task) -> TaskLine:
        shown = {name: value for name, value in vars(task).items() if name in TaskLine.model_fields}
        is_overdue = task.state == "open" and (task.due or date.max) < self.now.date()
        return TaskLine(**shown, is_overdue=is_overdue, blocked_by=self._blockers(task))


def _next_date(due: date, repeat: Repeat, after: date) -> date:
    """Dates that were missed are skipped."""
    if repeat != "monthly":
        step = timedelta(days=1 if repeat == "daily" else 7)
        return due + step * ((after - due) // step + 1)

    def in_month_of(day: date) -> date:
        return day.replace(day=min(due.day, monthrange(day.year, day.month)[1]))

    this_month = in_month_of(after)
    return this_month if this_month > after else in_month_of(after.replace(day=1) + timedelta(days=31))
