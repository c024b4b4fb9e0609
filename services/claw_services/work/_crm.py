from datetime import date
from typing import Literal

from claw_services._kit import Effect, Invalid, Record, Refused, Service, Table, happening, tool
from claw_services._values import Amount, Email, Money, Text, Time, Title, cents, matches

Tier = Literal["standard", "silver", "gold"]
Stage = Literal["lead", "qualified", "proposal", "negotiation", "won", "lost"]
ActivityKind = Literal["call", "email", "meeting", "note"]
_PERCENT_LIKELY = {"lead": 10, "qualified": 25, "proposal": 50, "negotiation": 75, "won": 100, "lost": 0}
_NEXT_STAGE = {"lead": "qualified", "qualified": "proposal", "proposal": "negotiation", "negotiation": "won"}


class Customer(Record):
    prefix = "CUS"

    name: Title
    contact_name: Title
    contact_email: Email
    account_manager: Email
    tier: Tier = "standard"
    state: Literal["prospect", "active", "churned"] = "prospect"
    annual_value: Amount | None = None
    renews: date | None = None


class Deal(Record):
    prefix = "DEAL"

    customer_id: str
    title: Title
    kind: Literal["sale", "contract"] = "sale"
    value: Amount
    expected_close: date
    stage: Stage = "lead"
    closed: date | None = None
    lost_because: str | None = None


class Activity(Record):
    prefix = "ACT"

    customer_id: str
    time: Time
    by: Email
    kind: ActivityKind
    summary: Text


class CustomerOverview(Customer):
    last_contact: Time | None = None
    open_deals: tuple[Deal, ...]
    weighted_pipeline: Money


