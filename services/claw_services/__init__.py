"""Mock services for agents to work in. The names in `__all__` are the public interface."""

from claw_services.core._audit import Result
from claw_services.core._faults import Fault
from claw_services.core._world import World

__all__ = ["Fault", "Result", "World"]
