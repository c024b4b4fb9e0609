import pytest

IRON, HAY_FEVER = "MED-101", "MED-102"


def test_a_week_sums_workouts_and_averages_measurements(app):
    assert app("health_get_week", day="2026-03-08") == {
        "monday": "2026-03-02",
        "n_workouts": 3,
        "active_minutes": 130,
        "km": {"run": 14.3},
        "averages": {"weight_kg": 63.4, "resting_pulse": 57.5, "steps": 16840},
    }


def test_measurements_are_plausible_and_steps_have_one_figure_a_day(app):
    assert "20 to 350" in app.refused("health_log_measurement", 422, metric="weight_kg", value=630)
    assert "to come" in app.refused("health_log_measurement", 409, metric="steps", value=1, time="2026-03-11T08:00")
    app("health_log_measurement", metric="steps", value=9000, time="2026-03-09T23:00")
    app("health_delete_measurement", measurement_id="MEA-104")
    assert [each["value"] for each in app.items("health_list_measurements", metric="steps")] == [9000]


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"km": 50}, 422, "26 km/h"),
        ({"activity": "yoga"}, 422, "no distance"),
        ({"start": "2026-03-10T08:45"}, 409, "to come"),
        ({"start": "2026-03-07T10:00"}, 409, "WKT-104"),
    ],
)
def test_a_workout_must_be_possible(app, change, status, words):
    run = {"activity": "run", "start": "2026-03-10T06:00", "minutes": 30, "km": 5}
    assert words in app.refused("health_log_workout", status, **run | change)
    logged = app("health_log_workout", **run)
    app("health_delete_workout", workout_id="WKT-104")
    assert app.items("health_list_workouts", since="2026-03-07") == [logged]


def test_doses_keep_their_gap(app):
    assert app.items("health_list_medications")[0]["next_dose_from"] == "2026-03-11T03:15:00"
    assert "20 hours" in app.refused("health_log_dose", 409, medication_id=IRON)
    assert "20 hours" in app.refused("health_log_dose", 409, medication_id=IRON, time="2026-03-07T20:00")
    app.wait(days=1)
    dose = app("health_log_dose", medication_id=IRON)
    assert app.items("health_list_doses", medication_id=IRON)[0] == dose
    assert app.record("health.medications", IRON)["doses_left"] == 8


def test_refills_are_counted_and_not_given_early(app):
    assert "no refills" in app.refused("health_request_refill", 409, medication_id=HAY_FEVER)
    assert app("health_request_refill", medication_id=IRON)["refills_left"] == 1
    assert "already" in app.refused("health_request_refill", 409, medication_id=IRON)
    assert app.happen("health_dispense_refill", medication_id=IRON)["doses_left"] == 37
    assert "too early" in app.refused("health_request_refill", 409, medication_id=IRON)


def test_a_prescription_runs_out_and_is_renewed(app):
    terms = {"name": "Drops", "instructions": "Once", "min_gap_hours": 4, "doses_per_pack": 1}
    drops = app.happen("health_prescribe", **terms)
    app("health_log_dose", medication_id=drops["id"])
    assert "no doses" in app.refused("health_log_dose", 409, medication_id=drops["id"])
    assert app.happen("health_prescribe", **terms) == drops


def test_an_appointment_is_in_the_calendar_until_cancelled(app):
    booked = app("health_book_appointment", slot_id="SLOT-102", reason="Tiredness")
    assert app.record("calendar.events", booked["event_id"])["end"] == "2026-03-12T16:55:00"
    assert app.ids("health_list_slots", query="GP") == ["SLOT-101", "SLOT-104"]
    assert "SLOT-102" in app.refused("health_book_appointment", 409, slot_id="SLOT-104", reason="Knee")
    app("health_cancel_appointment", slot_id="SLOT-102")
    assert app.record("calendar.events", booked["event_id"]) is None
    assert app.ids("health_list_slots", booked=True) == []


def test_only_the_clinic_cancels_at_short_notice(app):
    slot = app.happen("health_open_slot", clinic="Wharf", clinician="Dr Vale", kind="GP", start="2026-03-10T10:00")
    booked = app("health_book_appointment", slot_id=slot["id"], reason="Cough")
    assert "notice" in app.refused("health_cancel_appointment", 409, slot_id=slot["id"])
    app.happen("health_withdraw_slot", slot_id=slot["id"])
    assert app.record("calendar.events", booked["event_id"]) is None
    app.wait(days=2)
    assert "past" in app.refused("health_book_appointment", 409, slot_id="SLOT-101", reason="Cough")
