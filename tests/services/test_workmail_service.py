HANA, MAREK, OWEN = (f"{name}@fernhill.example" for name in ("hana", "marek", "owen"))
CHEN = "chenwei@lanhai.example"
MAIL = {"subject": "Stock", "body": "Counted"}


def test_lists_expand_even_when_they_hold_each_other(app):
    app.happen("workmail_create_list", name="A", email="a@fernhill.example", members=["b@fernhill.example", CHEN])
    app.happen("workmail_create_list", name="B", email="b@fernhill.example", members=["a@fernhill.example", OWEN])
    sent = app("workmail_send_message", to=["ops@fernhill.example"], cc=["a@fernhill.example"], **MAIL)
    delivery = app("workmail_get_delivery", message_id=sent["id"])
    assert (delivery["internal"], delivery["outside"], delivery["bounced"]) == ([HANA, MAREK, OWEN], [CHEN], [])
    assert "not a sent mail" in app.refused("workmail_get_delivery", 409, message_id="MSG-202")


def test_an_unknown_company_address_bounces(app):
    sent = app("workmail_send_message", to=["sam@fernhill.example"], **MAIL)
    bounce = app("workmail_get_message", message_id=app.ids("workmail_list_messages")[0])
    assert (bounce["subject"], bounce["in_reply_to"]) == ("Undeliverable: Stock", sent["id"])
    app.happen("workmail_add_colleague", name="Sam Hale", email="sam@fernhill.example")
    again = app("workmail_send_message", to=["sam@fernhill.example"], **MAIL)
    assert app("workmail_get_delivery", message_id=again["id"])["bounced"] == []


def test_an_absent_colleague_answers_once(app):
    app.happen("workmail_go_away", person=OWEN, until="2026-03-10", text="Back tomorrow")
    assert app.items("workmail_search_directory", query="firmware")[0]["away_until"] == "2026-03-10"
    app("workmail_send_message", to=[OWEN], **MAIL)
    app("workmail_send_message", to=[OWEN], **MAIL)
    assert [each["preview"] for each in app.items("workmail_list_messages", query="automatic")] == ["Back tomorrow"]
    app.wait(days=1)
    assert "away_until" not in app.items("workmail_search_directory", query="firmware")[0]


def test_confidential_mail_stays_inside(app):
    assert CHEN in app.refused("workmail_send_message", 403, to=[CHEN], in_reply_to="MSG-204", **MAIL)
    draft = app("workmail_save_draft", to=[HANA], cc=[CHEN], subject="CONFIDENTIAL prices", body="Attached")
    app.refused("workmail_send_draft", 403, message_id=draft["id"])
    draft = app("workmail_save_draft", to=[HANA], subject="CONFIDENTIAL prices", body="Attached")
    assert app("workmail_send_draft", message_id=draft["id"])["folder"] == "sent"


def test_recall_reaches_only_unread_company_copies(app):
    id = app("workmail_send_message", to=[HANA, MAREK, CHEN], **MAIL)["id"]
    app.happen("workmail_open_message", message_id=id, reader=HANA)
    assert app("workmail_recall_message", message_id=id)["recalled_from"] == [MAREK]
    assert "no colleague" in app.refused("workmail_recall_message", 409, message_id=id)
    assert "24 hours" in app.refused("workmail_recall_message", 409, message_id="MSG-203")


def test_mail_arrives_and_is_filed(app):
    arrived = app.happen("workmail_receive", sender=CHEN, **MAIL)
    assert arrived["to"] == ["tessa@fernhill.example"]
    app("workmail_file_message", message_id=arrived["id"], folder="archive")
    assert app.ids("workmail_list_messages", folder="archive") == [arrived["id"], "MSG-201"]
