import pytest

from claw_taxonomy import InputError

TESSA, STUDY, BUYERS = "Tessa Marlow", "CHT-103", "CHT-104"


def test_silencing_goes_by_rank_and_runs_out(app):
    silenced = app("qq_silence_member", chat_id=STUDY, name="Kofi Mensah", minutes=60)
    assert silenced == {"name": "Kofi Mensah", "role": "member", "silenced_until": "2026-03-10T10:00:00"}
    assert "silenced_until" not in app("qq_silence_member", chat_id=STUDY, name="Kofi Mensah", minutes=0)
    app.refused("qq_silence_member", 403, chat_id=STUDY, name="Sun Yue", minutes=5)
    app.refused("qq_silence_member", 404, chat_id=STUDY, name="Liu Min", minutes=5)
    app.happen("qq_impose_silence", chat_id=BUYERS, by="Huang Tao", name=TESSA, minutes=10)
    assert "09:10" in app.refused("qq_send_message", 403, chat_id=BUYERS, text="Hello")
    app.wait(minutes=10)
    app("qq_send_message", chat_id=BUYERS, text="Hello")


def test_an_admin_recalls_lower_ranks_at_any_time(app):
    for id in ("IM-102", "IM-103"):
        assert app("qq_recall_message", message_id=id)["recalled_by"] == TESSA
    founders = app.happen("qq_receive", chat_id=STUDY, sender="Sun Yue", text="Room 4")
    app.refused("qq_recall_message", 403, message_id=founders["id"])
    mine = app("qq_send_message", chat_id=BUYERS, text="Hello")
    app.wait(minutes=3)
    app.refused("qq_recall_message", 409, message_id=mine["id"])
    assert [each["text"] for each in app.items("qq_list_messages", chat_id=STUDY)] == ["Room 4", "", ""]


def test_only_admins_announce(app):
    app.refused("qq_post_announcement", 403, chat_id=BUYERS, text="Hello")
    assert "not a group" in app.refused("qq_list_announcements", 409, chat_id="CHT-101")
    id = app.happen("qq_found_group", name="Revision", founder="Sun Yue", admins=[TESSA], members=["Ann Lee"])["id"]
    assert [each["role"] for each in app.items("qq_list_members", chat_id=id)] == ["founder", "admin", "member"]
    first = app.happen("qq_receive_announcement", chat_id=id, author="Sun Yue", text="Welcome")
    second = app("qq_post_announcement", chat_id=id, text="We meet on Mondays")
    assert app.items("qq_list_announcements", chat_id=id) == [second, first]


def test_the_feed_shows_strangers_only_in_public(app):
    for visibility in ("public", "friends", "private"):
        app.happen("qq_receive_post", author="Kofi Mensah", text="Exams", visibility=visibility)
    assert app.ids("qq_browse_feed", query="exams") == ["PST-103"]
    app.refused("qq_get_post", 403, post_id="PST-104")
    chat = app.happen("qq_add_friend", name="Kofi Mensah")
    assert app.ids("qq_list_friends", query="kofi") == ["FRD-103"]
    assert app("qq_update_chat", chat_id=chat["id"], muted=True)["is_muted"]
    assert app.ids("qq_list_chats", query="kofi") == [STUDY, chat["id"]]
    assert app.ids("qq_browse_feed", query="exams") == ["PST-104", "PST-103"]
    app("qq_like_post", post_id="PST-104")
    assert app("qq_comment_on_post", post_id="PST-104", text="Good luck")["likes"] == [TESSA]


def test_the_owner_sets_who_sees_a_post(app):
    id = app("qq_publish_post", text="Draft done", visibility="private")["id"]
    with pytest.raises(InputError, match="not visible"):
        app.happen("qq_receive_like", post_id=id, person="Sun Yue")
    app("qq_set_visibility", post_id=id, visibility="public")
    app.happen("qq_receive_like", post_id=id, person="Elena Petrova")
    app.happen("qq_receive_comment", post_id=id, author="Sun Yue", text="Well done")
    assert app("qq_get_post", post_id=id)["likes"] == ["Elena Petrova"]
    app("qq_delete_post", post_id=id)
    app.refused("qq_set_visibility", 403, post_id="PST-102", visibility="private")
