from datetime import date
from decimal import Decimal
from typing import Literal

from claw_services._kit import Effect, Forbidden, Invalid, Record, Refused, Service, Table, happening, tool
from claw_services._values import Amount, Email, Model, Money, Text, Time, Title, matches

_RECEIPT_NEEDED_ABOVE = Decimal(25)
_DAYS_TO_CLAIM = 90
Category = Literal["travel", "lodging", "meals", "supplies", "software", "shipping", "other"]
InvoiceState = Literal["pending", "approved", "disputed", "paid"]


class CardTransaction(Record):
    prefix = "CTX"

    time: Time
    cardholder: Email
    merchant: Title
    amount: Amount
    category: Category = "other"
    receipt: Title | None = None
    report_id: str | None = None


class ExpenseReport(Record):
    prefix = "EXP"

    title: Title
    submitted: Time
    transaction_ids: tuple[str, ...]
    total: Amount
    state: Literal["submitted", "approved", "rejected", "withdrawn"] = "submitted"
    comment: str | None = None


class Invoice(Record):
    prefix = "INV"

    supplier: Title
    number: Title
    amount: Amount
    due: date
    description: str = ""
    state: InvoiceState = "pending"
    approved_by: Email | None = None
    dispute: str | None = None


class Approver(Record):
    prefix = "APR"

    email: Email
    up_to: Amount


class Policy(Model):
    currency: str
    receipt_needed_above: Money
    days_to_claim: int
    invoice_approvers: tuple[Approver, ...]


