from typing import get_args

from claw_services.phone import _widgets as ui
from claw_services.phone._session import Json, Session
from claw_services.phone._widgets import Page, View, do, go
from claw_services.work._todo import Priority, Repeat


def start(session: Session) -> Page:
    return _tasks(session, "Open", session.every("todo_list_tasks", query=session.query))


def _done(session: Session) -> Page:
    return _tasks(session, "Done", session.every("todo_list_tasks", state="done", query=session.query)[::-1])


def _tasks(session: Session, tab: str, tasks: list[Json]) -> Page:
    lists = _lists(session)
    rows = [
        ui.row(
            each["title"],
            lists.get(each.get("list_id", "")),
            each["priority"] != "normal" and f"{each['priority']} priority",
            each["is_overdue"] and "overdue",
            each["blocked_by"] and "blocked",
            aside=session.day(each["due"]) if "due" in each else "",
            tap=go(_task, each["id"]),
            menu={
                "Mark done" if tab == "Open" else "Reopen": _switch(each),
                "Delete task": do("todo_delete_task", "Deleted", task_id=each["id"]),
            },
            look="strong" if each["is_overdue"] else "",
        )
        for each in tasks
    ]
    body = [ui.search(), *ui.listed(rows, "No tasks")]
    return Page("To Do", body, [ui.button("New task", go(_form, {}))], ui.tabs(_TABS, tab))


def _lists(session: Session) -> dict[str, str]:
    return {each["id"]: each["name"] for each in session.every("todo_list_lists")}


def _switch(task: Json) -> ui.Do:
    if task["state"] == "open":
        return do("todo_complete_task", "Completed", task_id=task["id"])
    return do("todo_reopen_task", "Reopened", task_id=task["id"])


def _task(session: Session, id: str) -> Page:
    task = session.call("todo_get_task", task_id=id)
    known = {
        "Due": "due" in task and session.day(task["due"]),
        "Priority": task["priority"],
        "Repeats": task["repeat"] != "never" and task["repeat"],
        "Assigned by": session.name_of(task.get("assigned_by", "")),
        "Comes after": "\n".join(session.call("todo_get_task", task_id=each)["title"] for each in task["depends_on"]),
        "Notes": task["notes"],
    }
    body = [ui.text(task["title"], "lead"), ui.toggle("Done", task["state"] == "done", _switch(task)), *ui.facts(known)]
    return Page("Task", body, [ui.button("Edit", go(_form, task))])


def _form(session: Session, task: Json) -> Page:
    fields = [
        ui.entry("Title", "title", task.get("title", "")),
        ui.entry("Due", "due", task.get("due", ""), "YYYY-MM-DD"),
        ui.entry("Notes", "notes", task.get("notes", "")),
        ui.choice("List", "list_id", _lists(session), task.get("list_id", "")),
        ui.choice("Priority", "priority", {each: each for each in get_args(Priority)}, task.get("priority", "normal")),
        ui.choice("Repeat", "repeat", {each: each for each in get_args(Repeat)}, task.get("repeat", "never")),
    ]
    save = do("todo_update_task", "Saved", task_id=task["id"]) if task else do("todo_create_task", "Saved")
    return ui.form("Edit task" if task else "New task", fields, ui.submit("Save", save, _shape))


def _shape(entered: dict[str, str]) -> Json:
    return {**entered, "due": None, "clear_due": True} if entered.get("due") == "" else entered


_TABS: dict[str, View] = {"Open": start, "Done": _done}
