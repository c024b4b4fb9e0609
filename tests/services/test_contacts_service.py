def test_two_contacts_may_share_a_name_and_not_an_address(app):
    twin = app("contacts_create_contact", name="Dana Okoro", email="dana.o@post.example")
    assert app.ids("contacts_search", query="dana") == ["CON-103", twin["id"]]
    assert "CON-103" in app.refused(
        "contacts_update_contact", 409, contact_id=twin["id"], email="dana@fernhill.example"
    )


def test_an_update_keeps_the_other_fields(app):
    app("contacts_update_contact", contact_id="CON-109", phone="+44 7700 900109")
    ruth = app("contacts_get_contact", contact_id="CON-109")
    assert (ruth["phone"], ruth["email"]) == ("+447700900109", "ruth.a@kewside.example")


def test_a_message_to_a_contact_is_an_sms(app):
    sent = app("contacts_send_message", contact_id="CON-117", text="On my way")
    assert app.ids("sms_list_messages", number="+447700900117")[0] == sent["id"]
    assert "no phone number" in app.refused("contacts_send_message", 409, contact_id="CON-109", text="Hello")


def test_a_deleted_contact_is_gone_and_its_id_is_not_reused(app):
    app("contacts_delete_contact", contact_id="CON-118")
    assert app.refused("contacts_get_contact", 404, contact_id="CON-118") == "there is no contact with the id 'CON-118'"
    assert app("contacts_create_contact", name="New")["id"] == "CON-119"
