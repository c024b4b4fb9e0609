"""As much of the Hugging Face hub as a download needs, on loopback."""

import hashlib
import json
import re
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import unquote, urlsplit

COMMIT, TOKEN = "c" * 40, "hf_let_me_in"
_ROUTE = re.compile(r"(?:/api)?/datasets/([^/]+/[^/]+)(?:/(revision|tree|resolve)/([^/]+))?/?(.*)")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = self._answer(unquote(urlsplit(self.path).path))
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def _answer(self, path):
        self.server.asked.append(path)
        name, route, revision, file = match.groups() if (match := _ROUTE.fullmatch(path)) else [None] * 4
        if name not in self.server.sets:
            return 404, {"X-Error-Code": "RepoNotFound"}, b""
        if revision not in (None, "main", COMMIT):
            return 404, {"X-Error-Code": "RevisionNotFound"}, b""
        folder = self.server.sets[name]
        files = {each.relative_to(folder).as_posix(): each.read_bytes() for each in folder.rglob("*") if each.is_file()}
        ids = {each: hashlib.sha1(data).hexdigest() for each, data in files.items()}
        if route == "tree":
            listed = [{"type": "file", "path": each, "size": len(files[each]), "oid": ids[each]} for each in files]
            return 200, {}, json.dumps(listed).encode()
        if route != "resolve":
            return 200, {}, json.dumps({"id": name, "sha": COMMIT}).encode()
        if "gated" in name and self.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"X-Error-Code": "GatedRepo"}, b""
        return 200, {"ETag": f'"{ids[file]}"', "X-Repo-Commit": COMMIT}, files[file]

    def log_message(self, *_):
        pass


@contextmanager
def serving(sets, home):
    """`sets` maps names to folders. The server's `env` points a command at it, with a cache of its own in `home`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.sets, server.asked = sets, []
        server.env = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(home),
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_HUB_OFFLINE": "0",
            "HF_TOKEN": "",
            "NO_PROXY": "127.0.0.1",
        }
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
