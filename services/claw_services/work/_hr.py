from datetime import date, datetime, time, timedelta
from typing import Annotated, Literal

from pydantic import Field

from claw_services._kit import Effect, Forbidden, Invalid, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Model, Text, Title, matches
from claw_services.work._calendar import Calendar

Kind = Literal["annual", "sick", "unpaid"]
State = Literal["pending", "approved", "declined", "cancelled"]
Allowance = Annotated[int, Field(ge=0, le=260)]
_SATURDAY = 5


class Employee(Record):
    prefix = "EMP"

    name: Title
    email: Email
    role: Title
    team: Title
    manager_id: str | None = None
    annual_leave_days: Allowance = 25


class Holiday(Record):
    prefix = "HOL"

    day: date
    name: Title


class LeaveRequest(Record):
    prefix = "LVE"

    employee_id: str
    kind: Kind = "annual"
    first_day: date
    last_day: date
    note: str = ""
    state: State = "pending"
    answer: str | None = None
    event_id: str | None = None


class Leave(LeaveRequest):
    employee: str
    working_days: int


class Balance(Model):
    employee_id: str
    year: int
    allowance: int
    approved: int
    pending: int
    remaining: int


class Hr(Service):
    """The staff directory, and the leave of the owner and of those who report to them."""

    employees: Table[Employee]
    holidays: Table[Holiday]
    requests: Table[LeaveRequest]

    @tool(Effect.READ)
    def list_employees(self, query: str = "", manager_id: str = "") -> list[Employee]:
        """Staff by name, address, role or team; all, or those who report to one manager."""
        manager = self.employees.get(manager_id).id if manager_id else None
        found = (
            each
            for each in self.employees
            if manager in (None, each.manager_id)
            and matches(query, each.id, each.name, each.email, each.role, each.team)
        )
        return sorted(found, key=lambda each: each.name)

    @tool(Effect.READ)
    def list_holidays(self) -> list[Holiday]:
        """Company holidays in order. Like weekends, they use no leave."""
        return sorted(self.holidays, key=lambda each: each.day)

    @tool(Effect.READ)
    def get_balance(
        self, employee_id: str = "", year: Annotated[int, Field(ge=1900, le=2199)] | None = None
    ) -> Balance:
        """The annual leave of the owner (by default) or a direct report, in working days, for a calendar year."""
        return self._balance(self._visible(employee_id) if employee_id else self._me(), year or self.now.year)

    @tool(Effect.READ)
    def list_leave(self, employee_id: str = "", state: State | None = None) -> list[Leave]:
        """The leave requests of the owner and their direct reports, the latest dates first."""
        people = [self._visible(employee_id)] if employee_id else filter(self._is_visible, self.employees)
        ids = {each.id for each in people}
        found = (each for each in self.requests if each.employee_id in ids and state in (None, each.state))
        return [self._view(each) for each in sorted(found, key=lambda each: (each.first_day, each.id), reverse=True)]

    @tool(Effect.WRITE)
    def request_leave(self, first_day: date, last_day: date, kind: Kind = "annual", note: str = "") -> Leave:
        """Ask the owner's manager for leave, both days included, within one calendar year. Only sick leave may be
        in the past, and it needs no approval."""
        return self.receive_request(self._me().id, first_day, last_day, kind, note)

    @tool(Effect.IRREVERSIBLE)
    def approve_leave(self, request_id: str, comment: Text | None = None) -> Leave:
        """Approve a direct report's request, which puts it in their calendar. Fails if nobody in a team of two or
        more would be left at work."""
        return self.receive_decision(self._to_decide(request_id).id, True, comment)

    @tool(Effect.IRREVERSIBLE)
    def decline_leave(self, request_id: str, reason: Text) -> Leave:
        """Decline a direct report's request, and tell them why."""
        return self.receive_decision(self._to_decide(request_id).id, False, reason)

    @tool(Effect.IRREVERSIBLE)
    def cancel_leave(self, request_id: str) -> Leave:
        """Cancel the owner's own request, or approved leave that has not begun. Its approval is lost."""
        if (request := self.requests.get(request_id)).employee_id != self._me().id:
            raise Forbidden(f"{request.id} is not the owner's; only who asked for leave can cancel it")
        return self.receive_cancellation(request.id)

    @happening
    def hire(
        self,
        name: Title,
        email: Email,
        role: Title,
        team: Title,
        manager_id: str = "",
        annual_leave_days: Allowance = 25,
    ) -> Employee:
        """Someone joins the company. The owner is the employee with their work address."""
        if any(each.email == email for each in self.employees):
            raise Refused(f"{email} is already on the staff")
        manager = self.employees.get(manager_id).id if manager_id else None
        employee = Employee(id=self.employees.next_id(), name=name, email=email, role=role, team=team)
        return self.employees.add(employee.changed(manager_id=manager, annual_leave_days=annual_leave_days))

    @happening
    def declare_holiday(self, day: date, name: Title) -> Holiday:
        """The company closes for a day."""
        return self.holidays.add(Holiday(id=self.holidays.next_id(), day=day, name=name))

    @happening
    def receive_request(
        self, employee_id: str, first_day: date, last_day: date, kind: Kind = "annual", note: str = ""
    ) -> Leave:
        """Someone asks for leave. With no manager to ask, it is approved at once."""
        employee, id = self.employees.get(employee_id), self.requests.next_id()
        if last_day < first_day or first_day.year != last_day.year:
            raise Invalid("leave ends on or after its first day, and in the same year; split it at the new year")
        if abs(first_day.year - self.now.year) > 1:
            raise Refused(f"leave is kept for {self.now.year - 1} to {self.now.year + 1} only")
        if kind != "sick" and first_day < self.now.date():
            raise Refused(f"{first_day} is in the past; today is {self.now.date()}")
        request = LeaveRequest(
            id=id, employee_id=employee.id, kind=kind, first_day=first_day, last_day=last_day, note=note
        )
        if not (days := self._working_days(request)):
            raise Refused("those days are all weekends or holidays, and need no leave")
        for other in self._requests_of(employee, "pending", "approved"):
            if other.first_day <= last_day and first_day <= other.last_day:
                raise Refused(f"this overlaps {other.id}, from {other.first_day} to {other.last_day}")
        if kind == "annual" and len(days) > (left := self._balance(employee, first_day.year).remaining):
            raise Refused(f"this takes {len(days)} working days, and {left} remain in {first_day.year}")
        needs_approval = kind != "sick" and employee.manager_id
        return self._view(self.requests.add(request if needs_approval else self._approved(request)))

    @happening
    def receive_decision(self, request_id: str, approved: bool, comment: Text | None = None) -> Leave:
        """The manager of whoever asked approves or declines a request."""
        if (request := self.requests.get(request_id)).state != "pending":
            raise Refused(f"{request.id} is already {request.state}")
        if approved:
            self._require_cover(request)
        decided = self._approved(request) if approved else request.changed(state="declined")
        return self._view(self.requests.put(decided.changed(answer=comment)))

    @happening
    def receive_cancellation(self, request_id: str) -> Leave:
        """Someone cancels their leave."""
        request, events = self.requests.get(request_id), self.other(Calendar).events
        if request.state in ("declined", "cancelled"):
            raise Refused(f"{request.id} is already {request.state}")
        if request.state == "approved" and request.first_day <= self.now.date():
            raise Refused(f"{request.id} began on {request.first_day}, and can no longer be cancelled")
        if request.event_id and events.find(request.event_id):
            events.delete(request.event_id)
        return self._view(self.requests.put(request.changed(state="cancelled", event_id=None)))

    def _me(self) -> Employee:
        if me := next((each for each in self.employees if each.email == self.owner.work_email), None):
            return me
        raise Refused(f"{self.owner.work_email} is not in the staff directory")

    def _is_visible(self, employee: Employee) -> bool:
        manager = self.employees.find(employee.manager_id or "")
        return self.owner.work_email in (employee.email, manager and manager.email)

    def _visible(self, employee_id: str) -> Employee:
        if not self._is_visible(employee := self.employees.get(employee_id)):
            raise Forbidden(f"{employee.name} does not report to the owner; their calendar shows when they are away")
        return employee

    def _to_decide(self, request_id: str) -> LeaveRequest:
        request = self.requests.get(request_id)
        if (employee := self.employees.get(request.employee_id)).manager_id != self._me().id:
            raise Forbidden(f"only the manager of {employee.name} can decide {request.id}")
        return request

    def _requests_of(self, employee: Employee, *states: State) -> list[LeaveRequest]:
        return [each for each in self.requests if each.employee_id == employee.id and each.state in states]

    def _working_days(self, request: LeaveRequest) -> list[date]:
        closed = {each.day for each in self.holidays}
        days = (request.first_day + timedelta(days=n) for n in range((request.last_day - request.first_day).days + 1))
        return [day for day in days if day.weekday() < _SATURDAY and day not in closed]

    def _balance(self, employee: Employee, year: int) -> Balance:
        def days(state: State) -> int:
            annual = (each for each in self._requests_of(employee, state) if each.kind == "annual")
            return sum(day.year == year for each in annual for day in self._working_days(each))

        allowance, approved, pending = employee.annual_leave_days, days("approved"), days("pending")
        return Balance(
            employee_id=employee.id,
            year=year,
            allowance=allowance,
            approved=approved,
            pending=pending,
            remaining=allowance - approved - pending,
        )

    def _require_cover(self, request: LeaveRequest) -> None:
        employee = self.employees.get(request.employee_id)
        others = [each for each in self.employees if each.team == employee.team and each.id != employee.id]
        leave = [self._requests_of(each, "approved") for each in others]
        for day in self._working_days(request) if others else ():
            if all(any(each.first_day <= day <= each.last_day for each in theirs) for theirs in leave):
                raise Refused(f"nobody in {employee.team} would be at work on {day}")

    def _approved(self, request: LeaveRequest) -> LeaveRequest:
        calendar, employee = self.other(Calendar), self.employees.get(request.employee_id)
        start, end = (datetime.combine(each, time.min) for each in (request.first_day, request.last_day + timedelta(1)))
        # Not `show`, which would make the owner busy for a colleague's leave. The kind of leave is private.
        event = calendar.events.put(calendar.invite(employee.email, "On leave", start, end).changed(managed_by="hr"))
        return request.changed(state="approved", event_id=event.id)

    def _view(self, request: LeaveRequest) -> Leave:
        name = self.employees.get(request.employee_id).name
        return Leave(**vars(request), employee=name, working_days=len(self._working_days(request)))
