WORK, CLUB, EARLY, SPENT = "ALM-101", "ALM-102", "ALM-104", "ALM-105"


def test_alarms_are_listed_by_their_next_ring(app):
    rings = [each.get("next_ring") for each in app.items("alarms_list_alarms")]
    assert rings == ["2026-03-11T06:45:00", "2026-03-11T19:30:00", "2026-03-14T07:45:00", None, None]


def test_an_alarm_with_no_days_rings_once(app):
    alarm = app("alarms_create_alarm", at="8:00")
    assert (alarm["at"], alarm["day"]) == ("08:00", "2026-03-11")
    app.wait(days=1)
    assert "next_ring" not in app("alarms_update_alarm", alarm_id=alarm["id"], label="Parcel")
    assert app("alarms_switch_alarm", alarm_id=alarm["id"], on=True)["next_ring"] == "2026-03-12T08:00:00"


def test_an_alarm_needs_a_real_time_ahead(app):
    assert "24-hour" in app.refused("alarms_create_alarm", 422, at="7pm")
    assert "past" in app.refused("alarms_create_alarm", 409, at="08:00", day="2026-03-10")
    assert "not both" in app.refused("alarms_create_alarm", 422, at="08:00", day="2026-03-12", repeat=["mon"])


def test_no_two_alarms_are_alike(app):
    assert EARLY in app.refused("alarms_create_alarm", 409, at="05:45", repeat=["thu", "tue", "tue"])
    assert CLUB in app.refused("alarms_update_alarm", 409, alarm_id=SPENT, at="07:45", repeat=["sat"])
    app("alarms_delete_alarm", alarm_id=CLUB)
    assert "day" not in app("alarms_update_alarm", alarm_id=SPENT, at="07:45", repeat=["sat"])
    assert app("alarms_update_alarm", alarm_id=EARLY, at="06:00")["next_ring"] == "2026-03-12T06:00:00"


def test_a_repeating_alarm_skips_one_ring_at_a_time(app):
    assert app("alarms_skip_next_ring", alarm_id=CLUB)["next_ring"] == "2026-03-21T07:45:00"
    assert "already skips" in app.refused("alarms_skip_next_ring", 409, alarm_id=CLUB)
    app.wait(days=4)
    assert app("alarms_skip_next_ring", alarm_id=CLUB)["next_ring"] == "2026-03-28T07:45:00"
    assert app("alarms_switch_alarm", alarm_id=CLUB, on=True)["next_ring"] == "2026-03-21T07:45:00"
    app("alarms_switch_alarm", alarm_id=WORK, on=False)
    assert "is off" in app.refused("alarms_skip_next_ring", 409, alarm_id=WORK)
