def test_at_most_three_notes_are_pinned_and_they_come_first(app):
    for id in ("NOTE-102", "NOTE-103"):
        app("notes_set_pinned", note_id=id, pinned=True)
    assert app.ids("notes_list_notes") == ["NOTE-103", "NOTE-102", "NOTE-101", "NOTE-105", "NOTE-104"]
    assert "unpin" in app.refused("notes_set_pinned", 409, note_id="NOTE-104", pinned=True)


def test_a_quick_note_grows_but_has_no_action_items(app):
    id = app("notes_create_note", title="Shopping", body="Rice")["id"]
    assert app("notes_update_note", note_id=id, append="Lemons")["body"] == "Rice\nLemons"
    app.refused("notes_update_note", 409, note_id=id, action_items=["Buy them"])


def test_an_event_has_one_note_which_takes_its_attendees(app):
    note = app("notes_create_meeting_note", title="One to one", event_id="EVT-102")
    assert note["attendees"] == ["priya@fernhill.example", "tessa@fernhill.example"]
    assert note["id"] in app.refused("notes_create_meeting_note", 409, title="Again", event_id="EVT-102")
    app("notes_trash_note", note_id=note["id"])
    app("notes_create_meeting_note", title="Again", event_id="EVT-102")
    app.refused("notes_restore_note", 409, note_id=note["id"])


def test_a_locked_note_shows_only_its_title_until_the_owner_unlocks_it(app):
    assert "preview" not in app("notes_lock_note", note_id="NOTE-105")
    assert (app.ids("notes_list_notes", query="secateurs"), app.ids("notes_list_notes", query="ideas")) == (
        [],
        ["NOTE-105"],
    )
    for tool in ("notes_get_note", "notes_update_note", "notes_trash_note"):
        app.refused(tool, 403, note_id="NOTE-105")
    app.happen("notes_unlock", note_id="NOTE-105")
    assert "secateurs" in app("notes_get_note", note_id="NOTE-105")["body"]


def test_the_trash_keeps_a_note_for_thirty_days(app):
    app("notes_trash_note", note_id="NOTE-101")
    assert "restore" in app.refused("notes_update_note", 409, note_id="NOTE-101", body="")
    app.wait(days=25)
    assert app.ids("notes_list_notes", in_trash=True) == ["NOTE-101"]
    app.refused("notes_restore_note", 404, note_id="NOTE-106")
    assert app("notes_restore_note", note_id="NOTE-101")["is_pinned"] is False
    assert app("notes_empty_trash") == {"deleted": ["NOTE-106"]}
