import pytest

TESSA, OWEN, MAREK, HANA, EASTER = "EMP-102", "EMP-103", "EMP-105", "EMP-106", "LVE-103"


def days(first, last=None):
    return {"first_day": f"2026-{first}", "last_day": f"2026-{last or first}"}


def test_the_directory_is_open_and_leave_is_private(app):
    assert app.ids("hr_list_employees", manager_id=TESSA) == [HANA, MAREK]
    assert app.ids("hr_list_leave", state="pending") == [EASTER]
    app.refused("hr_get_balance", 403, employee_id=OWEN)
    app.refused("hr_list_leave", 403, employee_id=OWEN)


def test_leave_is_counted_in_working_days(app):
    assert app("hr_request_leave", **days("04-02", "04-08"))["working_days"] == 3
    holiday = app.happen("hr_declare_holiday", day="2026-04-07", name="Works outing")
    assert holiday in app.items("hr_list_holidays")
    assert app("hr_request_leave", **days("03-09"), kind="sick")["state"] == "approved"
    balance = app("hr_get_balance")
    assert (balance["approved"], balance["pending"], balance["remaining"]) == (3, 2, 20)
    assert "overlaps LVE-105" in app.refused("hr_request_leave", 409, **days("04-08", "04-09"))


@pytest.mark.parametrize(
    ("span", "status", "cause"),
    [
        (days("03-09"), 409, "past"),
        (days("03-14", "03-15"), 409, "weekends"),
        (days("07-01", "07-31"), 409, "23 working days, and 22 remain"),
        (days("07-02", "07-01"), 422, "on or after"),
        ({"first_day": "2026-12-30", "last_day": "2027-01-04"}, 422, "split"),
        ({"first_day": "9999-12-31", "last_day": "9999-12-31"}, 409, "2025 to 2027"),
    ],
)
def test_a_request_must_be_possible(app, span, status, cause):
    assert cause in app.refused("hr_request_leave", status, **span)


def test_only_the_manager_decides_and_only_once(app):
    own = app("hr_request_leave", **days("03-16"))["id"]
    app.refused("hr_approve_leave", 403, request_id=own)
    app.refused("hr_decline_leave", 403, request_id="LVE-104", reason="No")
    assert app("hr_decline_leave", request_id=EASTER, reason="Boards arrive")["answer"] == "Boards arrive"
    assert "already declined" in app.refused("hr_approve_leave", 409, request_id=EASTER)


def test_approved_leave_is_in_the_calendar_of_whoever_is_away(app):
    event = app("hr_approve_leave", request_id=EASTER)["event_id"]
    assert app.ids("calendar_list_events", person="marek@fernhill.example", since="2026-04-07") == [event]
    assert app.ids("calendar_list_events", since="2026-04-07") == []
    app.refused("hr_cancel_leave", 403, request_id=EASTER)
    app.happen("hr_receive_cancellation", request_id=EASTER)
    assert app.record("calendar.events", event) is None


def test_the_owner_cancels_leave_that_has_not_begun(app):
    id = app("hr_request_leave", **days("03-16"))["id"]
    event = app.happen("hr_receive_decision", request_id=id, approved=True)["event_id"]
    assert "hr service" in app.refused("calendar_delete_event", 409, event_id=event)
    app("hr_cancel_leave", request_id=id)
    assert app("hr_get_balance")["remaining"] == 22
    assert "began" in app.refused("hr_cancel_leave", 409, request_id="LVE-101")


def test_someone_in_a_team_stays_at_work(app):
    for person in (TESSA, HANA):
        id = app.happen("hr_receive_request", employee_id=person, **days("04-01"))["id"]
        app.happen("hr_receive_decision", request_id=id, approved=True)
    assert "at work on 2026-04-01" in app.refused("hr_approve_leave", 409, request_id=EASTER)
    app.happen("hr_hire", name="Al", email="al@fernhill.example", role="Packer", team="Operations", manager_id=TESSA)
    app("hr_approve_leave", request_id=EASTER)
