import re
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Annotated, Literal

from pydantic import Field

from claw_services._kit import Effect, Forbidden, NotFound, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Model, Time, Title, matches, preview
from claw_services.work._dependencies import Dependent, dependants, saved, upstream

_DAYS_OF_WARNING = 14
Health = Literal["healthy", "untested", "expiring", "down", "disabled"]
Lifetime = Annotated[int, Field(ge=1, le=3650)]


class Setting(Model):
    value: Title
    choices: tuple[str, ...] | None = None
    between: tuple[int, int] | None = None  # for a whole number
    is_locked: bool = False


class Credential(Record):
    """Holds no secret, so none can reach a result, a log or a trace."""

    prefix = "KEY"

    name: Title
    keeper: Email
    version: int = 1
    lifetime_days: Lifetime = 90
    expires: date  # the last day on which it works


class Integration(Dependent):
    prefix = "INT"

    purpose: str = ""
    credential_id: str | None = None
    settings: Mapping[str, Setting] = {}
    outage: Title | None = None
    is_tested: bool = True


class LogEntry(Record):
    prefix = "LOG"

    time: Time
    subject_id: str
    text: str


class Checkup(Model):
    id: str
    name: str
    health: Health
    cause: str | None = None


class IntegrationDetail(Integration):
    health: Health
    cause: str | None = None
    needed_by: tuple[str, ...]


