"""What a call gave, and what the world remembers of it."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from claw_taxonomy import Effect


@dataclass(frozen=True, slots=True)
class Result:
    status: int  # as in HTTP
    body: dict[str, Any]
    delay: float = 0.0  # seconds by which a fault held it up; the caller decides how they pass

    @classmethod
    def error(cls, status: int, message: str, **details: Any) -> "Result":
        return cls(status, {"error": message, "status": status, **details})

    @property
    def ok(self) -> bool:
        return self.status < 400

    @property
    def text(self) -> str:
        return json.dumps(self.body, ensure_ascii=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """One line of the audit log."""

    time: datetime
    by_agent: bool
    tool: str
    effect: Effect | None
    arguments: Any  # as the service understood them or, where it did not, as they came
    status: int
    fault: str | None = None
    changes: tuple[tuple[str, str, dict[str, Any] | None], ...] = ()  # table, id, and the record, or None if deleted
