FELIX = "felix.marlow@post.example"


def test_sent_mail_can_be_read_back(app):
    sent = app("gmail_send_message", to=[FELIX.upper()], subject="Secateurs", body="These?", in_reply_to="MSG-103")
    assert app.ids("gmail_list_messages", folder="sent") == [sent["id"], "MSG-104"]
    assert app.ids("gmail_list_messages", query="secateurs felix") == [sent["id"]]
    read = app("gmail_get_message", message_id=sent["id"])
    assert (read["sender"], read["to"], read["time"]) == ("tessa.marlow@post.example", [FELIX], "2026-03-10T09:00:00")


def test_mail_needs_real_addresses_and_not_too_many(app):
    mail = {"subject": "Hello", "body": "Hi"}
    assert "email address" in app.refused("gmail_send_message", 422, to=["Felix"], **mail)
    assert "at least one" in app.refused("gmail_send_message", 422, to=[], **mail)
    assert "at most 20" in app.refused("gmail_send_message", 409, to=[f"{n}@post.example" for n in range(21)], **mail)


def test_a_draft_is_sent_once(app):
    draft = app("gmail_save_draft", to=[FELIX], subject="Later", body="Soon")
    assert app("gmail_send_draft", message_id=draft["id"])["folder"] == "sent"
    assert "not a draft" in app.refused("gmail_send_draft", 409, message_id=draft["id"])
    app.refused("gmail_file_message", 409, message_id=draft["id"], folder="inbox")


def test_filing_and_labels(app):
    assert app.ids("gmail_list_messages", unread_only=True) == ["MSG-106"]
    app("gmail_file_message", message_id="MSG-106", folder="archive", is_read=True)
    app("gmail_set_labels", message_id="MSG-106", labels=["Jogging"])
    assert app.ids("gmail_list_messages") == ["MSG-103", "MSG-102"]
    assert app.ids("gmail_list_messages", query="jogging") == ["MSG-106"]


def test_filters_act_on_mail_that_arrives(app):
    offer = {"sender": "offers@dealdrop.example", "subject": "Sale", "body": "Buy"}
    assert app.happen("gmail_receive", **offer)["folder"] == "spam"
    assert "FLT-101" in app.refused("gmail_create_filter", 409, sender=offer["sender"], label="Ads")
    app("gmail_delete_filter", filter_id="FLT-101")
    rule = app("gmail_create_filter", sender=offer["sender"], label="Ads")
    assert app.items("gmail_list_filters") == [rule]
    arrived = app.happen("gmail_receive", **offer)
    assert (arrived["folder"], arrived["labels"], arrived["is_read"]) == ("inbox", ["Ads"], False)
