"""A stand-in for any service on loopback, and the ways in which a reply can go wrong."""

import gzip
import threading
import time
from contextlib import nullcontext
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from support import SHARED


def recorded(name):
    """A real reply, by its path under samples/services."""
    content = (SHARED / "samples/services" / name).read_bytes()
    return gzip.decompress(content) if name.endswith(".gz") else content


def status(code, body=b"", **headers):
    def send(handler):
        handler.send_response(code)
        for name, value in {"Content_Length": len(body), **headers}.items():
            handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(body)

    return send


def hang(handler):
    handler.server.closing.wait(20)


def trickle(handler):
    status(200, Content_Length=10_000)(handler)
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b" ")


# Each with the words that the user is then given. A hang needs TOOL_<SERVICE>_TIMEOUT set low.
FAILURES = {
    "5xx": (status(503), "has a fault (HTTP 503)"),
    "429": (status(429, Retry_After=3600), "is refusing requests (HTTP 429)"),
    "hang": (hang, "did not answer"),
    "html": (
        status(200, b"<!DOCTYPE html><html><body>Please enable JavaScript</body></html>"),
        "reply was not",
    ),
    "cut-off": (status(200, b'{"a": [', Content_Length=500), "broke off its reply"),
    "no body": (status(200), "reply was not"),
}


class Loopback(ThreadingHTTPServer):
    """`replies[path]` is a body, a function of the handler, or a list of those to use up, the last one kept.

    A function finds the parsed query in `handler.query`. `requests` holds each one's path, time, headers and query.
    """

    request_queue_size = 64
    # An SSL context, for a server that speaks HTTPS.
    tls = None

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = {}
        self.otherwise = status(404)
        self.latency = 0
        self.requests = []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def finish_request(self, request, client_address):
        with (
            self.tls.wrap_socket(request, server_side=True)
            if self.tls
            else nullcontext(request) as connection
        ):
            super().finish_request(connection, client_address)

    def handle_error(self, request, client_address):
        """A client that gives up on a slow reply is expected."""

    def key_of(self, path, query):
        return path

    def asked_for(self, key):
        return [request for request in self.requests if request["key"] == key]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.query = dict(parse_qsl(url.query))
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        key = self.server.key_of(unquote(url.path), self.query)
        seen = {"key": key, "method": self.command, "time": time.monotonic(), "headers": self.headers}
        self.server.requests.append({**self.query, **seen})
        reply = self.server.replies.get(key, self.server.otherwise)
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        time.sleep(self.server.latency)
        (reply if callable(reply) else status(200, reply))(self)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *arguments):
        """Keeps the test output quiet."""
