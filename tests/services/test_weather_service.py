SNOW = {"day": "2026-03-12", "sky": "snow", "low_c": -3, "high_c": 1, "rain_percent": 90, "wind_kmh": 20}
GALE = {"hazard": "wind", "start": "2026-03-12T06:00", "end": "2026-03-12T18:00", "advice": "Stay in."}


def test_forecasts_cover_some_cities_for_ten_days(app):
    assert [each["city"] for each in app.items("weather_list_cities")] == ["Amsterdam", "Bristol", "London", "Ludlow"]
    assert app.ids("weather_get_forecast") == [f"FCT-{n}" for n in range(101, 111)]
    assert app.items("weather_get_forecast", city="ludlow", day="2026-03-16")[0]["high_c"] == 14
    assert "to 2026-03-19" in app.refused("weather_get_forecast", 409, city="Amsterdam", day="2026-03-24")
    assert "not covered" in app.refused("weather_get_forecast", 404, city="Paris")


def test_a_revision_replaces_the_forecast(app):
    revised = app.happen("weather_issue_forecast", city="bristol", **SNOW)
    assert app.items("weather_get_forecast", day="2026-03-12") == [revised]


def test_five_different_places_can_be_saved(app):
    assert "PLC-101" in app.refused("weather_save_place", 409, city="bristol")
    for city in ("Bath", "York", "Hull"):
        app.happen("weather_issue_forecast", city=city, **SNOW)
        app("weather_save_place", city=city)
    assert "at most 5" in app.refused("weather_save_place", 409, city="London")
    app("weather_remove_place", place_id="PLC-102")
    assert [each["city"] for each in app.items("weather_list_places")] == ["Bristol", "Bath", "York", "Hull"]


def test_a_warning_is_mailed_from_the_chosen_level(app):
    app.happen("weather_issue_warning", city="Bristol", level="yellow", **GALE)
    app("weather_set_alerts", place_id="PLC-102", from_level="amber")
    app.happen("weather_issue_warning", city="Ludlow", level="red", **GALE)
    app("weather_set_alerts", place_id="PLC-101", from_level="off")
    app.happen("weather_issue_warning", city="Bristol", level="red", **GALE)
    mails = app.items("gmail_list_messages", query="alerts@weather.example")
    assert [each["subject"] for each in mails] == ["Red wind warning for Ludlow"]


def test_warnings_lapse_or_are_lifted(app):
    assert app.ids("weather_list_warnings") == ["WRN-102", "WRN-101"]
    app.wait(days=3)
    assert app.ids("weather_list_warnings", city="Ludlow") == []
    app.happen("weather_lift_warning", warning_id="WRN-102")
    assert app.ids("weather_list_warnings") == []
