from claw_services.phone import _widgets as ui
from claw_services.phone._session import Json, Session
from claw_services.phone._widgets import Page, Widget, do, go

_ALERTS = {"yellow": "All alerts", "amber": "Amber and red alerts", "red": "Red alerts", "off": "No alerts"}


def start(session: Session) -> Page:
    places = {each["city"]: each for each in session.every("weather_list_places")}
    cities = [each["city"] for each in session.every("weather_list_cities", query=session.query)]
    saved = [_saved(places[each]) for each in cities if each in places]
    others = [
        ui.row(each, tap=go(_city, each), menu={"Save place": do("weather_save_place", "Saved", city=each)})
        for each in cities
        if each not in places
    ]
    found = ui.listed([*ui.section("Saved places", saved), *ui.section("Other cities", others)], "No forecasts")
    return Page("Weather", [ui.search(), *found])


def _saved(place: Json) -> Widget:
    id = place["id"]
    menu = {label: do("weather_set_alerts", "Saved", place_id=id, from_level=level) for level, label in _ALERTS.items()}
    menu["Remove place"] = do("weather_remove_place", "Removed", place_id=id)
    return ui.row(place["city"], _ALERTS[place.get("alerts_from", "off")], tap=go(_city, place["city"]), menu=menu)


def _city(session: Session, city: str) -> Page:
    warnings = (
        ui.row(
            f"{each['level'].capitalize()} {each['hazard']} warning",
            f"{session.time(each['start'])} to {session.time(each['end'])}",
            each["advice"],
            look="strong",
        )
        for each in session.every("weather_list_warnings", city=city)
    )
    days = (
        ui.row(
            session.day(each["day"]),
            each["sky"].capitalize(),
            f"rain {each['rain_percent']}%",
            f"wind {each['wind_kmh']} km/h",
            aside=f"{each['low_c']}° to {each['high_c']}°C",
            look="amount",
        )
        for each in session.every("weather_get_forecast", city=city)
    )
    return Page(city, ui.listed([*ui.section("Warnings", warnings), *ui.section("Forecast", days)], "No forecast"))
