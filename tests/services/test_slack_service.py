TESSA, DANA, MAREK = (f"{name}@fernhill.example" for name in ("tessa", "dana", "marek"))


def test_threads_are_one_level_deep(app):
    reply = app("slack_post_message", channel_id="CHN-103", text="Thanks", thread_id="SLM-106")
    assert app.ids("slack_get_thread", message_id="SLM-105") == ["SLM-104", "SLM-105", "SLM-106", reply["id"]]
    listed = app.items("slack_list_messages", channel_id="CHN-103")
    assert [(each["id"], each["replies"]) for each in listed] == [("SLM-104", 3)]
    assert "not in" in app.refused("slack_post_message", 409, channel_id="CHN-102", text="Hi", thread_id="SLM-104")


def test_who_may_post(app):
    assert "read-only" in app.refused("slack_post_message", 403, channel_id="CHN-101", text="Hi")
    app("slack_post_message", channel_id="CHN-101", text="Good news", thread_id="SLM-102")
    assert "join" in app.refused("slack_post_message", 403, channel_id="CHN-104", text="Hi")
    app("slack_join_channel", channel_id="CHN-104")
    app("slack_post_message", channel_id="CHN-104", text="Hi")
    app.refused("slack_post_message", 422, channel_id="CHN-104", text="x" * 4001)
    app.happen("slack_archive_channel", channel_id="CHN-104")
    assert "archived" in app.refused("slack_post_message", 409, channel_id="CHN-104", text="Hi")


def test_a_private_channel_is_hidden_until_an_invitation(app):
    id = app.happen("slack_create_channel", name="payroll", members=[DANA], kind="private")["id"]
    message = app.happen("slack_receive", channel_id=id, sender=DANA, text="Bonuses")
    assert app.ids("slack_list_channels", query="payroll") == app.ids("slack_search_messages", query="bonuses") == []
    app.refused("slack_join_channel", 403, channel_id=id)
    app.refused("slack_get_thread", 403, message_id=message["id"])
    app.happen("slack_invite", channel_id=id, email=TESSA)
    assert app("slack_get_channel", channel_id=id)["members"] == [DANA, TESSA]
    assert app.ids("slack_search_messages", query="bonuses") == [message["id"]]


def test_two_people_have_one_direct_channel(app):
    sam = "sam@fernhill.example"
    assert app("slack_send_direct_message", email=MAREK, text="Thanks")["channel_id"] == "CHN-106"
    app.refused("slack_send_direct_message", 404, email=sam, text="Welcome")
    user = app.happen("slack_add_user", name="Sam Hale", email=sam)
    assert app.items("slack_list_users", query="hale") == [user]
    assert app.happen("slack_receive_direct", sender=sam, text="Hello")["channel_id"] == "CHN-107"
    assert app("slack_send_direct_message", email=sam, text="Welcome")["channel_id"] == "CHN-107"


def test_reactions(app):
    app.happen("slack_react", message_id="SLM-108", person=MAREK, emoji="eyes")
    assert app("slack_set_reaction", message_id="SLM-108", emoji=":eyes:")["reactions"] == {"eyes": [MAREK, TESSA]}
    assert app("slack_set_reaction", message_id="SLM-108", emoji="eyes", on=False)["reactions"] == {"eyes": [MAREK]}
    app.refused("slack_set_reaction", 422, message_id="SLM-108", emoji="well done")


def test_pins_are_limited(app):
    app.refused("slack_set_pinned", 403, message_id="SLM-102")
    for _ in range(9):
        app("slack_set_pinned", message_id=app("slack_post_message", channel_id="CHN-102", text="Note")["id"])
    assert "10 pins" in app.refused("slack_set_pinned", 409, message_id="SLM-108")
    app("slack_set_pinned", message_id="SLM-101", pinned=False)
    app("slack_set_pinned", message_id="SLM-108")
    assert app.ids("slack_list_messages", channel_id="CHN-102", pinned_only=True)[-1] == "SLM-108"
