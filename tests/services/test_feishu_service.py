import pytest

from claw_taxonomy import InputError

OWEN, CHEN = "owen@fernhill.example", "chenwei@lanhai.example"
CALL = {"group_id": "GRP-102", "topic": "Test results", "start": "2026-03-10T11:00", "end": "2026-03-10T11:30"}


def test_a_group_has_a_chat(app):
    id = app.happen("feishu_create_group", name="Freight", members=[CHEN])["id"]
    assert app.ids("feishu_list_groups", query="freight") == [id]
    asked = app.happen("feishu_receive", group_id=id, sender=CHEN, text="By air?")
    answered = app("feishu_send_message", group_id=id, text="Yes")
    assert app.items("feishu_list_messages", group_id=id) == [answered, asked]


def test_an_edit_must_build_on_the_latest_revision(app):
    app.happen("feishu_edit_doc", doc_id="DOC-102", editor=OWEN, body="Second")
    assert "revision 2" in app.refused("feishu_update_doc", 409, doc_id="DOC-102", base_revision=1, body="Third")
    assert app("feishu_update_doc", doc_id="DOC-102", base_revision=2, body="Third")["revision"] == 3
    assert app("feishu_get_doc", doc_id="DOC-102", revision=2)["body"] == "Second"
    app.refused("feishu_get_doc", 404, doc_id="DOC-102", revision=4)
    assert app.ids("feishu_search_docs", query="third") == ["DOC-102"]


def test_rights_come_from_groups(app):
    theirs = app.happen("feishu_publish_doc", group_id="GRP-101", author=CHEN, title="Holidays", body="May")["id"]
    assert CHEN in app.refused("feishu_update_doc", 403, doc_id=theirs, base_revision=1, body="June")
    app.refused("feishu_share_doc", 403, doc_id=theirs, group_id="GRP-102", access="view")
    mine = app("feishu_create_doc", title="Forecast", body="Draft")["id"]
    app("feishu_share_doc", doc_id=mine, group_id="GRP-102", access="edit")
    app.happen("feishu_edit_doc", doc_id=mine, editor=OWEN, body="Checked")
    assert app("feishu_share_doc", doc_id=mine, group_id="GRP-102", access="none")["shared"] == {}
    with pytest.raises(InputError, match="may not edit"):
        app.happen("feishu_edit_doc", doc_id=mine, editor=OWEN, body="Again")


def test_a_meeting_books_the_group_and_leaves_minutes(app):
    busy = CALL | {"start": "2026-03-11T11:00", "end": "2026-03-11T11:30"}
    assert "EVT-104" in app.refused("feishu_schedule_meeting", 409, **busy)
    meeting = app("feishu_schedule_meeting", **CALL)
    assert app("calendar_get_event", event_id=meeting["event_id"])["attendees"] == [OWEN, "liumin@lanhai.example"]
    assert "not begun" in app.refused("feishu_end_meeting", 409, meeting_id=meeting["id"], minutes="All pass")
    app.wait(hours=3)
    ended = app("feishu_end_meeting", meeting_id=meeting["id"], minutes="All pass")
    doc = app("feishu_get_doc", doc_id=ended["minutes_doc_id"])
    assert (doc["title"], doc["shared"]) == ("Minutes: Test results", {"GRP-102": "view"})
    assert "already ended" in app.refused("feishu_end_meeting", 409, meeting_id=meeting["id"])


def test_its_organizer_cancels_a_meeting_that_has_not_begun(app):
    meeting = app.happen("feishu_call_meeting", organizer=OWEN, **CALL)
    app.refused("feishu_end_meeting", 403, meeting_id=meeting["id"])
    app.happen("feishu_close_meeting", meeting_id=meeting["id"])
    assert [each["state"] for each in app.items("feishu_list_meetings")] == ["cancelled", "ended"]
    assert app.record("calendar.events", meeting["event_id"]) is None
    assert app.items("feishu_list_messages")[0]["text"] == "Meeting cancelled: Test results"
