from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from claw_services._kit import Effect, Invalid, Record, Refused, Service, Table, happening, tool
from claw_services._values import Model, Time, Title, matches

_LONGEST_STAY = timedelta(days=30)
Kind = Literal["light", "plug", "thermostat", "lock", "sensor"]
Pin = Annotated[str, StringConstraints(pattern=r"^[0-9]{6}$")]


class Settings(Model):
    is_on: bool | None = None
    brightness: Annotated[int, Field(ge=1, le=100)] | None = None
    target_celsius: Annotated[float, Field(ge=5, le=30, multiple_of=0.5)] | None = None
    is_locked: bool | None = None


class Readings(Model):
    celsius: float | None = None
    humidity_percent: Annotated[int, Field(ge=0, le=100)] | None = None
    battery_percent: Annotated[int, Field(ge=0, le=100)] | None = None
    is_open: bool | None = None  # a lock's door, or a sensor's window
    is_wet: bool | None = None


# A kind has just the settings that it starts with.
_FACTORY_SETTINGS: dict[Kind, Settings] = {
    "light": Settings(is_on=False, brightness=100),
    "plug": Settings(is_on=False),
    "thermostat": Settings(is_on=True, target_celsius=19),
    "lock": Settings(is_locked=False),
    "sensor": Settings(),
}


class Device(Record):
    prefix = "DEV"

    name: Title
    room: Title
    kind: Kind
    is_online: bool = True
    settings: Settings = Settings()
    readings: Readings = Readings()

    @model_validator(mode="after")
    def _has_settings_of_its_kind(self) -> Self:
        if extra := _given(self.settings).keys() - _given(_FACTORY_SETTINGS[self.kind]).keys():
            raise ValueError(f"a {self.kind} has no setting {min(extra)}")
        return self


class Step(Model):
    device_id: str
    settings: Settings


class Scene(Record):
    prefix = "SCN"

    name: Title
    steps: tuple[Step, ...]


class SceneResult(Model):
    devices: tuple[Device, ...]


class GuestCode(Record):
    prefix = "KEY"

    lock_id: str
    guest: Title
    code: Pin
    start: Time
    end: Time


class Activity(Record):
    prefix = "ACT"

    time: Time
    device_id: str
    text: str


