SHOP, SHIPPING, LEDGER, TEXTS = "INT-101", "INT-102", "INT-103", "INT-106"


def health(app, id):
    return app("config_get_integration", integration_id=id)["health"]


def test_a_credential_expires_and_is_rotated_and_tested(app):
    assert app.ids("config_list_integrations", health="expiring") == [SHIPPING]
    app.wait(days=10)
    assert health(app, SHIPPING) == "expiring"
    app.wait(days=1)
    assert app("config_test_connection", integration_id=SHIPPING)["cause"] == "KEY-102 expired on 2026-03-20"
    rotated = app("config_rotate_credential", credential_id="KEY-102")
    assert (rotated["version"], rotated["expires"], health(app, SHIPPING)) == (8, "2026-06-19", "untested")
    assert app("config_test_connection", integration_id=SHIPPING)["health"] == "healthy"
    log = [each["text"] for each in app.items("config_list_log", subject_id=SHIPPING)]
    assert log == ["test passed", "test failed: KEY-102 expired on 2026-03-20"]


def test_only_its_keeper_rotates_a_credential(app):
    assert "dana" in app.refused("config_rotate_credential", 403, credential_id="KEY-103")
    app.happen("config_reissue_credential", credential_id="KEY-103")
    assert app.items("config_list_credentials")[-1]["expires"] == "2027-03-10"


def test_settings_keep_to_their_ranges_choices_and_locks(app):
    def refused(status, id, name, value):
        return app.refused("config_update_setting", status, integration_id=id, name=name, value=value)

    assert "5 to 120" in refused(409, SHOP, "poll_minutes", 121)
    assert "5 to 120" in refused(409, SHOP, "poll_minutes", "often")
    assert "economy" in refused(409, SHIPPING, "service", "teleport")
    assert "locked" in refused(403, SHOP, "currency", "EUR")
    assert "poll_minutes, currency" in refused(404, SHOP, "colour", "red")
    changed = app("config_update_setting", integration_id=SHOP, name="poll_minutes", value=30)
    assert (changed["settings"]["poll_minutes"]["value"], changed["health"]) == ("30", "untested")


def test_integrations_are_switched_in_the_order_of_their_dependencies(app):
    assert LEDGER in app.refused("config_set_enabled", 409, integration_id=SHOP, enabled=False)
    for id in (SHIPPING, LEDGER, SHOP):
        assert app("config_set_enabled", integration_id=id, enabled=False)["health"] == "disabled"
    assert SHOP in app.refused("config_set_enabled", 409, integration_id=TEXTS, enabled=True)
    assert "disabled" in app.refused("config_test_connection", 409, integration_id=SHOP)


def test_an_outage_reaches_all_that_depends_on_it(app):
    key = app.happen("config_issue_credential", name="Printer key")["id"]
    facts = {"credential_id": key, "depends_on": [SHIPPING], "settings": {"copies": {"value": 1}}}
    printer = app.happen("config_install_integration", name="Printer", **facts)["id"]
    app.happen("config_set_outage", integration_id=SHOP, cause="502 from the shop")
    assert app.ids("config_list_integrations", health="down") == [SHOP, SHIPPING, LEDGER, printer]
    app.happen("config_set_outage", integration_id=SHOP)
    assert health(app, printer) == "healthy"
