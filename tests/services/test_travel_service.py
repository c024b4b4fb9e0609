import pytest

CARD, FLIGHT, NEARLY_FULL = "ACC-103", "DEP-101", "DEP-103"
STAY = {"check_in": "2026-03-23", "check_out": "2026-03-25"}
SAVER = {"fare": "saver", "account_id": CARD}


def test_departures_are_found_by_route_and_day(app):
    route = {"origin": "bristol", "destination": "amsterdam"}
    assert app.ids("travel_search_departures", **route, day="2026-03-23") == [FLIGHT, "DEP-102"]
    times = {"departs": "2026-03-10T10:00", "arrives": "2026-03-10T17:00"}
    sale = {"mode": "train", "carrier": "Coastline", "seats": 9, "prices": {"saver": 60, "flexible": 90}}
    train = app.happen("travel_schedule_departure", **route, **times, **sale)
    assert app.items("travel_search_departures", **route, mode="train") == [train]
    app.wait(hours=1)
    assert app.items("travel_search_departures", **route, mode="train") == []
    assert "left at" in app.refused("travel_book_ticket", 409, departure_id=train["id"], **SAVER)


def test_a_ticket_takes_seats_and_money_and_shows_in_the_calendar(app):
    ticket = app("travel_book_ticket", departure_id=NEARLY_FULL, **SAVER, travellers=["Tessa Marlow", "Jonah Beckett"])
    assert (app.balance(CARD), app.items("travel_list_bookings")) == (-568.45, [ticket])
    assert app("calendar_get_event", event_id=ticket["event_id"])["start"] == "2026-03-24T06:05:00"
    again = {"departure_id": NEARLY_FULL, **SAVER}
    assert "already has a seat" in app.refused("travel_book_ticket", 409, **again)
    assert "0 seats left" in app.refused("travel_book_ticket", 409, **again, travellers=["Priya Nair"])
    assert "once" in app.refused("travel_book_ticket", 422, **again, travellers=["Al", "al"])


@pytest.mark.parametrize(
    ("fare", "delay", "balance"), [("flexible", 1, -312.45), ("saver", 179, -386.45), ("saver", 180, -312.45)]
)
def test_a_cancellation_refunds_a_flexible_fare_or_a_long_delay(app, fare, delay, balance):
    ticket = app("travel_book_ticket", departure_id=FLIGHT, fare=fare, account_id=CARD)
    app.happen("travel_delay_departure", departure_id=FLIGHT, minutes=delay)
    app("travel_cancel_booking", booking_id=ticket["id"])
    assert (app.balance(CARD), app("travel_get_departure", departure_id=FLIGHT)["seats_left"]) == (balance, 31)
    assert app.record("calendar.events", ticket["event_id"]) is None
    assert "already cancelled" in app.refused("travel_cancel_booking", 409, booking_id=ticket["id"])


def test_a_past_booking_cannot_be_cancelled(app):
    assert app.ids("travel_list_bookings", include_past=True) == ["BKG-101"]
    assert "started" in app.refused("travel_cancel_booking", 409, booking_id="BKG-101")


def test_a_carrier_delays_and_cancels(app):
    app.happen("travel_change_departure", departure_id=FLIGHT, prices={"saver": 80, "flexible": 150})
    ticket = app("travel_book_ticket", departure_id=FLIGHT, **SAVER)
    app.happen("travel_delay_departure", departure_id=FLIGHT, minutes=45)
    assert app.record("calendar.events", ticket["event_id"])["start"] == "2026-03-23T11:05:00"
    app.happen("travel_cancel_departure", departure_id=FLIGHT)
    assert (app.items("travel_list_bookings")[0]["refunded"], app.balance(CARD)) == (80, -312.45)
    subjects = [each["subject"] for each in app.items("gmail_list_messages", query="BKG-102")]
    assert subjects == ["BKG-102 is cancelled", "BKG-102 is delayed"]
    assert "is cancelled" in app.refused("travel_book_ticket", 409, departure_id=FLIGHT, **SAVER)


def test_a_room_must_be_free_on_every_night(app):
    def offers():
        found = app.items("travel_search_hotels", query="amsterdam", **STAY, guests=2)
        return [(each["room_id"], each["rooms_left"], each["stay_prices"]["saver"]) for each in found]

    assert offers() == [("ROOM-101", 1, 284), ("ROOM-103", 4, 472)]
    stay = app("travel_book_room", room_id="ROOM-101", **STAY, fare="flexible", account_id=CARD)
    assert (app.balance(CARD), offers()) == (-648.45, [("ROOM-103", 4, 472)])
    assert app.record("calendar.events", stay["event_id"])["end"] == "2026-03-23T15:15:00"
    assert "night of 2026-03-24" in app.refused("travel_book_room", 409, room_id="ROOM-101", **STAY, **SAVER)
    app("travel_cancel_booking", booking_id=stay["id"])
    app.happen("travel_take_rooms", room_id="ROOM-103", night="2026-03-23", count=4)
    assert offers() == [("ROOM-101", 1, 284)]


def test_a_stay_has_sensible_dates_and_fits_the_room(app):
    facts = {"hotel": "Dune Inn", "address": "Naaldwijk", "description": "Single", "sleeps": 1, "count": 2}
    room = {"room_id": app.happen("travel_add_room", **facts, prices={"saver": 50, "flexible": 60})["id"], **SAVER}
    assert "sleeps 1" in app.refused("travel_book_room", 409, **room, **STAY, travellers=["Al", "Bo"])
    assert "past" in app.refused("travel_book_room", 409, **room, check_in="2026-03-09", check_out="2026-03-11")
    assert "1 to 30" in app.refused("travel_book_room", 422, **room, check_in="2026-03-11", check_out="9999-03-11")
