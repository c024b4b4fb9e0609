POLDERGLAS, VALE, RENEWAL, PILOT = "CUS-101", "CUS-104", "DEAL-102", "DEAL-105"


def test_customers_are_found_by_renewal_and_show_a_weighted_pipeline(app):
    assert app.ids("crm_list_customers", renews_by="2026-06-15") == ["CUS-103", POLDERGLAS]
    assert app.ids("crm_list_customers", tier="silver") == ["CUS-102"]
    overview = app("crm_get_customer", customer_id=POLDERGLAS)
    assert (overview["weighted_pipeline"], overview["last_contact"]) == (47900, "2026-03-05T10:00:00")


def test_a_new_customer_is_a_prospect_with_a_name_of_its_own(app):
    contact = {"contact_name": "Al", "contact_email": "al@herbs.example"}
    assert VALE in app.refused("crm_create_customer", 409, name="vale salads", **contact)
    id = app("crm_create_customer", name="Herbs", **contact)["id"]
    assert app("crm_get_customer", customer_id=id)["weighted_pipeline"] == 0
    assert "not an active" in app.refused("crm_update_customer", 409, customer_id=id, tier="gold")
    assert app("crm_update_customer", customer_id="CUS-102", tier="gold")["tier"] == "gold"


def test_a_deal_moves_one_stage_at_a_time_after_contact(app):
    assert "logged" in app.refused("crm_move_deal", 409, deal_id=PILOT, stage="qualified")
    app.happen("crm_receive_activity", customer_id=VALE, by="jonah@fernhill.example", kind="call", summary="Keen")
    assert "only move to qualified" in app.refused("crm_move_deal", 409, deal_id=PILOT, stage="won")
    for stage in ("qualified", "proposal", "negotiation", "won"):
        app("crm_move_deal", deal_id=PILOT, stage=stage)
    customer = app("crm_get_customer", customer_id=VALE)
    assert (customer["state"], customer.get("renews")) == ("active", None)
    assert "already won" in app.refused("crm_update_deal", 409, deal_id=PILOT, value=1)


def test_a_won_contract_renews_for_a_year(app):
    another = {"customer_id": POLDERGLAS, "title": "Next", "value": 9, "kind": "contract"}
    assert RENEWAL in app.refused("crm_create_deal", 409, **another, expected_close="2027-04-01")
    app("crm_update_deal", deal_id=RENEWAL, value=50000)
    app("crm_move_deal", deal_id=RENEWAL, stage="won")
    customer = app("crm_get_customer", customer_id=POLDERGLAS)
    assert (customer["renews"], customer["annual_value"]) == ("2027-04-30", 50000)
    assert "past" in app.refused("crm_create_deal", 409, **another, expected_close="2026-03-09")
    assert app("crm_create_deal", **another, expected_close="2027-04-01")["stage"] == "lead"


def test_a_deal_is_lost_for_a_reason(app):
    assert "reason" in app.refused("crm_move_deal", 422, deal_id=PILOT, stage="lost")
    assert app.happen("crm_churn", customer_id=POLDERGLAS, reason="Batteries")["state"] == "churned"
    assert app.ids("crm_list_deals", stage="lost") == ["DEAL-103", RENEWAL]


def test_only_past_activity_is_logged(app):
    call = {"customer_id": VALE, "kind": "call", "summary": "Spoke to Imogen"}
    assert "happened" in app.refused("crm_log_activity", 409, **call, time="2026-03-10T10:00")
    app("crm_log_activity", **call, time="2026-03-01T10:00")
    assert app.ids("crm_list_activities", customer_id=VALE) == ["ACT-103", "ACT-105"]
