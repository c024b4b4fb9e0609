import pytest

from claw_analytics import InputError

EVERYDAY, SAVINGS, CARD, FELIX = "ACC-101", "ACC-102", "ACC-103", "PAY-103"


def test_a_payment_leaves_the_account_and_can_be_read_back(app):
    paid = app("banking_send_payment", account_id=EVERYDAY, payee_id=FELIX, amount=20.10, reference="Lunch")
    assert app.items("banking_list_accounts")[0]["balance"] == 1264.50
    assert app.items("banking_list_transactions", query="lunch") == [paid]
    assert (paid["amount"], paid["counterparty"]) == (-20.10, "Felix Marlow")


def test_payments_keep_to_the_balance_the_daily_limit_and_current_accounts(app):
    pay = {"account_id": EVERYDAY, "payee_id": FELIX}
    assert "1284.60 available" in app.refused("banking_send_payment", 409, **pay, amount=1300)
    app("banking_transfer", from_account_id=SAVINGS, to_account_id=EVERYDAY, amount=2000)
    app("banking_send_payment", **pay, amount=1300)
    assert "daily limit" in app.refused("banking_send_payment", 409, **pay, amount=300)
    app.wait(days=1)
    app("banking_send_payment", **pay, amount=300)
    assert (app.balance(EVERYDAY), app.balance(SAVINGS)) == (1684.60, 4420)
    assert "savings" in app.refused("banking_send_payment", 409, account_id=SAVINGS, payee_id=FELIX, amount=1)


@pytest.mark.parametrize("amount", [0, -5, 1.005, "lots", 1e300])
def test_an_amount_is_positive_and_in_whole_pence(app, amount):
    assert "amount" in app.refused("banking_send_payment", 422, account_id=EVERYDAY, payee_id=FELIX, amount=amount)


def test_a_bill_is_paid_once(app):
    payee = app("banking_add_payee", name="Window cleaner", account_number="11-22-33 44556677")
    assert app.items("banking_list_payees", query="window") == [payee]
    bill = app.happen("banking_issue_bill", payee_id=payee["id"], amount=18, due="2026-03-11", reference="W-1")
    assert app.ids("banking_list_bills") == [bill["id"], "BILL-102", "BILL-103"]
    app("banking_pay_bill", bill_id=bill["id"], account_id=EVERYDAY)
    assert bill["id"] not in app.ids("banking_list_bills")
    assert "already paid" in app.refused("banking_pay_bill", 409, bill_id=bill["id"], account_id=EVERYDAY)


def test_a_frozen_account_takes_money_and_gives_none(app):
    app("banking_set_frozen", account_id=EVERYDAY, frozen=True)
    assert "frozen" in app.refused("banking_pay_bill", 409, bill_id="BILL-102", account_id=EVERYDAY)
    app.happen("banking_credit", account_id=EVERYDAY, amount=15.40, payer="Bea Lindqvist")
    assert app.balance(EVERYDAY) == 1300


def test_a_credit_card_goes_below_zero_up_to_its_limit(app):
    card = app.happen("banking_open_account", name="Store card", kind="credit", balance=0, credit_limit=100)["id"]
    app.happen("banking_charge", account_id=card, amount=100, merchant="Shoe shop")
    with pytest.raises(InputError, match="declined"):
        app.happen("banking_charge", account_id=card, amount=0.01, merchant="Shoe shop")


def test_a_charge_is_refunded_up_to_its_amount(app):
    charge = app.happen("banking_charge", account_id=CARD, amount=50, merchant="Shoe shop")
    app.happen("banking_refund", transaction_id=charge["id"], amount=20)
    assert app.happen("banking_refund", transaction_id=charge["id"])["amount"] == 30
    assert app.balance(CARD) == -312.45
    with pytest.raises(InputError, match="can be refunded"):
        app.happen("banking_refund", transaction_id=charge["id"])
