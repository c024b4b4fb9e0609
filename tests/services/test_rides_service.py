import pytest

CARD = "ACC-103"
COMMUTE = {"origin": "home", "destination": "work"}
RIDE = {**COMMUTE, "vehicle_id": "VEH-101", "account_id": CARD}
NOON = "2026-03-10T12:00"


def prices(app, **arguments):
    return [(each["vehicle"], each["price"]) for each in app.items("rides_list_quotes", **COMMUTE, **arguments)]


def test_quotes_follow_the_route_the_seats_and_the_surge(app):
    assert prices(app, pickup=NOON) == [("Standard", 9.66), ("Van", 14.16), ("Executive", 16.78)]
    app.happen("rides_add_vehicle_class", name="Minibus", seats=12, base_fare=10, per_km=2, per_minute=0.5)
    app.happen("rides_announce_surge", start=NOON, end="2026-03-10T13:00", multiplier=2)
    assert prices(app, pickup=NOON, passengers=5) == [("Van", 28.32), ("Minibus", 52.40)]
    assert prices(app, pickup="2026-03-10T13:00", passengers=8) == [("Minibus", 26.20)]


def test_a_ride_is_charged_shown_and_rated_once_it_is_over(app):
    ride = app("rides_book_ride", **RIDE)
    which = {"ride_id": ride["id"]}
    assert app.balance(CARD) == -323.01
    assert app("calendar_get_event", event_id=ride["event_id"])["end"] == "2026-03-10T09:25:00"
    app.happen("rides_assign_driver", **which, driver="Carys")
    app.wait(minutes=5)
    assert "under_way" in app.refused("rides_cancel_ride", 409, **which)
    assert "under_way" in app.refused("rides_rate_ride", 409, **which, stars=4)
    app.wait(minutes=20)
    assert app.items("rides_list_rides")[0]["state"] == "completed"
    app("rides_rate_ride", **which, stars=4)
    assert app("rides_get_ride", **which)["stars"] == 4
    assert "already" in app.refused("rides_rate_ride", 409, **which, stars=5)


def test_rides_keep_to_seats_notice_and_range_and_never_overlap(app):
    assert "seats 4" in app.refused("rides_book_ride", 409, **RIDE, passengers=5)
    for pickup in ("2026-03-10T09:04", "2026-04-09T09:01"):
        assert "pickup must be" in app.refused("rides_book_ride", 409, **RIDE, pickup=pickup)
    assert "200 km" in app.refused("rides_list_quotes", 409, origin="home", destination="PLC-116")
    app("rides_book_ride", **RIDE, pickup=NOON)
    assert "overlaps RIDE-103" in app.refused("rides_book_ride", 409, **RIDE, pickup="2026-03-10T12:13")
    app("rides_book_ride", **RIDE, pickup="2026-03-10T12:14")


@pytest.mark.parametrize(("minutes", "balance"), [(120, -312.45), (121, -317.45)])
def test_cancelling_within_the_last_hour_costs_a_fee(app, minutes, balance):
    ride = app("rides_book_ride", **RIDE, pickup=NOON)
    app.wait(minutes=minutes)
    app("rides_cancel_ride", ride_id=ride["id"])
    assert (app.balance(CARD), app.record("calendar.events", ride["event_id"])) == (balance, None)
    app("rides_book_ride", **RIDE, pickup=NOON)


def test_a_ride_that_the_firm_drops_costs_nothing(app):
    app.happen("rides_drop_ride", ride_id=app("rides_book_ride", **RIDE)["id"])
    assert app.balance(CARD) == -312.45
