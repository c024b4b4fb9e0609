"""Writes Inspect AI's logs."""

import json
import struct
import sys
import zipfile
import zlib

from traces import write

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def header(id="evaluation"):
    return {"version": 2, "status": "success", "eval": {"task": "errands", "task_id": id, "model": "lab/small"}}


def messages(script):
    written = []
    for place, move in enumerate(script):
        if move.who == "tool":
            call = {"id": f"c{place}", "function": move.tool, "arguments": move.arguments}
            written.append({"role": "assistant", "content": "", "tool_calls": [call]})
            written.append({"role": "tool", "tool_call_id": f"c{place}", "function": move.tool, "content": move.text})
        else:
            written.append({"role": "user" if move.who == "user" else "assistant", "content": move.text})
    return written


def sample(history, **fields):
    return {"id": 1, "epoch": 1, "input": "", "target": "", "messages": history, "events": [], **fields}


def archive(path, members, *, frames=0, stated_size=None):
    """`members` are names with JSON values or bytes. They are deflated, or cut into `frames` zstd frames."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_STORED if frames else zipfile.ZIP_DEFLATED) as file:
        for name, value in members:
            data = packed = value if isinstance(value, bytes) else json.dumps(value).encode()
            if frames:
                size = len(data) // frames + 1
                packed = b"".join(zstd.compress(data[start : start + size]) for start in range(0, len(data), size))
            file.writestr(name, packed)
            member = file.infolist()[-1]
            if frames:
                member.compress_type, member.CRC, member.file_size = 93, zlib.crc32(data), len(data)
            member.file_size = (stated_size or {}).get(name, member.file_size)
    with path.open("r+b") as raw:
        for member in file.infolist():  # the local headers, which were written before those changes
            raw.seek(member.header_offset + 8)
            raw.write(struct.pack("<H", member.compress_type))
            raw.seek(member.header_offset + 14)
            raw.write(struct.pack("<3L", member.CRC, member.compress_size, member.file_size))
    return path


def save_json(script, folder, id):
    return write(folder / f"{id}.json", {**header(id), "samples": [sample(messages(script))]})


def save_deflated(script, folder, id, frames=0):
    members = [("samples/1_epoch_1.json", sample(messages(script))), ("header.json", header(id))]
    return archive(folder / f"{id}.eval", members, frames=frames)


def save_zstd(script, folder, id):
    return save_deflated(script, folder, id, frames=3)


def save_chunked(script, folder, id):
    history = messages(script)
    members = [
        ("header.json", header(id)),
        ("samples/1_epoch_1/sample.json", {"id": 1, "epoch": 1, "message_refs": [[0, len(history)]]}),
        *((f"samples/1_epoch_1/messages/{start}.json", [message]) for start, message in enumerate(history)),
    ]
    return archive(folder / f"{id}.eval", members, frames=1)


WRITERS = {
    "inspect-json": save_json,
    "inspect-deflated": save_deflated,
    "inspect-zstd": save_zstd,
    "inspect-chunked": save_chunked,
}
