from http.server import ThreadingHTTPServer
from threading import Thread


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class Loopback:
    """An HTTP server on a free port, for the length of a `with`. Its handler finds this object as `server.owner`."""

    def __init__(self, handler):
        self._http = _Server(("127.0.0.1", 0), handler)
        self._http.owner = self
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        self.url = f"{self.origin}/v1"

    def __enter__(self):
        Thread(target=self._http.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