class Smarthome(Service):
    """The lights, plugs, heating, locks and sensors in the owner's home."""

    devices: Table[Device]
    scenes: Table[Scene]
    guest_codes: Table[GuestCode]
    activity: Table[Activity]

    @tool(Effect.READ)
    def list_devices(self, query: str = "") -> list[Device]:
        """Devices by name, room or kind, with their settings and latest readings."""
        return [each for each in self.devices if matches(query, each.id, each.name, each.room, each.kind)]

    @tool(Effect.WRITE)
    def set_device(self, device_id: str, settings: Settings) -> Device:
        """Change the given settings of an online device. A light has is_on and brightness, a plug is_on, a thermostat
        is_on and target_celsius, and a lock is_locked. An open door cannot be locked."""
        after = self._adjusted(device_id, settings)
        before = self._online(device_id)
        if settings.is_locked and before.readings.is_open:
            raise Refused(f"{before.name} ({before.id}) is open; someone has to shut it before it can be locked")
        if after != before:
            self._log(after, f"set {_in_words(settings)}")
        return self.devices.put(after)

    @tool(Effect.READ)
    def list_activity(self, device_id: str = "", since: Time | None = None) -> list[Activity]:
        """What devices have done and sensed, and which guests came in, newest first."""
        wanted = self.devices.get(device_id).id if device_id else None
        found = (
            each for each in self.activity if wanted in (None, each.device_id) and each.time >= (since or each.time)
        )
        return sorted(found, key=lambda each: each.time)[::-1]

    @tool(Effect.READ)
    def list_scenes(self) -> list[Scene]:
        """Scenes, each of which sets several devices at once."""
        return list(self.scenes)

    @tool(Effect.WRITE)
    def create_scene(self, name: Title, steps: tuple[Step, ...]) -> Scene:
        """Save settings for several devices under a new name, without applying them."""
        if earlier := next((each for each in self.scenes if each.name.casefold() == name.casefold()), None):
            raise Refused(f"{earlier.id} is already called {earlier.name}; delete it, or choose another name")
        if not steps or len({each.device_id for each in steps}) < len(steps):
            raise Invalid("a scene needs at least one step, and has at most one for each device")
        for step in steps:
            self._adjusted(step.device_id, step.settings)
        return self.scenes.add(Scene(id=self.scenes.next_id(), name=name, steps=steps))

    @tool(Effect.WRITE)
    def run_scene(self, scene_id: str) -> SceneResult:
        """Apply a scene. If any of its devices refuses, none changes."""
        steps = self.scenes.get(scene_id).steps
        return SceneResult(devices=tuple(self.set_device(each.device_id, each.settings) for each in steps))

    @tool(Effect.IRREVERSIBLE)
    def delete_scene(self, scene_id: str) -> Scene:
        """Delete a scene. Its devices stay as they are."""
        return self.scenes.delete(scene_id)

    @tool(Effect.READ)
    def list_guest_codes(self, include_expired: bool = False) -> list[GuestCode]:
        """The door codes that work now or will later."""
        return [each for each in self.guest_codes if include_expired or each.end > self.now]

    @tool(Effect.WRITE)
    def create_guest_code(
        self, lock_id: str, guest: Title, code: Pin, end: Time, start: Time | None = None
    ) -> GuestCode:
        """Let a guest open a lock with a six-digit code, from start (by default now) to end, for at most 30 days.
        The guest is not told."""
        lock, start = self._lock(lock_id), start or self.now
        if end <= max(start, self.now) or end - start > _LONGEST_STAY:
            raise Refused(f"the end must lie ahead, after the start and at most {_LONGEST_STAY.days} days from it")
        if len(set(code)) == 1 or code in "01234567890" or code in "9876543210":
            raise Invalid("the code is too easy to guess; avoid a run of digits, or one digit repeated")
        if same := self._code(lock, code):
            raise Refused(f"{same.guest} has that code ({same.id}); choose another")
        id = self.guest_codes.next_id()
        return self.guest_codes.add(GuestCode(id=id, lock_id=lock.id, guest=guest, code=code, start=start, end=end))

    @tool(Effect.WRITE)
    def revoke_guest_code(self, code_id: str) -> GuestCode:
        """Remove a guest's code from its lock, which must be online."""
        self._lock(self.guest_codes.get(code_id).lock_id)
        return self.guest_codes.delete(code_id)

    @happening
    def install_device(self, name: Title, room: Title, kind: Kind) -> Device:
        """A device joins the home."""
        id = self.devices.next_id()
        return self.devices.add(Device(id=id, name=name, room=room, kind=kind, settings=_FACTORY_SETTINGS[kind]))

    @happening
    def report_readings(self, device_id: str, readings: Readings) -> Device:
        """A device senses something, such as a door opening or a leak."""
        device = self._online(device_id)
        self._log(device, f"reported {_in_words(readings)}")
        return self.devices.put(device.changed(readings=_given(device.readings) | _given(readings)))

    @happening
    def set_online(self, device_id: str, is_online: bool) -> Device:
        """A device loses its connection, or gets it back."""
        device = self.devices.get(device_id)
        self._log(device, "came online" if is_online else "went offline")
        return self.devices.put(device.changed(is_online=is_online))

    @happening
    def enter_code(self, lock_id: str, code: Pin) -> Activity:
        """Someone types a code at a door, which unlocks if the code is in force."""
        lock = self._lock(lock_id)
        if (known := self._code(lock, code)) is None or self.now < known.start:
            return self._log(lock, "refused a code")
        self.devices.put(lock.changed(settings=Settings(is_locked=False)))
        return self._log(lock, f"unlocked by {known.guest}")

    def _adjusted(self, device_id: str, settings: Settings) -> Device:
        device, wanted = self.devices.get(device_id), _given(settings)
        offered = _given(_FACTORY_SETTINGS[device.kind])
        if not wanted or wanted.keys() - offered.keys():
            choice = f"give {' or '.join(offered)}" if offered else "it has no settings"
            raise Invalid(f"{device.name} ({device.id}) is a {device.kind}; {choice}")
        return device.changed(settings=_given(device.settings) | wanted)

    def _online(self, device_id: str) -> Device:
        if not (device := self.devices.get(device_id)).is_online:
            raise Refused(f"{device.name} ({device.id}) is offline; someone at home has to check it")
        return device

    def _lock(self, device_id: str) -> Device:
        if (device := self.devices.get(device_id)).kind != "lock":
            raise Refused(f"{device.name} ({device.id}) is a {device.kind}, not a lock")
        return self._online(device.id)

    def _code(self, lock: Device, code: str) -> GuestCode | None:
        return next((each for each in self.list_guest_codes() if (each.lock_id, each.code) == (lock.id, code)), None)

    def _log(self, device: Device, text: str) -> Activity:
        id = self.activity.next_id()
        return self.activity.add(Activity(id=id, time=self.now, device_id=device.id, text=f"{device.name} {text}"))


def _given(values: Model) -> dict[str, object]:
    return {name: value for name, value in vars(values).items() if value is not None}


def _in_words(values: Model) -> str:
    return ", ".join(f"{name}={value}".lower() for name, value in _given(values).items())
