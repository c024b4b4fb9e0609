"""The apps there are. Each is imported when it is first opened."""

from importlib import import_module

from claw_services.phone._widgets import View

TITLES = {
    "sms": "Messages",
    "contacts": "Contacts",
    "alarms": "Alarms",
    "photos": "Photos",
    "wechat": "WeChat",
    "calendar": "Calendar",
    "banking": "Bank",
    "smarthome": "Smart Home",
    "health": "Health",
    "todo": "To Do",
    "notes": "Notes",
    "gmail": "Mail",
    "weather": "Weather",
}


def first_view(app: str) -> View:
    view: View = import_module(f"claw_services.phone.apps._{app}").start
    return view
