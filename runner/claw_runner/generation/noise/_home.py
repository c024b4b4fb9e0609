"""Small purchases, and what the phone and the house keep."""

from datetime import timedelta

from claw_runner.generation._noise_kind import Noise
from claw_runner.generation._scene import Json, Scene
from claw_runner.generation.noise._wording import Wording, own

_REFERENCE, _MOST_A_MONTH = "Contactless purchase", 750


def small_purchase(scene: Scene) -> None:
    merchant, least, most = Wording(scene).parts("purchase")
    month, earlier = f"{scene.now:%Y-%m}", scene.records("banking.transactions", reference=_REFERENCE)
    # However noisy the world, the card keeps room for the storylines.
    if -sum(each["amount"] for each in earlier if each["time"].startswith(month)) < _MOST_A_MONTH:
        purchase: Json = {"merchant": merchant, "amount": scene.amount(int(least), int(most)), "reference": _REFERENCE}
        scene.do("banking_charge", account_id=scene.account("credit"), **purchase)


def snapshot(scene: Scene) -> None:
    words = Wording(scene)
    for caption in words.several("photo", 1, 2):
        scene.do("photos_take_photo", caption=caption, place=scene.persona.city)


def pulse(scene: Scene) -> None:
    scene.do("health_log_measurement", metric="resting_pulse", value=scene.random.randint(60, 72))


def stretch(scene: Scene) -> None:
    minutes = scene.pick(10, 15, 20)
    scene.do("health_log_workout", activity="yoga", start=scene.now - timedelta(minutes=minutes), minutes=minutes)


def cupboard_reading(scene: Scene) -> None:
    id = own(scene, "smarthome.devices", "smarthome_install_device", "Linen sensor", room="Cupboard", kind="sensor")
    readings = {"celsius": scene.random.randint(38, 46) / 2, "humidity_percent": scene.random.randint(40, 55)}
    scene.do("smarthome_report_readings", device_id=id, readings=readings)


def radio(scene: Scene) -> None:
    id = own(scene, "smarthome.devices", "smarthome_install_device", "Old radio", room="Box room", kind="plug")
    for is_on in (True, False):
        scene.do("smarthome_set_device", device_id=id, settings={"is_on": is_on})


def oven_alarm(scene: Scene) -> None:
    if not scene.records("alarms.alarms", label="Oven"):
        id = scene.do("alarms_create_alarm", at=f"{scene.now + timedelta(minutes=40):%H:%M}", label="Oven")["id"]
        scene.do("alarms_switch_alarm", alarm_id=id, on=False)


def mild_forecast(scene: Scene) -> None:
    city, day = scene.persona.city, scene.now.date()
    if not scene.records("weather.forecasts", city=city, day=day):
        low = 12 - 2 * abs(day.month - 7) + scene.random.randint(0, 3)
        figures: Json = {"low_c": low, "high_c": low + 7, "rain_percent": scene.pick(0, 10, 20), "wind_kmh": 12}
        scene.do("weather_issue_forecast", city=city, day=day, sky=scene.pick("sunny", "cloudy"), **figures)
    scene.note("weather", "view", f"Today in {city}")


NOISES = (
    Noise(small_purchase, weight=6),
    Noise(snapshot, ("photos",), weight=1.5),
    Noise(pulse, ("health",), weight=0.6),
    Noise(stretch, ("health",), weight=0.5),
    Noise(cupboard_reading, ("smarthome",), weight=0.3),
    Noise(radio, ("smarthome",), weight=0.4),
    Noise(oven_alarm, ("alarms",), weight=0.2),
    Noise(mild_forecast, ("weather",), weight=0.6),
)
