HANA, OWEN, DANA = (f"{name}@fernhill.example" for name in ("hana", "owen", "dana"))


def create(app, start="2026-03-10T11:00", minutes=30):
    return app("meeting_create_meeting", topic="Returns", start=start, minutes=minutes, participants=[HANA, HANA])


def test_the_calendar_follows_the_meeting(app):
    meeting = create(app)
    id, event_id = meeting["id"], meeting["event_id"]
    app("meeting_update_meeting", meeting_id=id, start="2026-03-11T14:00", minutes=45)
    app("meeting_add_participant", meeting_id=id, email=OWEN)
    app("meeting_remove_participant", meeting_id=id, email=HANA)
    event = app("calendar_get_event", event_id=event_id)
    assert (event["end"], event["attendees"], event["managed_by"]) == ("2026-03-11T14:45:00", [OWEN], "meeting")
    assert "EVT-105" in app.refused("meeting_add_participant", 409, meeting_id=id, email=DANA)
    assert "already" in app.refused("meeting_add_participant", 409, meeting_id=id, email=OWEN)
    app.refused("meeting_remove_participant", 409, meeting_id=id, email=HANA)
    app("meeting_cancel_meeting", meeting_id=id)
    assert app.record("calendar.events", event_id) is None
    assert app.ids("meeting_list_meetings", state="cancelled") == [id]


def test_a_meeting_needs_a_free_future_time_and_room(app):
    call = {"topic": "Call", "minutes": 30}
    assert "EVT-101" in app.refused("meeting_create_meeting", 409, start="2026-03-10T09:30", **call)
    assert "past" in app.refused("meeting_create_meeting", 409, start="2026-03-09T09:30", **call)
    crowd = [f"{n}@post.example" for n in range(51)]
    app.refused("meeting_create_meeting", 422, start="2026-03-10T11:00", participants=crowd, **call)


def test_a_recording_is_read_once_the_meeting_ends(app):
    id = create(app)["id"]
    assert "10:45" in app.refused("meeting_start_meeting", 409, meeting_id=id)
    app.refused("meeting_end_meeting", 409, meeting_id=id)
    app.wait(hours=2)
    app("meeting_start_meeting", meeting_id=id, record=True)
    app.happen("meeting_speak", meeting_id=id, speaker=HANA, text="Two pallets came back")
    assert "live" in app.refused("meeting_get_recording", 409, recording_id="REC-102")
    app.refused("meeting_cancel_meeting", 409, meeting_id=id)
    app("meeting_end_meeting", meeting_id=id)
    assert app.ids("meeting_list_recordings", query="pallets") == ["REC-102"]
    transcript = app("meeting_get_recording", recording_id="REC-102")["transcript"]
    assert transcript == [{"speaker": HANA, "text": "Two pallets came back"}]


def test_a_host_has_one_live_meeting(app):
    first, second = create(app, "2026-03-10T09:00", 10), create(app, "2026-03-10T09:10", 10)
    app("meeting_start_meeting", meeting_id=first["id"])
    assert first["id"] in app.refused("meeting_start_meeting", 409, meeting_id=second["id"])


def test_other_hosts_run_their_own_meetings(app):
    meeting = app.happen("meeting_invite", host=OWEN, topic="Demo", start="2026-03-10T09:00", minutes=60)
    assert app("calendar_get_event", event_id=meeting["event_id"])["attendees"] == ["tessa@fernhill.example"]
    assert OWEN in app.refused("meeting_start_meeting", 403, meeting_id=meeting["id"])
    app.happen("meeting_host_starts", meeting_id=meeting["id"])
    app.happen("meeting_host_ends", meeting_id=meeting["id"])
    assert app("meeting_get_meeting", meeting_id=meeting["id"])["state"] == "ended"
    app.happen("meeting_host_cancels", meeting_id="MTG-103")
    assert app.record("calendar.events", "EVT-102") is None
