from dataclasses import replace
from typing import get_args

from claw_services._values import matches
from claw_services.life._fitness import Activity
from claw_services.phone import _widgets as ui
from claw_services.phone._session import Json, Session
from claw_services.phone._widgets import Page, View, Widget, do, go

_METRICS = {
    "steps": ("Steps", "steps"),
    "sleep_hours": ("Sleep", "hours"),
    "weight_kg": ("Weight", "kg"),
    "resting_pulse": ("Resting pulse", "bpm"),
    "systolic": ("Systolic pressure", "mmHg"),
    "diastolic": ("Diastolic pressure", "mmHg"),
    "temperature_c": ("Temperature", "°C"),
}
_TIME = "YYYY-MM-DD HH:MM"


def start(session: Session) -> Page:
    rows = []
    for metric, (name, _) in _METRICS.items():
        latest = session.call("health_list_measurements", metric=metric, limit=1)["items"]
        when, figure = (session.time(latest[0]["time"]), _figure(latest[0])) if latest else ("No data", "")
        rows.append(ui.row(name, when, aside=figure, tap=go(_metric, metric), look="amount"))
    week = session.call("health_get_week")
    totals = ui.facts({"This week": f"Workouts: {week['n_workouts']} · Active minutes: {week['active_minutes']}"})
    return Page("Health", [*totals, *ui.section("Latest", rows)], footer=ui.tabs(_TABS, "Summary"))


def _figure(measurement: Json) -> str:
    return f"{measurement['value']:,g} {_METRICS[measurement['metric']][1]}"


def _metric(session: Session, metric: str) -> Page:
    rows = [
        ui.row(
            session.time(each["time"]),
            aside=_figure(each),
            menu={"Delete reading": do("health_delete_measurement", "Deleted", measurement_id=each["id"])},
            look="amount",
        )
        for each in session.every("health_list_measurements", metric=metric)
    ]
    found = ui.listed((each for each in rows if matches(session.query, each.label)), "No data")
    return Page(_METRICS[metric][0], [ui.search(), *found], [ui.button("Add", go(_new_reading, metric))])


def _new_reading(session: Session, metric: str) -> Page:
    name, unit = _METRICS[metric]
    fields = [ui.entry("Value", "value", hint=unit), ui.entry("Time", "time", hint=f"{_TIME}, or empty for now")]
    return ui.form(name, fields, ui.submit("Save", do("health_log_measurement", "Saved", metric=metric)))


def _workouts(session: Session) -> Page:
    rows = [
        ui.row(
            f"{each['activity'].capitalize()}, {session.time(each['start'])}",
            f"{each['minutes']} min",
            "km" in each and f"{each['km']:g} km",
            menu={"Delete workout": do("health_delete_workout", "Deleted", workout_id=each["id"])},
        )
        for each in session.every("health_list_workouts")
    ]
    body = [ui.search(), *ui.listed((each for each in rows if matches(session.query, each.label)), "No workouts")]
    return Page("Workouts", body, [ui.button("Add", go(_new_workout))], ui.tabs(_TABS, "Workouts"))


def _new_workout(session: Session) -> Page:
    fields = [
        ui.choice("Activity", "activity", {each: each.capitalize() for each in get_args(Activity)}),
        ui.entry("Start", "start", hint=_TIME),
        ui.entry("Minutes", "minutes"),
        ui.entry("Kilometres", "km", hint="If it has a distance"),
    ]
    return ui.form("New workout", fields, ui.submit("Save", do("health_log_workout", "Saved")))


def _medicines(session: Session) -> Page:
    rows = [
        ui.row(each["name"], each["instructions"], aside=f"{each['doses_left']} left", tap=go(_medicine, each["id"]))
        for each in session.every("health_list_medications")
    ]
    return Page("Medicines", ui.listed(rows, "No medicines"), footer=ui.tabs(_TABS, "Medicines"))


def _medicine(session: Session, id: str) -> Page:
    medicine = session.find("health_list_medications", id)
    known = {
        "Instructions": medicine["instructions"],
        "Supply": f"Doses left: {medicine['doses_left']} · Refills left: {medicine['refills_left']}",
        "Next dose from": session.time(medicine["next_dose_from"]),
        "Refill requested": "refill_requested" in medicine and session.time(medicine["refill_requested"]),
    }
    doses = (ui.row(session.time(each["time"])) for each in session.every("health_list_doses", medication_id=id))
    body = [
        *ui.facts(known),
        ui.button("Log a dose now", do("health_log_dose", "Logged", medication_id=id)),
        ui.button("Request a refill", do("health_request_refill", "Requested", medication_id=id)),
        *ui.section("Doses taken", doses),
    ]
    return Page(medicine["name"], body)


def _clinic(session: Session) -> Page:
    booked = [
        replace(
            _slot(session, each),
            menu={"Cancel appointment": do("health_cancel_appointment", "Cancelled", slot_id=each["id"])},
        )
        for each in reversed(session.every("health_list_slots", query=session.query, booked=True))
    ]
    free = [
        replace(_slot(session, each), tap=go(_book, each))
        for each in session.every("health_list_slots", query=session.query)
    ]
    found = ui.listed([*ui.section("My appointments", booked), *ui.section("Free slots", free)], "No appointments")
    return Page("Clinic", [ui.search(), *found], footer=ui.tabs(_TABS, "Clinic"))


def _slot(session: Session, slot: Json) -> Widget:
    details = (slot["clinician"], slot["clinic"], slot.get("booked_for"))
    return ui.row(f"{slot['kind']}, {session.time(slot['start'])}", *details, aside=f"{slot['minutes']} min")


def _book(session: Session, slot: Json) -> Page:
    book = ui.submit("Book", do("health_book_appointment", "Booked", slot_id=slot["id"]))
    return ui.form("Appointment", [_slot(session, slot), ui.entry("Reason", "reason")], book)


_TABS: dict[str, View] = {"Summary": start, "Workouts": _workouts, "Medicines": _medicines, "Clinic": _clinic}
