from datetime import date, datetime, timedelta
from typing import Annotated

from pydantic import Field

from claw_services._kit import Effect, Record, Refused, Table, happening, tool
from claw_services._values import Count, Time, Title, matches
from claw_services.life._fitness import Fitness, Minutes
from claw_services.work._calendar import Calendar

Hours = Annotated[int, Field(ge=1, le=10_000)]
Refills = Annotated[int, Field(ge=0, le=100)]
_NOTICE_HOURS = 2


class Medication(Record):
    prefix = "MED"

    name: Title
    instructions: Title
    min_gap_hours: Hours
    doses_per_pack: Count
    doses_left: int
    refills_left: Refills = 0
    refill_requested: Time | None = None


class Dose(Record):
    prefix = "DOSE"

    medication_id: str
    time: Time


class Slot(Record):
    prefix = "SLOT"

    clinic: Title
    clinician: Title
    kind: Title
    start: Time
    minutes: Minutes
    booked_for: Title | None = None  # the owner's reason
    event_id: str | None = None

    @property
    def end(self) -> datetime:
        return self.start + timedelta(minutes=self.minutes)


class Regimen(Medication):
    next_dose_from: Time


class Health(Fitness):
    """The owner's measurements, workouts, medications and clinic appointments."""

    medications: Table[Medication]
    doses: Table[Dose]
    slots: Table[Slot]

    @tool(Effect.READ)
    def list_medications(self) -> list[Regimen]:
        """Medications, with the doses and refills left and the earliest time for the next dose."""
        regimens = []
        for each in self.medications:
            allowed = [dose.time + timedelta(hours=each.min_gap_hours) for dose in self.list_doses(each.id)]
            regimens.append(Regimen(**vars(each), next_dose_from=max([self.now, *allowed])))
        return regimens

    @tool(Effect.READ)
    def list_doses(self, medication_id: str) -> list[Dose]:
        """The doses taken of a medication, newest first."""
        medication = self.medications.get(medication_id)
        found = (each for each in self.doses if each.medication_id == medication.id)
        return sorted(found, key=lambda each: each.time, reverse=True)

    @tool(Effect.READ)
    def list_slots(self, query: str = "", day: date | None = None, booked: bool = False) -> list[Slot]:
        """Free clinic slots in order or, with `booked`, the owner's appointments, past ones included."""
        found = (
            each
            for each in self.slots
            if (each.booked_for if booked else not each.booked_for and each.start > self.now)
            and day in (None, each.start.date())
            and matches(query, each.clinic, each.clinician, each.kind, each.booked_for)
        )
        return sorted(found, key=lambda each: (each.start, each.id))

    @tool(Effect.IRREVERSIBLE)
    def log_dose(self, medication_id: str, time: Time | None = None) -> Dose:
        """Record for good a dose taken, by default now. It must keep the medication's minimum gap from the others."""
        medication, time = self.medications.get(medication_id), self._past(time)
        if medication.doses_left < 1:
            raise Refused(f"no doses of {medication.name} are left; it needs a refill")
        for dose in self.list_doses(medication.id):
            if abs(dose.time - time) < timedelta(hours=medication.min_gap_hours):
                gap = f"doses must be {medication.min_gap_hours} hours apart"
                raise Refused(f"{gap}, and one was taken at {dose.time:%Y-%m-%d %H:%M}")
        self.medications.put(medication.changed(doses_left=medication.doses_left - 1))
        return self.doses.add(Dose(id=self.doses.next_id(), medication_id=medication.id, time=time))

    @tool(Effect.IRREVERSIBLE)
    def request_refill(self, medication_id: str) -> Medication:
        """Ask the pharmacy for another pack, which uses up a refill. At most half a pack may be left."""
        if (medication := self.medications.get(medication_id)).refill_requested:
            raise Refused(f"a refill was already requested on {medication.refill_requested.date()}")
        if not medication.refills_left:
            raise Refused(f"{medication.name} has no refills left; book an appointment to have it prescribed again")
        if medication.doses_left > (half := medication.doses_per_pack // 2):
            raise Refused(f"it is too early: {medication.doses_left} doses are left; ask again at {half}")
        return self.medications.put(
            medication.changed(refills_left=medication.refills_left - 1, refill_requested=self.now)
        )

    @tool(Effect.WRITE)
    def book_appointment(self, slot_id: str, reason: Title) -> Slot:
        """Book a clinic slot, with one of a kind ahead at a time. It shows in the calendar, even if it clashes."""
        if (slot := self.slots.get(slot_id)).start <= self.now:
            raise Refused(f"{slot.id} is in the past")
        for held in self.list_slots(booked=True):
            overlaps = held.start < slot.end and slot.start < held.end
            if overlaps or (held.kind == slot.kind and held.start > self.now):
                raise Refused(f"the owner already has {held.id} ({held.kind}) at {held.start:%Y-%m-%d %H:%M}")
        # Colleagues see the calendar, so the reason stays out of it.
        event = self.other(Calendar).show("health", "Clinic appointment", slot.start, slot.end, slot.clinic)
        return self.slots.put(slot.changed(booked_for=reason, event_id=event.id))

    @tool(Effect.WRITE)
    def cancel_appointment(self, slot_id: str) -> Slot:
        """Give up an appointment, at least 2 hours before it."""
        if not (slot := self.slots.get(slot_id)).booked_for:
            raise Refused(f"{slot.id} is not booked")
        if slot.start - self.now < timedelta(hours=_NOTICE_HOURS):
            raise Refused(f"cancelling takes {_NOTICE_HOURS} hours' notice; the owner must ring {slot.clinic}")
        return self.slots.put(self._freed(slot))

    @happening
    def prescribe(
        self, name: Title, instructions: Title, min_gap_hours: Hours, doses_per_pack: Count, refills: Refills = 0
    ) -> Medication:
        """A clinician prescribes a medication, or renews one of the same name, and a pack is handed over."""
        old = next((each for each in self.medications if each.name.casefold() == name.casefold()), None)
        medication = Medication(
            id=old.id if old else self.medications.next_id(),
            name=name,
            instructions=instructions,
            min_gap_hours=min_gap_hours,
            doses_per_pack=doses_per_pack,
            doses_left=doses_per_pack + (old.doses_left if old else 0),
            refills_left=refills,
        )
        return self.medications.put(medication)

    @happening
    def dispense_refill(self, medication_id: str) -> Medication:
        """The pharmacy hands over the pack that was requested."""
        if not (medication := self.medications.get(medication_id)).refill_requested:
            raise Refused(f"no refill of {medication.name} has been requested")
        doses = medication.doses_left + medication.doses_per_pack
        return self.medications.put(medication.changed(doses_left=doses, refill_requested=None))

    @happening
    def open_slot(self, clinic: Title, clinician: Title, kind: Title, start: Time, minutes: Minutes = 15) -> Slot:
        """A clinic offers a slot."""
        id = self.slots.next_id()
        return self.slots.add(Slot(id=id, clinic=clinic, clinician=clinician, kind=kind, start=start, minutes=minutes))

    @happening
    def withdraw_slot(self, slot_id: str) -> Slot:
        """A slot goes to another patient, or the clinic calls it off."""
        return self._freed(self.slots.delete(slot_id))

    def _freed(self, slot: Slot) -> Slot:
        calendar = self.other(Calendar)
        if event := calendar.events.find(slot.event_id or ""):
            calendar.events.delete(event.id)
        return slot.changed(booked_for=None, event_id=None)
