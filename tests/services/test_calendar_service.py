MAREK, DANA = "marek@fernhill.example", "dana@fernhill.example"
NOON = {"title": "Catch-up", "start": "2026-03-11T12:00", "end": "2026-03-11T12:30"}


def test_an_event_lands_in_every_attendees_calendar(app):
    event = app("calendar_create_event", **NOON, attendees=[DANA])
    assert app("calendar_get_event", event_id=event["id"]) == event
    assert app.ids("calendar_list_events", person=DANA, until="2026-03-11") == [event["id"], "EVT-105"]
    app("calendar_delete_event", event_id=event["id"])
    assert event["id"] not in app.ids("calendar_list_events", person=DANA)


def test_nobody_is_booked_twice_or_in_the_past(app):
    assert "EVT-104" in app.refused("calendar_create_event", 409, **NOON, attendees=["owen@fernhill.example"])
    assert "past" in app.refused("calendar_move_event", 409, event_id="EVT-103", start="2026-03-09T10:00")
    assert "end after" in app.refused("calendar_create_event", 422, **{**NOON, "end": NOON["start"]})
    assert app("calendar_move_event", event_id="EVT-103", start="2026-03-11T12:00")["end"] == "2026-03-11T14:00:00"
    assert DANA in app.refused("calendar_update_event", 409, event_id="EVT-103", attendees=[MAREK, DANA])
    assert app("calendar_update_event", event_id="EVT-103", location="Bay 2")["attendees"] == [MAREK]


def test_a_search_looks_beyond_the_week(app):
    assert "EVT-110" not in app.ids("calendar_list_events")
    assert app.ids("calendar_list_events", query="stand-up") == ["EVT-101", "EVT-110"]


def test_free_slots_lie_between_everyones_events(app):
    slots = app.items("calendar_find_free_slots", day="2026-03-11", minutes=90, attendees=[DANA])
    assert [(each["start"][11:16], each["end"][11:16]) for each in slots] == [("11:00", "13:00"), ("16:00", "17:30")]


def test_anothers_event_can_be_declined_and_not_changed(app):
    event = app.happen("calendar_invite", organizer=DANA, attendees=["tessa@fernhill.example"], **NOON)
    assert DANA in app.refused("calendar_delete_event", 403, event_id=event["id"])
    app.refused("calendar_create_event", 409, **NOON)
    app("calendar_decline_event", event_id=event["id"])
    app("calendar_create_event", **NOON)


def test_a_time_with_an_offset_becomes_the_owners(app):
    event = app("calendar_create_event", title="Call", start="2026-07-01T20:00+08:00", end="2026-07-01T13:00Z")
    assert (event["start"], event["end"]) == ("2026-07-01T13:00:00", "2026-07-01T14:00:00")