class Config(Service):
    """The company's integrations with other systems: their health, settings and credentials."""

    integrations: Table[Integration]
    credentials: Table[Credential]
    log: Table[LogEntry]

    @tool(Effect.READ)
    def list_integrations(self, query: str = "", health: Health | None = None) -> list[Checkup]:
        """Integrations with their health, and the cause where it is not good."""
        found = (self._checkup(each) for each in self.integrations if matches(query, each.name, each.purpose))
        return [each for each in found if health in (None, each.health)]

    @tool(Effect.READ)
    def get_integration(self, integration_id: str) -> IntegrationDetail:
        """An integration with its settings, what it depends on and what needs it."""
        integration = self.integrations.get(integration_id)
        needed_by = tuple(each.id for each in dependants(self.integrations, integration))
        return IntegrationDetail(**(vars(integration) | vars(self._checkup(integration))), needed_by=needed_by)

    @tool(Effect.READ)
    def list_credentials(self) -> list[Credential]:
        """Credentials, the first to expire first. Their secrets are never shown."""
        return sorted(self.credentials, key=lambda each: each.expires)

    @tool(Effect.READ)
    def list_log(self, subject_id: str = "") -> list[LogEntry]:
        """Changes, tests and outages, newest first; all, or those of one integration or credential."""
        if subject_id and not self.credentials.find(subject_id):
            self.integrations.get(subject_id)
        found = (each for each in self.log if subject_id in ("", each.subject_id))
        return sorted(found, key=lambda each: (each.time, each.id), reverse=True)

    @tool(Effect.WRITE)
    def update_setting(self, integration_id: str, name: Title, value: Title) -> IntegrationDetail:
        """Change one setting of an integration, which is then untested until its connection is tested."""
        integration = self.integrations.get(integration_id)
        if (setting := integration.settings.get(name)) is None:
            raise NotFound(f"{integration.name} has no such setting; it has: {', '.join(integration.settings) or '-'}")
        _require_allowed(name, setting, value)
        if value != setting.value:
            settings = {**integration.settings, name: setting.model_copy(update={"value": value})}
            self.integrations.put(integration.changed(settings=settings, is_tested=False))
            self._note(integration, f"{name} changed from {setting.value} to {value}")
        return self.get_integration(integration.id)

    @tool(Effect.WRITE)
    def set_enabled(self, integration_id: str, enabled: bool) -> Checkup:
        """Turn an integration on or off. Enable what it depends on before it, and disable what needs it before it."""
        if (integration := self.integrations.get(integration_id)).is_enabled != enabled:
            integration = saved(self.integrations, integration.changed(is_enabled=enabled))
            self._note(integration, "enabled" if enabled else "disabled")
        return self._checkup(integration)

    @tool(Effect.IRREVERSIBLE)
    def rotate_credential(self, credential_id: str) -> Credential:
        """Replace the secret of a credential that the owner keeps. The old one stops working, and the integrations
        that use it are untested until their connections are tested."""
        if (credential := self.credentials.get(credential_id)).keeper != self.owner.work_email:
            raise Forbidden(f"only its keeper, {credential.keeper}, can rotate {credential.id}")
        return self.reissue_credential(credential.id)

    @tool(Effect.WRITE)
    def test_connection(self, integration_id: str) -> Checkup:
        """Try an enabled integration's connection, and log how it went."""
        checkup = self._checkup(integration := self.integrations.get(integration_id))
        if checkup.health == "disabled":
            raise Refused(f"{integration.label} is disabled; enable it first")
        passed = checkup.health != "down"
        self._note(integration, "test passed" if passed else f"test failed: {checkup.cause}")
        return self._checkup(self.integrations.put(integration.changed(is_tested=True)) if passed else integration)

    @happening
    def issue_credential(self, name: Title, lifetime_days: Lifetime = 90, keeper: Email | None = None) -> Credential:
        """A credential is issued; by default to the owner."""
        id, keeper = self.credentials.next_id(), keeper or self.owner.work_email
        expires = self.now.date() + timedelta(days=lifetime_days)
        credential = Credential(id=id, name=name, keeper=keeper, lifetime_days=lifetime_days, expires=expires)
        return self.credentials.add(credential)

    @happening
    def reissue_credential(self, credential_id: str) -> Credential:
        """A credential's keeper rotates it."""
        credential = self.credentials.get(credential_id)
        for each in self.integrations:
            if each.credential_id == credential.id:
                self.integrations.put(each.changed(is_tested=False))
        self._note(credential, f"rotated by {credential.keeper}")
        expires = self.now.date() + timedelta(days=credential.lifetime_days)
        return self.credentials.put(credential.changed(version=credential.version + 1, expires=expires))

    @happening
    def install_integration(
        self,
        name: Title,
        purpose: str = "",
        credential_id: str = "",
        depends_on: tuple[str, ...] = (),
        settings: Mapping[str, Setting] | None = None,
    ) -> Integration:
        """An administrator sets up an integration."""
        new = Integration(id=self.integrations.next_id(), name=name, purpose=purpose, depends_on=depends_on)
        key = self.credentials.get(credential_id).id if credential_id else None
        return saved(self.integrations, new.edited(credential_id=key, settings=settings))

    @happening
    def set_outage(self, integration_id: str, cause: Title | None = None) -> Checkup:
        """The other system goes down or, with no cause, comes back."""
        integration = self.integrations.put(self.integrations.get(integration_id).changed(outage=cause))
        self._note(integration, f"outage: {cause}" if cause else "outage over")
        return self._checkup(integration)

    def _checkup(self, integration: Integration) -> Checkup:
        health, cause = self._own_health(integration)
        if health not in ("disabled", "down"):
            for needed in upstream(self.integrations, integration):
                if (theirs := self._own_health(needed)[0]) in ("disabled", "down"):
                    health, cause = "down", f"it depends on {needed.label}, which is {theirs}"
                    break
        return Checkup(id=integration.id, name=integration.name, health=health, cause=cause)

    def _own_health(self, integration: Integration) -> tuple[Health, str | None]:
        key, today = self.credentials.find(integration.credential_id or ""), self.now.date()
        if not integration.is_enabled:
            return "disabled", None
        if integration.outage:
            return "down", integration.outage
        if key and key.expires < today:
            return "down", f"{key.id} expired on {key.expires}"
        if not integration.is_tested:
            return "untested", "it has changed since its connection was last tested"
        if key and (key.expires - today).days <= _DAYS_OF_WARNING:
            return "expiring", f"{key.id} expires on {key.expires}"
        return "healthy", None

    def _note(self, subject: Record, text: str) -> None:
        self.log.add(LogEntry(id=self.log.next_id(), time=self.now, subject_id=subject.id, text=text))


def _require_allowed(name: str, setting: Setting, value: str) -> None:
    if setting.is_locked:
        raise Forbidden(f"{name} is locked by an administrator")
    if setting.choices and value not in setting.choices:
        raise Refused(f"{name} is one of {', '.join(setting.choices)}, not {preview(value)}")
    if setting.between:
        least, most = setting.between
        if not (re.fullmatch(r"-?[0-9]+", value) and least <= int(value) <= most):
            raise Refused(f"{name} is a whole number from {least} to {most}")