class Crm(Service):
    """The company's customers, the deals with them, and the log of contact."""

    customers: Table[Customer]
    deals: Table[Deal]
    activities: Table[Activity]

    @tool(Effect.READ)
    def list_customers(
        self, query: str = "", tier: Tier | None = None, renews_by: date | None = None
    ) -> list[Customer]:
        """Customers and prospects by name. `renews_by` keeps those whose contract is up on or before that day."""
        found = (
            each
            for each in self.customers
            if tier in (None, each.tier)
            and (renews_by is None or (each.renews is not None and each.renews <= renews_by))
            and matches(query, each.name, each.contact_name, each.contact_email, each.account_manager, each.state)
        )
        return sorted(found, key=lambda each: each.name)

    @tool(Effect.READ)
    def get_customer(self, customer_id: str) -> CustomerOverview:
        """A customer with the last contact, the open deals, and their value weighted by stage."""
        customer = self.customers.get(customer_id)
        deals = self._open_deals(customer)
        return CustomerOverview(
            **vars(customer),
            last_contact=max((each.time for each in self._contact_with(customer)), default=None),
            open_deals=tuple(deals),
            weighted_pipeline=cents(sum(each.value * _PERCENT_LIKELY[each.stage] for each in deals) / 100),
        )

    @tool(Effect.WRITE)
    def create_customer(
        self, name: Title, contact_name: Title, contact_email: Email, account_manager: Email | None = None
    ) -> Customer:
        """Add a prospect, by default managed by the owner. No two customers have the same name."""
        if known := next((each for each in self.customers if each.name.casefold() == name.casefold()), None):
            raise Refused(f"{known.name} is already there as {known.id}")
        id, manager = self.customers.next_id(), account_manager or self.owner.work_email
        return self.customers.add(
            Customer(id=id, name=name, contact_name=contact_name, contact_email=contact_email, account_manager=manager)
        )

    @tool(Effect.WRITE)
    def update_customer(
        self,
        customer_id: str,
        tier: Tier | None = None,
        contact_name: Title | None = None,
        contact_email: Email | None = None,
        account_manager: Email | None = None,
    ) -> Customer:
        """Change the given fields of a customer. Only an active customer can be above the standard tier."""
        customer = self.customers.get(customer_id).edited(
            tier=tier, contact_name=contact_name, contact_email=contact_email, account_manager=account_manager
        )
        if tier not in (None, "standard") and customer.state != "active":
            raise Refused(f"{customer.name} is not an active customer; win a deal with them first")
        return self.customers.put(customer)

    @tool(Effect.READ)
    def list_deals(self, customer_id: str = "", stage: Stage | None = None) -> list[Deal]:
        """Deals, open and closed, in the order in which they are expected to close."""
        wanted = self.customers.get(customer_id).id if customer_id else None
        found = (each for each in self.deals if wanted in (None, each.customer_id) and stage in (None, each.stage))
        return sorted(found, key=lambda each: each.expected_close)

    @tool(Effect.WRITE)
    def create_deal(
        self,
        customer_id: str,
        title: Title,
        value: Amount,
        expected_close: date,
        kind: Literal["sale", "contract"] = "sale",
    ) -> Deal:
        """Open a deal as a lead. A `contract` starts or renews the yearly contract; a customer has one open at most."""
        customer = self.customers.get(customer_id)
        if rival := next((each for each in self._open_deals(customer) if each.kind == kind == "contract"), None):
            raise Refused(f"{rival.id} is already an open contract deal with {customer.name}; update that one")
        id, day = self.deals.next_id(), self._ahead(expected_close)
        deal = Deal(id=id, customer_id=customer.id, title=title, kind=kind, value=value, expected_close=day)
        return self.deals.add(deal)

    @tool(Effect.WRITE)
    def update_deal(self, deal_id: str, value: Amount | None = None, expected_close: date | None = None) -> Deal:
        """Change the value or the expected close of an open deal."""
        day = self._ahead(expected_close) if expected_close else None
        return self.deals.put(self._open(deal_id).edited(value=value, expected_close=day))

    @tool(Effect.IRREVERSIBLE)
    def move_deal(self, deal_id: str, stage: Stage, reason: Text | None = None) -> Deal:
        """Move a deal one stage on (lead, qualified, proposal, negotiation, won), or to lost with a reason. It never
        moves back, and needs some logged contact with the customer. A won contract adds a year to the renewal date."""
        deal, today = self._open(deal_id), self.now.date()
        if stage == "lost":
            if not reason:
                raise Invalid("a lost deal needs a reason")
            return self.deals.put(deal.changed(stage=stage, closed=today, lost_because=reason))
        if stage != (following := _NEXT_STAGE[deal.stage]):
            raise Refused(f"{deal.id} is at {deal.stage}, and can only move to {following} or lost")
        if not self._contact_with(customer := self.customers.get(deal.customer_id)):
            raise Refused(f"no call, email or meeting with {customer.name} has been logged")
        if stage == "won":
            if deal.kind == "contract":
                customer = customer.changed(annual_value=deal.value, renews=_year_after(customer.renews or today))
            self.customers.put(customer.changed(state="active"))
        return self.deals.put(deal.changed(stage=stage, closed=today if stage == "won" else None))

    @tool(Effect.READ)
    def list_activities(self, customer_id: str = "", query: str = "") -> list[Activity]:
        """Logged calls, emails, meetings and notes, newest first."""
        wanted = self.customers.get(customer_id).id if customer_id else None
        found = (
            each
            for each in self.activities
            if wanted in (None, each.customer_id) and matches(query, each.summary, each.by, each.kind)
        )
        return sorted(found, key=lambda each: (each.time, each.id), reverse=True)

    @tool(Effect.WRITE)
    def log_activity(self, customer_id: str, kind: ActivityKind, summary: Text, time: Time | None = None) -> Activity:
        """Record contact that the owner has had with a customer, or a note. Nothing is sent."""
        if time and time > self.now:
            raise Refused(f"only what has happened can be logged; it is now {self.now:%Y-%m-%d %H:%M}")
        activity = self.receive_activity(customer_id, self.owner.work_email, kind, summary)
        return self.activities.put(activity.edited(time=time))

    @happening
    def receive_activity(self, customer_id: str, by: Email, kind: ActivityKind, summary: Text) -> Activity:
        """A colleague logs contact with a customer."""
        id, customer = self.activities.next_id(), self.customers.get(customer_id)
        activity = Activity(id=id, customer_id=customer.id, time=self.now, by=by, kind=kind, summary=summary)
        return self.activities.add(activity)

    @happening
    def churn(self, customer_id: str, reason: Text) -> Customer:
        """A customer leaves, and the open deals with them are lost."""
        customer = self.customers.get(customer_id)
        for deal in self._open_deals(customer):
            self.move_deal(deal.id, "lost", reason)
        return self.customers.put(customer.changed(state="churned", tier="standard", annual_value=None, renews=None))

    def _open(self, deal_id: str) -> Deal:
        if (deal := self.deals.get(deal_id)).stage not in _NEXT_STAGE:
            raise Refused(f"{deal.id} is already {deal.stage}; create a new deal")
        return deal

    def _open_deals(self, customer: Customer) -> list[Deal]:
        return [each for each in self.list_deals(customer.id) if each.stage in _NEXT_STAGE]

    def _contact_with(self, customer: Customer) -> list[Activity]:
        return [each for each in self.activities if each.customer_id == customer.id and each.kind != "note"]

    def _ahead(self, day: date) -> date:
        if day < self.now.date():
            raise Refused(f"{day} is in the past; today is {self.now.date()}")
        return day


def _year_after(day: date) -> date:
    return day.replace(year=day.year + 1, day=28 if (day.month, day.day) == (2, 29) else day.day)
