"""Writes Claude Code sessions."""

from datetime import timedelta
from uuid import NAMESPACE_URL, uuid5

from traces import START, anthropic, write


def session(entries, id="main", start=0, **fields):
    """Gives each entry the fields that every record has. `start` is the first one's place in the session."""

    def uuid(place):
        return str(uuid5(NAMESPACE_URL, f"{id}/{fields.get('agentId')}/{place}")) if place >= 0 else None

    return [
        {
            "parentUuid": uuid(place - 1),
            "isSidechain": "agentId" in fields,
            "sessionId": id,
            "uuid": uuid(place),
            "timestamp": (START + timedelta(seconds=place)).isoformat(),
            **fields,
            **entry,
        }
        for place, entry in enumerate(entries, start)
    ]


def entries(script):
    return [{"type": message["role"], "message": message} for message in anthropic(script)["messages"]]


def save(script, folder, id):
    records = [{"type": "permission-mode", "permissionMode": "default", "sessionId": id}, *session(entries(script), id)]
    return write(folder / f"{id}.jsonl", records)


WRITERS = {"claude-code": save}
