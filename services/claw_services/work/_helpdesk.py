from datetime import datetime, timedelta
from typing import Any, Literal

from claw_services._kit import Effect, Invalid, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Model, Text, Time, Title, matches

Priority = Literal["low", "normal", "high", "urgent"]
State = Literal["open", "pending", "closed", "merged"]  # pending: waiting for the requester
_HOURS_TO_REPLY = {"urgent": 1, "high": 4, "normal": 24, "low": 48}
_HOURS_TO_RESOLVE = {"urgent": 8, "high": 48, "normal": 120, "low": 240}


class SupportAgent(Record):
    prefix = "AGT"

    name: Title
    email: Email


class Comment(Model):
    time: Time
    author: Email
    kind: Literal["requester", "reply", "note"]
    text: Text


class Ticket(Record):
    prefix = "TKT"

    subject: Title
    description: str = ""
    requester: Email
    opened: Time
    priority: Priority = "normal"
    state: State = "open"
    assignee: Email | None = None
    tags: tuple[Title, ...] = ()
    comments: tuple[Comment, ...] = ()
    paused_since: Time | None = None
    minutes_paused: int = 0
    resolution: str | None = None
    merged_into: str | None = None

    @property
    def is_active(self) -> bool:
        return self.state in ("open", "pending")


class TicketSummary(Model):
    id: str
    subject: str
    requester: str
    priority: Priority
    state: State
    assignee: str | None = None
    reply_due: datetime | None = None
    resolution_due: datetime | None = None
    is_overdue: bool


class TicketDetail(Ticket):
    reply_due: datetime | None = None
    resolution_due: datetime | None = None
    is_overdue: bool


class Workload(SupportAgent):
    active_tickets: int


