"""What the services that sell something have in common: a charge, its refund, and a calendar entry."""

from decimal import Decimal
from typing import TypeVar

from claw_services._kit import Record, Service
from claw_services._values import Money
from claw_services.life._banking import Banking
from claw_services.work._calendar import Calendar


class Purchase(Record):
    total: Money
    refunded: Money = Decimal(0)
    transaction_id: str | None = None  # None if it was free, or is older than the bank's records


class Reservation(Purchase):
    event_id: str | None = None


P = TypeVar("P", bound=Purchase)
R = TypeVar("R", bound=Reservation)


class Seller(Service):
    def charged(self, purchase: P, account_id: str, merchant: str) -> P:
        bank = self.other(Banking)
        account = bank.accounts.get(account_id)
        if not purchase.total:
            return purchase
        return purchase.changed(transaction_id=bank.charge(account.id, purchase.total, merchant, purchase.id).id)

    def refunded(self, purchase: P, amount: Decimal) -> P:
        bank = self.other(Banking)
        if amount and (charge := bank.transactions.find(purchase.transaction_id or "")):
            bank.refund(charge.id, amount)
        return purchase.changed(refunded=purchase.refunded + amount)

    def called_off(self, reservation: R, refund: Decimal) -> R:
        """Refunded, and out of the calendar."""
        events = self.other(Calendar).events
        if event := events.find(reservation.event_id or ""):
            events.delete(event.id)
        return self.refunded(reservation, refund).changed(event_id=None)
