import pytest

COMMUTE = {"origin": "home", "destination": "work"}


def test_places_are_found_by_words_and_by_distance(app):
    assert app.ids("maps_search_places", query="pharmacy") == ["PLC-111", "PLC-110"]
    near = {"place": "home", "query": "pharmacy"}
    assert [each["straight_km"] for each in app.items("maps_search_nearby", **near)] == [0.32, 1.82]
    assert app.ids("maps_search_nearby", **near, within_km=1) == ["PLC-110"]
    assert app.ids("maps_search_nearby", **near, open_at="2026-03-15T12:00") == ["PLC-111"]


@pytest.mark.parametrize(
    ("moment", "is_open"), [("14T23:00", True), ("15T01:59", True), ("15T02:00", False), ("16T01:00", False)]
)
def test_hours_past_midnight_belong_to_the_day_before(app, moment, is_open):
    bar = app.happen("maps_add_place", name="Owl", category="bar", address="Dock", latitude=51.44, longitude=-2.61)
    app.happen(
        "maps_change_hours", place_id=bar["id"], hours={"opens": "18:00", "closes": "02:00", "closed_on": ["sun"]}
    )
    route = app("maps_get_route", origin="home", destination=bar["id"], arrive_by=f"2026-03-{moment}")
    assert route["is_open_on_arrival"] is is_open


@pytest.mark.parametrize(
    ("mode", "leave_at", "minutes"),
    [
        ("walk", "10T09:00", 56),
        ("cycle", "10T09:00", 19),
        ("transit", "10T09:00", 27),
        ("drive", "10T09:00", 20),
        ("drive", "10T09:30", 14),
        ("drive", "14T09:00", 14),
    ],
)
def test_a_route_follows_from_distance_mode_and_rush_hour(app, mode, leave_at, minutes):
    route = app("maps_get_route", **COMMUTE, mode=mode, leave_at=f"2026-03-{leave_at}")
    assert (route["km"], route["minutes"]) == (4.6, minutes)


def test_arrive_by_gives_the_latest_time_to_leave(app):
    assert app("maps_get_route", **COMMUTE, arrive_by="2026-03-11T09:00")["leave"] == "2026-03-11T08:40:00"
    assert app("maps_get_route", **COMMUTE, arrive_by="2026-03-11T07:45")["leave"] == "2026-03-11T07:29:00"


def test_impossible_routes_are_refused(app):
    assert "up to 50 km" in app.refused("maps_get_route", 409, origin="home", destination="mum", mode="walk")
    assert "both" in app.refused("maps_get_route", 422, origin="home", destination="PLC-101")
    app.refused("maps_get_route", 422, **COMMUTE, leave_at="2026-03-11T08:00", arrive_by="2026-03-11T09:00")
    assert "maps_search_places" in app.refused("maps_get_route", 404, origin="home", destination="the moon")


def test_an_incident_delays_the_routes_that_pass_it_while_it_lasts(app):
    app.happen(
        "maps_report_incident", description="Crash", place_id="PLC-105", delay_minutes=25, end="2026-03-10T09:10"
    )
    assert app.ids("maps_list_incidents") == ["INC-101", "INC-102"]
    route = app("maps_get_route", **COMMUTE)
    assert (route["minutes"], route["incidents"]) == (45, ["Crash"])
    assert app("maps_get_route", **COMMUTE, mode="cycle")["incidents"] == []
    assert app("maps_get_route", origin="home", destination="PLC-106")["incidents"] == []
    app.wait(minutes=10)
    assert (app("maps_get_route", **COMMUTE)["minutes"], app.ids("maps_list_incidents")) == (20, ["INC-101"])


def test_a_label_names_one_place(app):
    assert app("maps_save_place", label="Work", place_id="PLC-103")["id"] == "SAV-102"
    assert app("maps_get_place", place="work")["name"] == "Avonside University"
    assert "id" in app.refused("maps_save_place", 409, label="PLC-101", place_id="PLC-103")
    app("maps_remove_saved_place", label="work")
    assert app.ids("maps_list_saved_places") == ["SAV-101", "SAV-103"]
    app.refused("maps_remove_saved_place", 404, label="work")