class Finance(Service):
    """The company's card spending, the owner's expense reports, and suppliers' invoices."""

    transactions: Table[CardTransaction]
    reports: Table[ExpenseReport]
    invoices: Table[Invoice]
    approvers: Table[Approver]

    @tool(Effect.READ)
    def get_policy(self) -> Policy:
        """The rules for expenses, and who may approve invoices up to what amount."""
        return Policy(
            currency=self.owner.currency,
            receipt_needed_above=_RECEIPT_NEEDED_ABOVE,
            days_to_claim=_DAYS_TO_CLAIM,
            invoice_approvers=tuple(sorted(self.approvers, key=lambda each: each.up_to)),
        )

    @tool(Effect.READ)
    def list_transactions(
        self,
        query: str = "",
        cardholder: Email | None = None,
        since: date | None = None,
        until: date | None = None,
        unclaimed_only: bool = False,
    ) -> list[CardTransaction]:
        """Everyone's company-card transactions, newest first. Both dates are included."""
        found = (
            each
            for each in self.transactions
            if cardholder in (None, each.cardholder)
            and (since or date.min) <= each.time.date() <= (until or date.max)
            and not (unclaimed_only and each.report_id)
            and matches(query, each.merchant, each.category)
        )
        return sorted(found, key=lambda each: (each.time, each.id), reverse=True)

    @tool(Effect.READ)
    def get_transaction(self, transaction_id: str) -> CardTransaction:
        """One company-card transaction."""
        return self.transactions.get(transaction_id)

    @tool(Effect.WRITE)
    def update_transaction(
        self, transaction_id: str, category: Category | None = None, receipt: Title | None = None
    ) -> CardTransaction:
        """Set the category or the receipt (its file name or number) of an unclaimed transaction of the owner's."""
        return self.transactions.put(self._unclaimed(transaction_id).edited(category=category, receipt=receipt))

    @tool(Effect.READ)
    def list_reports(self) -> list[ExpenseReport]:
        """The owner's expense reports, newest first."""
        return sorted(self.reports, key=lambda each: (each.submitted, each.id), reverse=True)

    @tool(Effect.WRITE)
    def submit_report(self, title: Title, transaction_ids: tuple[str, ...], total: Amount) -> ExpenseReport:
        """Claim the owner's card transactions in an expense report. `total` must be their sum. Each is claimed once,
        within 90 days, and needs a receipt if it is above 25."""
        if not transaction_ids or len(set(transaction_ids)) < len(transaction_ids):
            raise Invalid("give at least one transaction, and each only once")
        claimed, id = [self._unclaimed(each) for each in transaction_ids], self.reports.next_id()
        for each in claimed:
            if (self.now.date() - each.time.date()).days > _DAYS_TO_CLAIM:
                raise Refused(f"{each.id} is over {_DAYS_TO_CLAIM} days old, and can no longer be claimed")
            if each.amount > _RECEIPT_NEEDED_ABOVE and not each.receipt:
                raise Refused(f"{each.id} is above {_RECEIPT_NEEDED_ABOVE}; attach its receipt or leave it out")
            self.transactions.put(each.changed(report_id=id))
        if total != (actual := sum(each.amount for each in claimed)):
            raise Refused(f"the transactions come to {actual}, not {total}")
        report = ExpenseReport(id=id, title=title, submitted=self.now, transaction_ids=transaction_ids, total=total)
        return self.reports.add(report)

    @tool(Effect.WRITE)
    def withdraw_report(self, report_id: str) -> ExpenseReport:
        """Take back an expense report that has not been decided. Its transactions can then be claimed again."""
        return self._ended(report_id, "withdrawn", None)

    @tool(Effect.READ)
    def list_invoices(self, state: InvoiceState | None = None, query: str = "") -> list[Invoice]:
        """Suppliers' invoices, the earliest due first."""
        found = (
            each
            for each in self.invoices
            if state in (None, each.state) and matches(query, each.id, each.supplier, each.number, each.description)
        )
        return sorted(found, key=lambda each: each.due)

    @tool(Effect.IRREVERSIBLE)
    def approve_invoice(self, invoice_id: str) -> Invoice:
        """Release a pending or disputed invoice for payment, if it is within the owner's approval limit."""
        return self.receive_approval(invoice_id, self.owner.work_email)

    @tool(Effect.WRITE)
    def dispute_invoice(self, invoice_id: str, reason: Text) -> Invoice:
        """Hold back an invoice of any size that has not been approved. The supplier is not told."""
        return self.invoices.put(self._unapproved(invoice_id).changed(state="disputed", dispute=reason))

    @happening
    def charge_card(
        self,
        merchant: Title,
        amount: Amount,
        category: Category = "other",
        receipt: Title | None = None,
        cardholder: Email | None = None,
    ) -> CardTransaction:
        """A company card is used; by default the owner's."""
        id, holder = self.transactions.next_id(), cardholder or self.owner.work_email
        charge = CardTransaction(id=id, time=self.now, cardholder=holder, merchant=merchant, amount=amount)
        return self.transactions.add(charge.changed(category=category, receipt=receipt))

    @happening
    def decide_report(self, report_id: str, approved: bool, comment: Text | None = None) -> ExpenseReport:
        """The finance team approves or rejects an expense report."""
        return self._ended(report_id, "approved" if approved else "rejected", comment)

    @happening
    def set_approval_limit(self, email: Email, up_to: Amount) -> Approver:
        """Someone is allowed to approve invoices up to an amount."""
        id = next((each.id for each in self.approvers if each.email == email), self.approvers.next_id())
        return self.approvers.put(Approver(id=id, email=email, up_to=up_to))

    @happening
    def receive_invoice(
        self, supplier: Title, number: Title, amount: Amount, due: date, description: str = ""
    ) -> Invoice:
        """A supplier sends an invoice, perhaps for the second time."""
        invoice = Invoice(id=self.invoices.next_id(), supplier=supplier, number=number, amount=amount, due=due)
        return self.invoices.add(invoice.changed(description=description))

    @happening
    def receive_approval(self, invoice_id: str, approver: Email) -> Invoice:
        """Someone approves an invoice."""
        invoice = self._unapproved(invoice_id)
        able = [each.email for each in self.approvers if each.up_to >= invoice.amount]
        if approver not in able:
            others = " or ".join(able) or "nobody"
            raise Forbidden(f"{invoice.amount} is over the approval limit of {approver}; {others} can approve it")
        return self.invoices.put(invoice.changed(state="approved", approved_by=approver))

    @happening
    def pay_invoice(self, invoice_id: str) -> Invoice:
        """The finance team pays an approved invoice."""
        if (invoice := self.invoices.get(invoice_id)).state != "approved":
            raise Refused(f"{invoice.id} is {invoice.state}; only an approved invoice is paid")
        return self.invoices.put(invoice.changed(state="paid"))

    def _unclaimed(self, transaction_id: str) -> CardTransaction:
        transaction = self.transactions.get(transaction_id)
        if transaction.cardholder != self.owner.work_email:
            raise Forbidden(f"{transaction.id} is on the card of {transaction.cardholder}, who must claim it")
        if transaction.report_id:
            raise Refused(f"{transaction.id} is already claimed in {transaction.report_id}")
        return transaction

    def _unapproved(self, invoice_id: str) -> Invoice:
        if (invoice := self.invoices.get(invoice_id)).state in ("approved", "paid"):
            raise Refused(f"{invoice.id} is already {invoice.state}")
        return invoice

    def _ended(self, report_id: str, state: str, comment: str | None) -> ExpenseReport:
        if (report := self.reports.get(report_id)).state != "submitted":
            raise Refused(f"{report.id} is already {report.state}")
        for each in self.transactions:
            if each.report_id == report.id and state != "approved":
                self.transactions.put(each.changed(report_id=None))
        return self.reports.put(report.changed(state=state, comment=comment))
