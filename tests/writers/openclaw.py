"""One session in each of OpenClaw's stores."""

import json
import sqlite3
import sys
from contextlib import closing

from traces import jsonl, openclaw, write

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

STAMP = "2026-03-01T10-20-30.123Z"
DATABASE = "agents/main/agent/openclaw-agent.sqlite"
SECRET = "sk-planted-0123456789"
SCHEMA = f"""
    create table transcript_events (
        session_id text, seq integer, event_json text, created_at integer, event_zstd blob,
        event_utf8_bytes integer check (event_json is null or octet_length(event_json) > 0),
        primary key (session_id, seq)) strict;
    create table session_windows (
        session_id text, session_key text, started_at integer, spawned_by text, parent_session_key text) strict;
    create table session_nodes (session_key text, current_session_id text, entry_json text) strict;
    create table session_transcript_archives (session_id text, encoding text, archive_blob blob) strict;
    create table session_transcript_cold_archives (
        session_id text, archive_name text, storage text, archive_blob blob) strict;
    create table auth_profile_store (store_json text) strict;
    insert into auth_profile_store values ('{json.dumps({"type": "session", "id": SECRET})}');
"""


def packed(text):
    return zstd.compress(text.encode())


def database(path, schema=SCHEMA, journal="wal", **tables):
    """Each other keyword is a table, with its rows."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.create_function("octet_length", 1, lambda _: 1, deterministic=True)  # older builds lack it
        connection.executescript(f"pragma synchronous = off; pragma journal_mode = {journal}; {schema}")
        for table, rows in tables.items():
            for row in rows:
                connection.execute(f"insert into {table} values ({', '.join('?' * len(row))})", row)
    return path


def event_rows(entries, pack=False):
    rows = []
    for seq, text in enumerate(map(json.dumps, entries)):
        rows.append((entries[0]["id"], seq, None if pack else text, 0, packed(text) if pack else None, len(text)))
    return rows


def cold_archive(entries):
    rows = [{"kind": "event", "row": {"seq": seq, "event_json": json.dumps(e)}} for seq, e in enumerate(entries)]
    return packed(jsonl([{"kind": "header"}, *reversed(rows), {"kind": "identity", "row": {"seq": 0}}]))


def export_events(entries):
    header, *entries = entries
    events = [("runtime", "session.started", {}, header)]
    for entry in entries:
        if entry["type"] != "message":
            events.append(("transcript", f"session.{entry['type']}", entry, entry))
            continue
        message = entry["message"]
        kind = "tool.result" if message["role"] == "toolResult" else f"{message['role']}.message"
        events.append(("transcript", kind, {"message": message}, entry))
        for block in message["content"]:
            if block["type"] == "toolCall":
                call = {"toolCallId": block["id"], "name": block["name"]}
                events.append(("transcript", "tool.call", {**call, "arguments": block["arguments"]}, entry))
                events.append(("runtime", "tool.call", {**call, "args": block["arguments"]}, entry))
                events.append(("runtime", "tool.result", {**call, "success": True, "result": "twice"}, entry))
    common = {"traceSchema": "openclaw-trajectory", "schemaVersion": 1, "sessionId": header["id"]}
    return [
        {**common, "source": source, "type": kind, "ts": entry.get("timestamp"), "seq": seq, "data": data}
        for seq, (source, kind, data, entry) in enumerate(events, 1)
    ]


def export(folder, entries):
    write(folder / "manifest.json", {"traceSchema": "openclaw-trajectory", "sessionId": entries[0]["id"]})
    write(folder / "session-branch.json", {"header": entries[0], "entries": entries[1:]})
    write(folder / "tools.json", [{"name": "exec"}])
    write(folder / "system-prompt.txt", "You are a personal assistant.")
    return write(folder / "events.jsonl", export_events(entries))


def _in_database(table, rows):
    return lambda entries, folder, id: database(folder / f"{id}.sqlite", **{table: rows(entries, id)})


# Each saves a session's entries under a folder.
STORES = {
    "transcript": lambda entries, folder, id: write(folder / f"{id}.jsonl", entries),
    "reset": lambda entries, folder, id: write(folder / f"{id}.jsonl.reset.{STAMP}", entries),
    "deleted-zstd": lambda entries, folder, id: write(
        folder / f"{id}.jsonl.deleted.{STAMP}.{'0f' * 16}.zst", packed(jsonl(entries))
    ),
    "imported": lambda entries, folder, id: write(
        folder / f"session-sqlite-import-archive/agent_main_main.{id}.jsonl.imported-1", entries
    ),
    "cold-file": lambda entries, folder, id: write(folder / f"cold/{id}.jsonl.zst", cold_archive(entries)),
    "export": lambda entries, folder, id: export(folder / id, entries),
    "export-branch": lambda entries, folder, id: write(
        folder / id / "session-branch.json", {"header": entries[0], "entries": entries[1:]}
    ),
    "sqlite": _in_database("transcript_events", lambda entries, id: event_rows(entries)),
    "sqlite-zstd": _in_database("transcript_events", lambda entries, id: event_rows(entries, pack=True)),
    "sqlite-archive": _in_database(
        "session_transcript_archives", lambda entries, id: [(id, "identity", jsonl(entries).encode())]
    ),
    "sqlite-archive-zstd": _in_database(
        "session_transcript_archives", lambda entries, id: [(id, "zstd", packed(jsonl(entries)))]
    ),
    "sqlite-cold": _in_database(
        "session_transcript_cold_archives", lambda entries, id: [(id, "a.jsonl.zst", "sqlite", cold_archive(entries))]
    ),
}
WRITERS = {
    f"openclaw-{name}": lambda script, folder, id, store=store: store(openclaw(script, id), folder, id)
    for name, store in STORES.items()
}