class Helpdesk(Service):
    """Customers' support tickets, with deadlines for the first reply and the resolution that follow from priority."""

    tickets: Table[Ticket]
    agents: Table[SupportAgent]

    @tool(Effect.READ)
    def list_tickets(
        self,
        state: State | None = None,
        priority: Priority | None = None,
        assignee: Email | None = None,
        query: str = "",
    ) -> list[TicketSummary]:
        """Tickets, the most urgent and then the oldest first. With no state or query, the open and pending ones."""
        found = (
            each
            for each in self.tickets
            if (each.state == state if state else each.is_active or query)
            and priority in (None, each.priority)
            and assignee in (None, each.assignee)
            and matches(query, each.subject, each.description, each.requester, each.resolution, *each.tags)
        )
        ordered = sorted(found, key=lambda each: (_HOURS_TO_REPLY[each.priority], each.opened))
        return [self._summary(each) for each in ordered]

    @tool(Effect.READ)
    def get_ticket(self, ticket_id: str) -> TicketDetail:
        """A ticket with its deadlines and its whole conversation, internal notes included."""
        ticket = self.tickets.get(ticket_id)
        return TicketDetail(**(vars(ticket) | vars(self._summary(ticket))))

    @tool(Effect.READ)
    def list_agents(self) -> list[Workload]:
        """The people to whom tickets can be assigned, and how many each has."""
        assignees = [each.assignee for each in self.tickets if each.is_active]
        return [Workload(**vars(each), active_tickets=assignees.count(each.email)) for each in self.agents]

    @tool(Effect.WRITE)
    def create_ticket(
        self, requester: Email, subject: Title, description: str = "", priority: Priority = "normal"
    ) -> TicketSummary:
        """Open a ticket on someone's behalf. They are not told."""
        return self.receive_ticket(requester, subject, description, priority)

    @tool(Effect.WRITE)
    def update_ticket(
        self,
        ticket_id: str,
        priority: Priority | None = None,
        assignee: Email | None = None,
        tags: tuple[Title, ...] | None = None,
    ) -> TicketSummary:
        """Change a ticket's priority, assignee or tags. Deadlines follow the priority, counted from the opening."""
        ticket, distinct = self._active(ticket_id), None if tags is None else tuple(dict.fromkeys(tags))
        if assignee and all(each.email != assignee for each in self.agents):
            raise Refused(f"{assignee} is not a support agent; see helpdesk_list_agents")
        return self._saved(ticket.edited(priority=priority, assignee=assignee, tags=distinct))

    @tool(Effect.IRREVERSIBLE)
    def send_reply(self, ticket_id: str, text: Text, await_answer: bool = False) -> TicketSummary:
        """Write to a ticket's requester. `await_answer` makes it pending, which stops its clock until they answer."""
        return self.receive_comment(ticket_id, self.owner.work_email, text, True, await_answer)

    @tool(Effect.WRITE)
    def add_note(self, ticket_id: str, text: Text) -> TicketSummary:
        """Add an internal note to a ticket. The requester does not see it, and it does not count as a reply."""
        return self._saved(self._with(self.tickets.get(ticket_id), self.owner.work_email, "note", text))

    @tool(Effect.IRREVERSIBLE)
    def close_ticket(self, ticket_id: str, resolution: Text) -> TicketSummary:
        """Close a ticket and send its resolution to the requester. It must have an assignee."""
        if (ticket := self._active(ticket_id)).assignee is None:
            raise Refused(f"{ticket.id} has no assignee; assign it first")
        ticket = self._with(ticket, self.owner.work_email, "reply", resolution)
        return self._saved(self._in_state(ticket, "closed").changed(resolution=resolution))

    @tool(Effect.IRREVERSIBLE)
    def merge_tickets(self, duplicate_id: str, into_id: str) -> TicketSummary:
        """Fold a duplicate into another ticket of the same requester, which takes its comments, its tags and, if
        that is higher, its priority."""
        duplicate, target = self._active(duplicate_id), self._active(into_id)
        if duplicate.id == target.id:
            raise Invalid("a ticket cannot be merged into itself")
        if duplicate.requester != target.requester:
            raise Refused(f"{duplicate.requester} and {target.requester} would see each other's messages; use a tag")
        self.tickets.put(self._in_state(duplicate, "merged").changed(merged_into=target.id))
        text = f"{duplicate.subject}\n{duplicate.description}"
        opening = Comment(time=duplicate.opened, author=duplicate.requester, kind="requester", text=text)
        merged = target.changed(
            comments=sorted((*target.comments, opening, *duplicate.comments), key=lambda each: each.time),
            tags=tuple(dict.fromkeys((*target.tags, *duplicate.tags))),
            priority=min(target.priority, duplicate.priority, key=lambda each: _HOURS_TO_REPLY[each]),
        )
        return self._saved(self._in_state(merged, "open") if duplicate.state == "open" else merged)

    @happening
    def add_agent(self, name: Title, email: Email) -> SupportAgent:
        """Someone joins the support team."""
        if any(each.email == email for each in self.agents):
            raise Refused(f"{email} is already a support agent")
        return self.agents.add(SupportAgent(id=self.agents.next_id(), name=name, email=email))

    @happening
    def receive_ticket(
        self, requester: Email, subject: Title, description: str = "", priority: Priority = "normal"
    ) -> TicketSummary:
        """Someone asks for help."""
        ticket = Ticket(id=self.tickets.next_id(), subject=subject, requester=requester, opened=self.now)
        return self._saved(ticket.changed(description=description, priority=priority))

    @happening
    def receive_answer(self, ticket_id: str, text: Text) -> TicketSummary:
        """The requester writes again, which reopens the ticket or the one that it was merged into."""
        if (ticket := self.tickets.get(ticket_id)).merged_into:
            return self.receive_answer(ticket.merged_into, text)
        ticket = self._with(ticket, ticket.requester, "requester", text)
        return self._saved(self._in_state(ticket, "open").changed(resolution=None))

    @happening
    def receive_comment(
        self, ticket_id: str, author: Email, text: Text, is_public: bool = False, await_answer: bool = False
    ) -> TicketSummary:
        """A colleague adds a note, or replies to the requester."""
        ticket = self._with(self._active(ticket_id), author, "reply" if is_public else "note", text)
        return self._saved(self._in_state(ticket, "pending") if await_answer else ticket)

    def _active(self, ticket_id: str) -> Ticket:
        if not (ticket := self.tickets.get(ticket_id)).is_active:
            fate = f"merged into {ticket.merged_into}; use that one" if ticket.merged_into else "closed"
            raise Refused(f"{ticket.id} is {fate}")
        return ticket

    def _with(self, ticket: Ticket, author: str, kind: str, text: str) -> Ticket:
        comment = {"time": self.now, "author": author, "kind": kind, "text": text}
        return ticket.changed(comments=(*ticket.comments, comment))

    def _in_state(self, ticket: Ticket, state: State) -> Ticket:
        """The clock runs only while a ticket is open."""
        since = None if state == "open" else self.now
        return ticket.changed(state=state, paused_since=since, minutes_paused=self._minutes_paused(ticket))

    def _minutes_paused(self, ticket: Ticket) -> int:
        return ticket.minutes_paused + (self.now - (ticket.paused_since or self.now)) // timedelta(minutes=1)

    def _saved(self, ticket: Ticket) -> TicketSummary:
        return self._summary(self.tickets.put(ticket))

    def _summary(self, ticket: Ticket) -> TicketSummary:
        due: dict[str, Any] = {}
        if ticket.is_active:
            allowed = timedelta(hours=_HOURS_TO_RESOLVE[ticket.priority], minutes=self._minutes_paused(ticket))
            due["resolution_due"] = ticket.opened + allowed
            if all(each.kind != "reply" for each in ticket.comments):
                due["reply_due"] = ticket.opened + timedelta(hours=_HOURS_TO_REPLY[ticket.priority])
        shared = {name: value for name, value in vars(ticket).items() if name in TicketSummary.model_fields}
        return TicketSummary(**shared, **due, is_overdue=any(each < self.now for each in due.values()))
