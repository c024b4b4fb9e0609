"""What a service imports of the plumbing. The types of its fields are in `_values`."""

from claw_services.core._errors import Forbidden, Invalid, NotFound, Refused
from claw_services.core._operations import happening, tool
from claw_services.core._service import Service
from claw_services.core._tables import Record, Table
from claw_taxonomy import Effect

__all__ = ["Effect", "Forbidden", "Invalid", "NotFound", "Record", "Refused", "Service", "Table", "happening", "tool"]
