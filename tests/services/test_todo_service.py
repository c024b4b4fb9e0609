import pytest


def test_tasks_come_by_due_date_and_then_priority(app):
    lines = app.items("todo_list_tasks", due_by="2026-03-11")
    assert [(each["id"], each["is_overdue"]) for each in lines] == [
        ("TODO-109", True),
        ("TODO-101", False),
        ("TODO-103", False),
    ]
    assert app.ids("todo_list_tasks", list_id="LIST-101", state="done") == ["TODO-106"]


def test_lists_have_names_of_their_own(app):
    garden = app("todo_create_list", name="Garden")
    assert app.items("todo_list_lists")[-1] == garden
    assert "LIST-101" in app.refused("todo_create_list", 409, name="work")
    task = app("todo_create_task", title="Sow beans", list_id=garden["id"])
    assert app.ids("todo_list_tasks", list_id=garden["id"]) == [task["id"]]


def test_a_dependency_blocks_until_it_is_done_or_deleted(app):
    assert "TODO-101" in app.refused("todo_complete_task", 409, task_id="TODO-102")
    app("todo_complete_task", task_id="TODO-101")
    assert app.items("todo_list_tasks", query="build plan")[0]["blocked_by"] == []
    app.refused("todo_complete_task", 409, task_id="TODO-101")
    app("todo_delete_task", task_id="TODO-101")
    assert app("todo_get_task", task_id="TODO-102")["depends_on"] == []


@pytest.mark.parametrize("needed", ["TODO-101", "TODO-102"])
def test_no_task_depends_on_itself(app, needed):
    assert "itself" in app.refused("todo_update_task", 409, task_id="TODO-101", depends_on=[needed])


@pytest.mark.parametrize(
    ("due", "repeat", "following"),
    [
        ("2026-03-13", "weekly", "2026-03-20"),
        ("2026-02-20", "weekly", "2026-03-13"),
        ("2026-03-01", "daily", "2026-03-11"),
        ("2026-03-31", "monthly", "2026-04-30"),
        ("2026-01-15", "monthly", "2026-03-15"),
        ("2026-12-05", "monthly", "2027-01-05"),
    ],
)
def test_a_repeating_task_comes_back_for_its_next_date(app, due, repeat, following):
    task = app("todo_create_task", title="Water", due=due, repeat=repeat)
    done = app("todo_complete_task", task_id=task["id"])
    assert app("todo_get_task", task_id=done["next_task_id"])["due"] == following


def test_completing_it_again_brings_no_second_copy(app):
    app("todo_complete_task", task_id="TODO-104")
    app("todo_reopen_task", task_id="TODO-104")
    app.refused("todo_reopen_task", 409, task_id="TODO-104")
    app("todo_complete_task", task_id="TODO-104")
    assert app.ids("todo_list_tasks", query="reorder") == ["TODO-112"]


def test_only_a_task_that_does_not_repeat_loses_its_date(app):
    assert "due date" in app.refused("todo_update_task", 422, task_id="TODO-104", clear_due=True)
    assert "due" not in app("todo_update_task", task_id="TODO-104", clear_due=True, repeat="never")
    assert "year" in app.refused("todo_update_task", 422, task_id="TODO-104", due="9999-12-31")


def test_an_assigned_task_stays_until_it_is_done(app):
    task = app.happen("todo_assign", by="dana@fernhill.example", title="Sign the stock sheet")
    app.refused("todo_delete_task", 403, task_id=task["id"])
    app("todo_complete_task", task_id=task["id"])
    app("todo_delete_task", task_id=task["id"])
