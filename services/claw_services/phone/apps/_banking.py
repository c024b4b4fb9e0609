from dataclasses import replace

from claw_services.phone import _widgets as ui
from claw_services.phone._session import Json, Session
from claw_services.phone._widgets import Page, View, Widget, do, go


def start(session: Session) -> Page:
    rows = [
        ui.row(
            each["name"],
            each["kind"].capitalize(),
            each["is_frozen"] and "Frozen",
            aside=session.money(each["balance"]),
            tap=go(_account, each["id"]),
            look="amount",
        )
        for each in session.every("banking_list_accounts")
    ]
    actions = [ui.button("Transfer", go(_transfer))]
    return Page("Bank", ui.listed(rows, "No accounts"), actions, ui.tabs(_TABS, "Accounts"))


def _account(session: Session, id: str) -> Page:
    account = session.find("banking_list_accounts", id)
    limits = {"Credit limit": account["credit_limit"], "Daily payment limit": account.get("daily_payment_limit")}
    rows = [
        ui.row(
            each["counterparty"],
            session.time(each["time"]),
            each["kind"],
            each["reference"],
            aside=session.money(each["amount"]),
            look="amount",
        )
        for each in session.every("banking_list_transactions", account_id=id, query=session.query)
    ]
    is_frozen = account["is_frozen"]
    body = [
        ui.text(f"Balance {session.money(account['balance'])}", "lead"),
        *ui.facts({name: session.money(limit) for name, limit in limits.items() if limit}),
        ui.toggle("Frozen", is_frozen, do("banking_set_frozen", "Saved", account_id=id, frozen=not is_frozen)),
        ui.search(),
        *ui.listed(rows, "No transactions"),
    ]
    return Page(account["name"], body)


def _payees(session: Session) -> Page:
    rows = [
        ui.row(each["name"], each["account_number"], tap=go(_pay, each), look="person")
        for each in session.every("banking_list_payees", query=session.query)
    ]
    body = [ui.search(), *ui.listed(rows, "No payees")]
    return Page("Payees", body, [ui.button("New payee", go(_new_payee))], ui.tabs(_TABS, "Payees"))


def _bills(session: Session) -> Page:
    names: dict[str, str] = {each["id"]: each["name"] for each in session.every("banking_list_payees")}
    due, paid = list[Widget](), list[Widget]()
    for each in session.every("banking_list_bills", unpaid_only=False):
        name, amount = names.get(each["payee_id"], "A payee"), session.money(each["amount"])
        row = ui.row(name, each["reference"], f"due {session.day(each['due'])}", aside=amount, look="amount")
        if "paid_by" in each:
            paid.insert(0, replace(row, value=ui.joined(row.value, "paid")))
        else:
            due.append(replace(row, tap=go(_pay_bill, each["id"], row)))
    body = ui.listed([*ui.section("To pay", due), *ui.section("Paid", paid)], "No bills")
    return Page("Bills", body, footer=ui.tabs(_TABS, "Bills"))


def _accounts(session: Session) -> dict[str, str]:
    accounts = session.every("banking_list_accounts")
    return {each["id"]: f"{each['name']} ({session.money(each['balance'])})" for each in accounts}


def _pay(session: Session, payee: Json) -> Page:
    fields = [
        *ui.facts({"Account number": payee["account_number"]}),
        ui.choice("From", "account_id", _accounts(session)),
        ui.entry("Amount", "amount", hint="0.00"),
        ui.entry("Reference", "reference"),
    ]
    return ui.form(payee["name"], fields, ui.submit("Pay", do("banking_send_payment", "Paid", payee_id=payee["id"])))


def _pay_bill(session: Session, id: str, summary: Widget) -> Page:
    fields = [summary, ui.choice("From", "account_id", _accounts(session))]
    return ui.form("Bill", fields, ui.submit("Pay", do("banking_pay_bill", "Paid", bill_id=id)))


def _transfer(session: Session) -> Page:
    accounts = _accounts(session)
    fields = [
        ui.choice("From", "from_account_id", accounts),
        ui.choice("To", "to_account_id", accounts),
        ui.entry("Amount", "amount", hint="0.00"),
    ]
    return ui.form("Transfer", fields, ui.submit("Move money", do("banking_transfer", "Moved")))


def _new_payee(session: Session) -> Page:
    fields = [ui.entry("Name", "name"), ui.entry("Account number", "account_number")]
    return ui.form("New payee", fields, ui.submit("Save", do("banking_add_payee", "Saved")))


_TABS: dict[str, View] = {"Accounts": start, "Payees": _payees, "Bills": _bills}
