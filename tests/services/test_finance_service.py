import pytest

from claw_analytics import InputError

LABELS, COURIER, TOOLS = "CTX-103", "CTX-105", "CTX-106"


def claim(*ids, total):
    return {"title": "March", "transaction_ids": ids, "total": total}


def test_transactions_are_filtered(app):
    mine = app.ids("finance_list_transactions", cardholder="tessa@fernhill.example", unclaimed_only=True)
    assert mine == [TOOLS, COURIER, LABELS]
    assert app.ids("finance_list_transactions", query="meals", since="2026-02-05") == ["CTX-104"]


def test_a_report_needs_receipts_above_25_and_the_right_total(app):
    assert "receipt" in app.refused("finance_submit_report", 409, **claim(COURIER, TOOLS, total=61.05))
    app("finance_update_transaction", transaction_id=TOOLS, receipt="benchside.jpg")
    assert "61.05, not 61.00" in app.refused("finance_submit_report", 409, **claim(COURIER, TOOLS, total=61))
    even = app.happen("finance_charge_card", merchant="Taxi", amount=25)["id"]
    report = app("finance_submit_report", **claim(COURIER, TOOLS, even, total=86.05))
    assert app.items("finance_list_reports")[0] == report
    assert app("finance_get_transaction", transaction_id=TOOLS)["report_id"] == "EXP-102"


def test_a_transaction_is_claimed_once_by_its_cardholder_within_90_days(app):
    assert "EXP-101" in app.refused("finance_submit_report", 409, **claim("CTX-102", total=9.60))
    assert "jonah" in app.refused("finance_submit_report", 403, **claim("CTX-104", total=118.50))
    app.refused("finance_submit_report", 422, **claim(COURIER, COURIER, total=37.50))
    app.refused("finance_submit_report", 422, **claim(total=1))
    app.wait(days=72)
    assert "90 days" in app.refused("finance_submit_report", 409, **claim(LABELS, total=64.99))


def test_a_withdrawn_or_rejected_report_frees_its_transactions(app):
    def submit():
        return app("finance_submit_report", **claim(COURIER, total=18.75))["id"]

    app("finance_withdraw_report", report_id=submit())
    app.happen("finance_decide_report", report_id=submit(), approved=False, comment="Which project?")
    app.happen("finance_decide_report", report_id=submit(), approved=True)
    assert "already approved" in app.refused("finance_withdraw_report", 409, report_id="EXP-104")
    assert "EXP-104" in app.refused("finance_update_transaction", 409, transaction_id=COURIER, category="other")


def test_invoices_are_approved_within_a_limit(app):
    assert app("finance_approve_invoice", invoice_id="INV-102")["approved_by"] == "tessa@fernhill.example"
    assert "dana@fernhill.example or priya" in app.refused("finance_approve_invoice", 403, invoice_id="INV-104")
    app.happen("finance_set_approval_limit", email="tessa@fernhill.example", up_to=3180)
    assert [each["up_to"] for each in app("finance_get_policy")["invoice_approvers"]] == [3180, 15000, 100000]
    app("finance_approve_invoice", invoice_id="INV-104")
    assert "already approved" in app.refused("finance_dispute_invoice", 409, invoice_id="INV-104", reason="Late")


def test_a_disputed_invoice_is_not_paid_until_it_is_approved(app):
    id = app.happen("finance_receive_invoice", supplier="Labelcraft", number="L-1", amount=90, due="2026-04-01")["id"]
    app("finance_dispute_invoice", invoice_id=id, reason="Never arrived")
    assert app.ids("finance_list_invoices", state="disputed") == [id]
    with pytest.raises(InputError, match="is disputed"):
        app.happen("finance_pay_invoice", invoice_id=id)
    app.happen("finance_receive_approval", invoice_id=id, approver="dana@fernhill.example")
    assert app.happen("finance_pay_invoice", invoice_id=id)["state"] == "paid"
