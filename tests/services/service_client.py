"""The bundled world, as a service's tests use it."""

from collections import defaultdict
from datetime import timedelta
from functools import cache

from claw_datasets._bundled import BUNDLED_WORLDS, DEFAULT_WORLD
from claw_services import World
from claw_services.core._blueprint import Blueprint

EXERCISED = defaultdict(set)  # by test module, the operations that succeeded


@cache
def blueprint():
    return Blueprint.open(BUNDLED_WORLDS / DEFAULT_WORLD)


class Client:
    def __init__(self, module):
        self.world, self._exercised = World(blueprint()), EXERCISED[module]

    def __call__(self, tool, /, **arguments):
        result = self.world.call(tool, arguments)
        assert result.ok, result.body
        self._exercised.add(tool)
        return result.body

    def items(self, tool, /, **arguments):
        return self(tool, **arguments)["items"]

    def ids(self, tool, /, **arguments):
        return [each["id"] for each in self.items(tool, **arguments)]

    def refused(self, tool, status, /, **arguments):
        """The error's message."""
        result = self.world.call(tool, arguments)
        assert result.status == status, result.body
        return result.body["error"]

    def happen(self, name, /, **arguments):
        body = self.world.happen(name, arguments)
        self._exercised.add(name)
        return body

    def wait(self, **span):
        self.world.advance(timedelta(**span))

    def record(self, table, id):
        return next((each for each in self.world.records(table) if each["id"] == id), None)

    def balance(self, account_id):
        return self.record("banking.accounts", account_id)["balance"]
