MO = "+447700900117"


def test_a_conversation_reads_newest_first_however_the_number_is_spaced(app):
    sent = app("sms_send_message", number="+44 7700 900-117", text="Thanks!")
    assert app.ids("sms_list_messages", number=MO) == [sent["id"], "SMS-104"]


def test_a_text_is_short_and_goes_to_a_whole_number(app):
    assert "480" in app.refused("sms_send_message", 422, number=MO, text="x" * 481)
    assert "country code" in app.refused("sms_send_message", 422, number="07700900117", text="Hi")


def test_a_blocked_number_neither_gets_nor_sends_texts(app):
    app("sms_set_blocked", number=MO, blocked=True)
    app.happen("sms_receive", number=MO, text="Dropped")
    assert "blocked" in app.refused("sms_send_message", 409, number=MO, text="Hi")
    app("sms_set_blocked", number=MO, blocked=False)
    app.happen("sms_receive", number=MO, text="Kept")
    assert [each["text"][:4] for each in app.items("sms_list_messages", number=MO)] == ["Kept", "Took"]
