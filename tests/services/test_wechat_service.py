import pytest

from claw_taxonomy import InputError


def test_a_message_is_recalled_within_two_minutes(app):
    first, second = (app("wechat_send_message", chat_id="CHT-101", text=text)["id"] for text in ("Oops", "Thanks"))
    app.wait(minutes=2)
    app("wechat_recall_message", message_id=first)
    assert [each["text"] for each in app.items("wechat_list_messages", chat_id="CHT-101")[:2]] == ["Thanks", ""]
    assert "already" in app.refused("wechat_recall_message", 409, message_id=first)
    app.wait(seconds=1)
    assert "two minutes" in app.refused("wechat_recall_message", 409, message_id=second)
    app.refused("wechat_recall_message", 403, message_id="IM-103")
    app.refused("wechat_send_message", 422, chat_id="CHT-101", text="x" * 2001)


def test_a_muted_chat_gathers_no_unread(app):
    app("wechat_update_chat", chat_id="CHT-104", muted=True)
    app.happen("wechat_receive", chat_id="CHT-104", sender="Zhao Lei", text="Rates are up")
    app.happen("wechat_receive", chat_id="CHT-101", sender="Chen Wei", text="Hello")
    unread = [(each["id"], each["unread"]) for each in app.items("wechat_list_chats")]
    assert unread == [("CHT-101", 2), ("CHT-104", 0), ("CHT-102", 0), ("CHT-103", 0)]
    assert app("wechat_update_chat", chat_id="CHT-101", mark_read=True)["unread"] == 0


def test_friendship_opens_chats_and_moments(app):
    assert app("wechat_get_post", post_id="PST-102")["likes"] == ["Liu Min"]
    id = app.happen("wechat_request_friendship", name="Zhao Lei", note="Freight")["id"]
    assert app.items("wechat_list_friends", query="freight")[0]["state"] == "requested"
    assert "not a friend" in app.refused("wechat_create_group", 409, name="Air", friend_ids=["FRD-101", id])
    assert app("wechat_accept_friend", friend_id=id)["name"] == "Zhao Lei"
    app.refused("wechat_accept_friend", 409, friend_id=id)
    assert app("wechat_like_post", post_id="PST-102")["likes"] == ["Liu Min", "Zhao Lei", "Tessa Marlow"]
    app.happen("wechat_end_friendship", friend_id="FRD-101")
    assert "no longer" in app.refused("wechat_send_message", 403, chat_id="CHT-101", text="Hello?")
    app.refused("wechat_comment_on_post", 403, post_id="PST-102", text="Hello?")


def test_groups(app):
    app.refused("wechat_create_group", 422, name="Boards", friend_ids=["FRD-101", "FRD-101"])
    group = app("wechat_create_group", name="Boards", friend_ids=["FRD-101", "FRD-103"])
    assert group["members"] == ["Tessa Marlow", "Chen Wei", "Owen Pryce"]
    assert app.happen("wechat_add_to_group", name="Dinner", members=["Liu Min", "Gao Jun"])["id"] == "CHT-106"


def test_a_moment_can_be_hidden_from_a_friend(app):
    id = app("wechat_post_moment", text="Visiting factories", hide_from_friend_ids=["FRD-101"])["id"]
    with pytest.raises(InputError, match="not visible"):
        app.happen("wechat_receive_like", post_id=id, person="Chen Wei")
    app.happen("wechat_receive_like", post_id=id, person="Liu Min")
    app.happen("wechat_receive_comment", post_id=id, author="Liu Min", text="Where?")
    comments = app("wechat_comment_on_post", post_id=id, text="Wales")["comments"]
    assert [each["text"] for each in comments] == ["Where?", "Wales"]
    app.happen("wechat_receive_moment", author="Liu Min", text="Day off", hidden_from=["Tessa Marlow"])
    assert app.ids("wechat_browse_feed") == [id, "PST-102", "PST-101"]
    app("wechat_delete_post", post_id=id)
    app.refused("wechat_delete_post", 403, post_id="PST-102")
