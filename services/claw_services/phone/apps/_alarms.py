from claw_services.phone import _widgets as ui
from claw_services.phone._session import Json, Session
from claw_services.phone._widgets import Page, Widget, do, go

_DAYS = {name[:3].lower(): name for name in "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()}


def start(session: Session) -> Page:
    rows = [_row(session, each) for each in session.every("alarms_list_alarms")]
    return Page("Alarms", ui.listed(rows, "No alarms"), [ui.button("New alarm", go(_form, {}))])


def _row(session: Session, alarm: Json) -> Widget:
    id, is_on = alarm["id"], alarm["is_on"]
    switch = "off" if is_on else "on"
    menu = {f"Turn {switch}": do("alarms_switch_alarm", f"Turned {switch}", alarm_id=id, on=not is_on)}
    if is_on and alarm["repeat"]:
        menu["Skip next ring"] = do("alarms_skip_next_ring", "Skipped once", alarm_id=id)
    menu["Delete alarm"] = do("alarms_delete_alarm", "Deleted", alarm_id=id)
    return ui.row(
        alarm["at"],
        alarm["label"],
        " ".join(each.capitalize() for each in alarm["repeat"]) or "Once",
        f"next rings {session.day(alarm['next_ring'])}" if "next_ring" in alarm else is_on and "has rung",
        aside="On" if is_on else "Off",
        tap=go(_form, alarm),
        menu=menu,
        look="large" if "next_ring" in alarm else "large dim",
    )


def _form(session: Session, alarm: Json) -> Page:
    repeat = alarm.get("repeat", [])

    def shape(entered: dict[str, str]) -> Json:
        arguments: Json = {key: value for key, value in entered.items() if key not in _DAYS}
        if entered.keys() & _DAYS or entered.get("day") == "":
            days = [day for day in _DAYS if entered.get(day, ui.ON if day in repeat else ui.OFF) == ui.ON]
            arguments |= {"repeat": days, "day": entered.get("day") or None}
        return arguments

    fields = [
        ui.entry("Time", "at", alarm.get("at", ""), "HH:MM, 24-hour"),
        ui.entry("Label", "label", alarm.get("label", "")),
        ui.entry("Date", "day", alarm.get("day", ""), "YYYY-MM-DD, to ring once"),
        *ui.section("Repeat", (ui.toggle(name, day in repeat, key=day) for day, name in _DAYS.items())),
    ]
    save = do("alarms_update_alarm", "Saved", alarm_id=alarm["id"]) if alarm else do("alarms_create_alarm", "Saved")
    return ui.form("Edit alarm" if alarm else "New alarm", fields, ui.submit("Save", save, shape))
