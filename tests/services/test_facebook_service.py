import pytest

from claw_analytics import InputError

QUIZ, FULL = "FBE-101", "FBE-104"


def test_only_a_public_post_is_reposted_and_only_once(app):
    assert "friends" in app.refused("facebook_repost", 403, post_id="POST-105")
    repost = app("facebook_repost", post_id="POST-102", audience="public")
    assert app.ids("facebook_list_posts", author="tessa") == [repost["id"], "POST-101"]
    assert "POST-102 was already" in app.refused("facebook_repost", 409, post_id=repost["id"])


def test_a_person_has_one_reaction(app):
    post = app.happen("facebook_receive_post", author="Bea Lindqvist", text="New shoes")["id"]
    app.happen("facebook_receive_reaction", post_id=post, person="Mo Siddiq")
    app("facebook_react_to_post", post_id=post)
    loved = app("facebook_react_to_post", post_id=post, reaction="love")
    assert loved["reactions"] == {"Mo Siddiq": "like", "Tessa Marlow": "love"}
    assert app("facebook_react_to_post", post_id=post, reaction="none")["reactions"] == {"Mo Siddiq": "like"}


def test_comments_and_saves_can_be_read_back(app):
    app("facebook_add_comment", post_id="POST-104", text="Bring one")
    app.happen("facebook_receive_comment", post_id="POST-104", author="Felix Marlow", text="Will do")
    comments = app("facebook_get_post", post_id="POST-104")["comments"]
    assert [each["author"] for each in comments] == ["Tessa Marlow", "Felix Marlow"]
    app("facebook_save_post", post_id="POST-104")
    assert app.ids("facebook_list_posts", saved_only=True) == ["POST-104", "POST-103"]


def test_nobody_else_sees_a_private_post(app):
    post = app("facebook_create_post", text="Note to self", audience="only_me")
    with pytest.raises(InputError, match="can see"):
        app.happen("facebook_receive_reaction", post_id=post["id"], person="Mo Siddiq")


def test_only_its_author_deletes_a_post_and_its_reposts_go_too(app):
    post = app("facebook_create_post", text="Desk for sale", audience="public")
    repost = app("facebook_repost", post_id=post["id"])
    app("facebook_delete_post", post_id=post["id"])
    app.refused("facebook_get_post", 404, post_id=repost["id"])
    app.refused("facebook_delete_post", 403, post_id="POST-104")


def test_going_takes_a_place_and_shows_in_the_calendar(app):
    going = app("facebook_reply_to_event", event_id=QUIZ, reply="going")
    assert app("facebook_reply_to_event", event_id=QUIZ, reply="going") == going
    assert going["places_left"] == 5
    assert app.record("calendar.events", going["calendar_event_id"])["start"] == "2026-03-19T19:30:00"
    assert app("facebook_reply_to_event", event_id=QUIZ, reply="declined")["places_left"] == 6
    assert app.record("calendar.events", going["calendar_event_id"]) is None
    assert "full" in app.refused("facebook_reply_to_event", 409, event_id=FULL, reply="going")


def test_a_cancelled_or_past_event_takes_no_reply(app):
    times = {"start": "2026-03-11T19:00", "end": "2026-03-11T20:00"}
    event = app.happen("facebook_announce_event", host="Mo Siddiq", title="Tea", **times)["id"]
    going = app("facebook_reply_to_event", event_id=event, reply="going")
    app.happen("facebook_cancel_event", event_id=event)
    assert app.record("calendar.events", going["calendar_event_id"]) is None
    assert "cancelled" in app.refused("facebook_reply_to_event", 409, event_id=event, reply="going")
    app.wait(days=10)
    assert "started" in app.refused("facebook_reply_to_event", 409, event_id=QUIZ, reply="going")
    assert app.ids("facebook_list_events") == ["FBE-102", "FBE-103", FULL]
