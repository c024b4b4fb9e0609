from itertools import groupby

from claw_services._values import matches
from claw_services.phone import _widgets as ui
from claw_services.phone._session import Json, Session
from claw_services.phone._widgets import Page, View, Widget, do, go

_SWITCHES = {"is_on": "Power", "is_locked": "Locked"}
_LEVELS = {"brightness": "Brightness", "target_celsius": "Target temperature"}
_STATES = {"is_on": ("Off", "On"), "is_locked": ("Unlocked", "Locked"), "is_open": ("Shut", "Open")}
_STATES |= {"is_wet": ("Dry", "Wet")}
_FIGURES = {
    "brightness": "brightness {}%",
    "target_celsius": "set to {:g}°C",
    "celsius": "reads {:g}°C",
    "humidity_percent": "humidity {}%",
    "battery_percent": "battery {}%",
}
_TIME = "YYYY-MM-DD HH:MM"


def start(session: Session) -> Page:
    devices = sorted(session.every("smarthome_list_devices", query=session.query), key=lambda each: each["room"])
    body = []
    for room, group in groupby(devices, lambda each: each["room"]):
        body += ui.section(room, (ui.row(each["name"], _state(each), tap=go(_device, each["id"])) for each in group))
    return Page("Smart Home", [ui.search(), *ui.listed(body, "No devices")], footer=ui.tabs(_TABS, "Devices"))


def _in_words(values: Json) -> str:
    return ui.joined(
        *(_STATES[key][each] if key in _STATES else _FIGURES[key].format(each) for key, each in values.items())
    )


def _state(device: Json) -> str:
    return ui.joined(not device["is_online"] and "Offline", _in_words(device["settings"] | device["readings"]))


def _device(session: Session, id: str) -> Page:
    device = session.find("smarthome_list_devices", id)
    body = ui.facts({"Room": device["room"], "Now": _state(device)})
    for key, value in device["settings"].items():
        if key in _SWITCHES:
            switch = do("smarthome_set_device", "Done", device_id=id, settings={key: not value})
            body.append(ui.toggle(_SWITCHES[key], value, switch))
        else:
            apply = do("smarthome_set_device", "Done", device_id=id, settings={key: value})
            body.append(ui.entry(_LEVELS[key], key, f"{value:g}"))
            body.append(ui.submit("Apply", apply, lambda entered: {"settings": entered} if entered else {}))
    body += ui.section("History", _events(session, device_id=id))
    actions = [ui.button("New guest code", go(_new_code, id))] if device["kind"] == "lock" else []
    return Page(device["name"], body, actions)


def _scenes(session: Session) -> Page:
    names = {each["id"]: each["name"] for each in session.every("smarthome_list_devices")}
    rows = [
        ui.row(
            each["name"],
            "; ".join(
                f"{names.get(step['device_id'], 'A device')}: {_in_words(step['settings'])}" for step in each["steps"]
            ),
            menu={
                "Run scene": do("smarthome_run_scene", "Done", scene_id=each["id"]),
                "Delete scene": do("smarthome_delete_scene", "Deleted", scene_id=each["id"]),
            },
        )
        for each in session.every("smarthome_list_scenes")
    ]
    body = [*rows, ui.text("Press and hold a scene to run it" if rows else "No scenes", "empty")]
    return Page("Scenes", body, footer=ui.tabs(_TABS, "Scenes"))


def _guests(session: Session) -> Page:
    names = {each["id"]: each["name"] for each in session.every("smarthome_list_devices")}
    rows = [
        ui.row(
            each["guest"],
            names.get(each["lock_id"]),
            f"{session.time(each['start'])} to {session.time(each['end'])}",
            aside=each["code"],
            menu={"Revoke code": do("smarthome_revoke_guest_code", "Revoked", code_id=each["id"])},
            look="amount",
        )
        for each in reversed(session.every("smarthome_list_guest_codes"))
    ]
    body = [*ui.listed(rows, "No guest codes"), ui.text("To add a code, open its lock under Devices", "empty")]
    return Page("Guest codes", body, footer=ui.tabs(_TABS, "Guests"))


def _new_code(session: Session, lock_id: str) -> Page:
    fields = [
        ui.entry("Guest", "guest"),
        ui.entry("Code", "code", hint="Six digits"),
        ui.entry("Start", "start", hint=f"{_TIME}, or empty for now"),
        ui.entry("End", "end", hint=_TIME),
    ]
    save = do("smarthome_create_guest_code", "Saved", lock_id=lock_id)
    return ui.form("New guest code", fields, ui.submit("Save", save))


def _activity(session: Session) -> Page:
    body = [ui.search(), *ui.listed(_events(session), "No activity")]
    return Page("Activity", body, footer=ui.tabs(_TABS, "Activity"))


def _events(session: Session, **where: str) -> list[Widget]:
    events = session.every("smarthome_list_activity", **where)
    return [ui.row(each["text"], session.time(each["time"])) for each in events if matches(session.query, each["text"])]


_TABS: dict[str, View] = {"Devices": start, "Scenes": _scenes, "Guests": _guests, "Activity": _activity}
