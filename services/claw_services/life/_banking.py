from datetime import date
from decimal import Decimal
from typing import Literal

from claw_services._kit import Effect, Invalid, Record, Refused, Service, Table, happening, tool
from claw_services._values import Amount, Money, Time, Title, matches

Kind = Literal["current", "savings", "credit"]


class Account(Record):
    prefix = "ACC"

    name: Title
    kind: Kind
    balance: Money
    credit_limit: Money = Decimal(0)  # how far below zero it may go
    daily_payment_limit: Money | None = None
    is_frozen: bool = False


class Transaction(Record):
    prefix = "TXN"

    account_id: str
    time: Time
    kind: Literal["card", "payment", "transfer", "credit", "refund"]
    amount: Money  # below zero when money leaves
    counterparty: Title
    reference: str = ""


class Payee(Record):
    prefix = "PAY"

    name: Title
    account_number: Title


class Bill(Record):
    prefix = "BILL"

    payee_id: str
    amount: Amount
    due: date
    reference: Title
    paid_by: str | None = None  # a transaction


class Banking(Service):
    """The owner's own bank accounts, payees and bills. Purchases in other services are charged here."""

    accounts: Table[Account]
    transactions: Table[Transaction]
    payees: Table[Payee]
    bills: Table[Bill]

    @tool(Effect.READ)
    def list_accounts(self) -> list[Account]:
        """Accounts with their balances and limits."""
        return list(self.accounts)

    @tool(Effect.READ)
    def list_transactions(
        self, account_id: str = "", query: str = "", since: date | None = None, until: date | None = None
    ) -> list[Transaction]:
        """Transactions, newest first. Both dates are included. An amount below zero is money going out."""
        accounts = [self.accounts.get(account_id).id] if account_id else [each.id for each in self.accounts]
        found = (
            each
            for each in self.transactions
            if each.account_id in accounts
            and (since or date.min) <= each.time.date() <= (until or date.max)
            and matches(query, each.counterparty, each.reference)
        )
        return sorted(found, key=lambda each: (each.time, each.id), reverse=True)

    @tool(Effect.READ)
    def list_payees(self, query: str = "") -> list[Payee]:
        """The people and firms that can be paid."""
        return [each for each in self.payees if matches(query, each.name)]

    @tool(Effect.READ)
    def list_bills(self, unpaid_only: bool = True) -> list[Bill]:
        """Bills, the earliest due first."""
        return sorted((each for each in self.bills if not (unpaid_only and each.paid_by)), key=lambda each: each.due)

    @tool(Effect.WRITE)
    def add_payee(self, name: Title, account_number: Title) -> Payee:
        """Add someone to pay."""
        if known := next((each for each in self.payees if each.account_number == account_number), None):
            raise Refused(f"that account number belongs to {known.name} ({known.id})")
        return self.payees.add(Payee(id=self.payees.next_id(), name=name, account_number=account_number))

    @tool(Effect.IRREVERSIBLE)
    def send_payment(self, account_id: str, payee_id: str, amount: Amount, reference: str = "") -> Transaction:
        """Pay a payee from a current account, within its balance and its daily limit."""
        account, payee = self.accounts.get(account_id), self.payees.get(payee_id)
        if account.kind != "current":
            raise Refused(f"{account.name} is a {account.kind} account; payments leave from a current one")
        today = self.list_transactions(account.id, since=self.now.date())
        paid = -sum(each.amount for each in today if each.kind == "payment")
        if account.daily_payment_limit is not None and paid + amount > account.daily_payment_limit:
            raise Refused(f"over the daily limit of {account.daily_payment_limit}, of which {paid} is used")
        return self._booked(account, "payment", -amount, payee.name, reference)

    @tool(Effect.IRREVERSIBLE)
    def pay_bill(self, bill_id: str, account_id: str) -> Transaction:
        """Pay a bill in full from a current account."""
        if (bill := self.bills.get(bill_id)).paid_by:
            raise Refused(f"{bill.id} was already paid by {bill.paid_by}")
        payment = self.send_payment(account_id, bill.payee_id, bill.amount, bill.reference)
        self.bills.put(bill.changed(paid_by=payment.id))
        return payment

    @tool(Effect.WRITE)
    def transfer(self, from_account_id: str, to_account_id: str, amount: Amount) -> Transaction:
        """Move money between the owner's own accounts."""
        source, target = self.accounts.get(from_account_id), self.accounts.get(to_account_id)
        if source == target:
            raise Invalid("the two accounts are the same")
        leaving = self._booked(source, "transfer", -amount, target.name, "")
        self._booked(target, "transfer", amount, source.name, "")
        return leaving

    @tool(Effect.WRITE)
    def set_frozen(self, account_id: str, frozen: bool) -> Account:
        """Freeze or unfreeze an account and its card. No money leaves a frozen account."""
        return self.accounts.put(self.accounts.get(account_id).changed(is_frozen=frozen))

    @happening
    def open_account(self, name: Title, kind: Kind, balance: Money, credit_limit: Money = Decimal(0)) -> Account:
        """The bank opens an account."""
        id = self.accounts.next_id()
        return self.accounts.add(Account(id=id, name=name, kind=kind, balance=balance, credit_limit=credit_limit))

    @happening
    def charge(self, account_id: str, amount: Amount, merchant: Title, reference: str = "") -> Transaction:
        """A merchant charges the account's card."""
        if (account := self.accounts.get(account_id)).kind == "savings":
            raise Refused(f"{account.name} is a savings account, and has no card")
        return self._booked(account, "card", -amount, merchant, reference)

    @happening
    def refund(self, transaction_id: str, amount: Amount | None = None) -> Transaction:
        """A merchant returns a charge, or part of it."""
        charge = self.transactions.get(transaction_id)
        reference = f"refund of {charge.id}"
        left = -charge.amount - sum(each.amount for each in self.transactions if each.reference == reference)
        if not 0 < (amount or left) <= left:
            raise Refused(f"only {max(left, Decimal(0))} of {charge.id} can be refunded")
        account = self.accounts.get(charge.account_id)
        return self._booked(account, "refund", amount or left, charge.counterparty, reference)

    @happening
    def credit(self, account_id: str, amount: Amount, payer: Title, reference: str = "") -> Transaction:
        """Money comes in."""
        return self._booked(self.accounts.get(account_id), "credit", amount, payer, reference)

    @happening
    def issue_bill(self, payee_id: str, amount: Amount, due: date, reference: Title) -> Bill:
        """A payee sends a bill."""
        payee = self.payees.get(payee_id)
        bill = Bill(id=self.bills.next_id(), payee_id=payee.id, amount=amount, due=due, reference=reference)
        return self.bills.add(bill)

    def _booked(self, account: Account, kind: str, amount: Decimal, counterparty: str, reference: str) -> Transaction:
        if amount < 0 and account.is_frozen:
            raise Refused(f"declined: {account.name} is frozen")
        if amount < 0 and (available := account.balance + account.credit_limit) < -amount:
            raise Refused(f"declined: {account.name} has {available} available, and this needs {-amount}")
        self.accounts.put(account.changed(balance=account.balance + amount))
        facts = {"kind": kind, "amount": amount, "counterparty": counterparty, "reference": reference}
        place = {"id": self.transactions.next_id(), "account_id": account.id, "time": self.now}
        return self.transactions.add(Transaction.model_validate(place | facts))
