"""Rewrites a request for a server that refuses one of its optional parameters."""

import re
from collections.abc import Set

from claw_detectors.client._endpoint import Json

_NAMES_A_FORMAT = re.compile(r"response.?format|json.?(schema|object|mode)|structured|grammar|guided", re.IGNORECASE)
_NAMES_THE_SYSTEM = re.compile(r"system.{0,2}(role|message|prompt)|developer instruction|must alternate", re.IGNORECASE)


def adapted(request: Json, refused: Set[str]) -> Json:
    body = dict(request)
    if "max_tokens" in refused and "max_tokens" in body:
        body["max_completion_tokens"] = body.pop("max_tokens")
    if "temperature" in refused:
        body.pop("temperature", None)
    if "system" in refused and _opens_with_system(body):
        system, user, *rest = body["messages"]
        body["messages"] = [{**user, "content": f"{system['content']}\n\n{user['content']}"}, *rest]
    if _format(body) == "json_schema" and "json_schema" in refused:
        body["response_format"] = {"type": "json_object"}
    if _format(body) == "json_object" and "json_object" in refused:
        del body["response_format"]
    return body


def suspect(body: Json, said: str) -> str | None:
    """What to do without next. The format is the likeliest cause of a refusal that names nothing."""
    if "max_tokens" in body and "messages" in body and "max_completion_tokens" in said:
        return "max_tokens"
    if "temperature" in body and "temperature" in said.lower() and not _NAMES_A_FORMAT.search(said):
        return "temperature"
    if _opens_with_system(body) and _NAMES_THE_SYSTEM.search(said):
        return "system"
    return _format(body) if _format(body) in ("json_schema", "json_object") else None


def names_a_format(said: str) -> bool:
    return bool(_NAMES_A_FORMAT.search(said))


def _opens_with_system(body: Json) -> bool:
    opening = [each.get("role") for each in body.get("messages", [])[:2] if isinstance(each.get("content"), str)]
    return opening == ["system", "user"]


def _format(body: Json) -> str | None:
    return (body.get("response_format") or {}).get("type")
