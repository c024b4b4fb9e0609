import pytest

DOOR, HEATING, LAMP, OFFLINE, SENSOR = "DEV-101", "DEV-103", "DEV-105", "DEV-108", "DEV-109"
GUEST = {"lock_id": DOOR, "guest": "Plumber", "code": "048213", "end": "2026-03-10T12:00"}


def settings(app, device_id):
    return app.items("smarthome_list_devices", query=device_id)[0]["settings"]


def test_a_change_keeps_the_other_settings_and_is_logged(app):
    light = app.happen("smarthome_install_device", name="Porch light", room="Porch", kind="light")["id"]
    app("smarthome_set_device", device_id=light, settings={"is_on": True})
    assert settings(app, light) == {"is_on": True, "brightness": 100}
    logged = app.items("smarthome_list_activity", since="2026-03-10T09:00")
    assert [each["text"] for each in logged] == ["Porch light set is_on=true"]


@pytest.mark.parametrize(
    ("device_id", "wanted", "words"),
    [
        (HEATING, {"target_celsius": 31}, "30"),
        (HEATING, {"target_celsius": 20.2}, "0.5"),
        (LAMP, {"is_locked": True}, "give is_on or brightness"),
        (LAMP, {}, "give is_on or brightness"),
        (SENSOR, {"is_on": False}, "no settings"),
    ],
)
def test_settings_are_of_the_kind_and_in_range(app, device_id, wanted, words):
    assert words in app.refused("smarthome_set_device", 422, device_id=device_id, settings=wanted)


def test_an_offline_device_refuses(app):
    assert "offline" in app.refused("smarthome_set_device", 409, device_id=OFFLINE, settings={"is_on": True})
    app.happen("smarthome_set_online", device_id=OFFLINE, is_online=True)
    app("smarthome_set_device", device_id=OFFLINE, settings={"is_on": True})


def test_an_open_door_stops_a_whole_scene(app):
    app("smarthome_run_scene", scene_id="SCN-101")
    app("smarthome_set_device", device_id=DOOR, settings={"is_locked": False})
    app.happen("smarthome_report_readings", device_id=DOOR, readings={"is_open": True})
    assert "is open" in app.refused("smarthome_run_scene", 409, scene_id="SCN-102")
    assert settings(app, HEATING)["target_celsius"] == 20
    app.happen("smarthome_report_readings", device_id=DOOR, readings={"is_open": False})
    app("smarthome_run_scene", scene_id="SCN-102")
    assert (settings(app, HEATING)["target_celsius"], settings(app, DOOR)) == (16, {"is_locked": True})


def test_a_scene_is_checked_and_not_applied_when_it_is_saved(app):
    step = {"device_id": LAMP, "settings": {"brightness": 10}}
    assert "already called" in app.refused("smarthome_create_scene", 409, name="evening", steps=[step])
    for steps in ([], [step, step], [{**step, "device_id": DOOR}]):
        app.refused("smarthome_create_scene", 422, name="Film", steps=steps)
    app("smarthome_create_scene", name="Film", steps=[step])
    app("smarthome_delete_scene", scene_id="SCN-101")
    assert (app.ids("smarthome_list_scenes"), settings(app, LAMP)["brightness"]) == (["SCN-102", "SCN-103"], 60)


def test_a_guest_code_works_from_its_start_to_its_end(app):
    app("smarthome_create_guest_code", **GUEST, start="2026-03-10T10:30")
    tries = []
    for _ in range(3):
        tries.append(app.happen("smarthome_enter_code", lock_id=DOOR, code=GUEST["code"])["text"])
        app.wait(minutes=90)
    assert tries == ["Front door refused a code", "Front door unlocked by Plumber", "Front door refused a code"]
    assert (settings(app, DOOR), app.items("smarthome_list_guest_codes")) == ({"is_locked": False}, [])


def test_a_guest_code_is_unique_short_lived_and_hard_to_guess(app):
    create = "smarthome_create_guest_code"
    assert "guess" in app.refused(create, 422, **GUEST | {"code": "123456"})
    assert "30 days" in app.refused(create, 409, **GUEST | {"end": "2026-04-10T09:00"})
    assert "not a lock" in app.refused(create, 409, **GUEST | {"lock_id": LAMP})
    code = app(create, **GUEST)
    assert "Plumber has that code" in app.refused(create, 409, **GUEST)
    app("smarthome_revoke_guest_code", code_id=code["id"])
    assert app.ids("smarthome_list_guest_codes", include_expired=True) == ["KEY-101"]
