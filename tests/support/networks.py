"""What is reported of the live services and of users' networks, acted out on loopback."""

import base64
import select
import socket
import socketserver
import ssl
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

from support.loopback import Loopback, hang, status

LOGIN = "me:hunter2"


def trickled_headers(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b"x")


def refusing_for(seconds, reply):
    """429 with no Retry-After, from the first request until so many seconds later."""
    times = []

    def send(handler):
        times.append(time.monotonic())
        (status(429, b"Too Many Requests") if times[-1] - times[0] < seconds else reply)(handler)

    return send


def _by_agent(accepts, otherwise):
    return lambda reply: (
        lambda handler: (reply if accepts(handler.headers["User-Agent"]) else otherwise)(handler)
    )


# Each takes the reply that a welcome client gets.
AS_REPORTED = {
    "YAHOO": _by_agent(
        lambda agent: "Chrome/" not in agent and not agent.startswith("python-"),
        status(429, b"Too Many Requests"),
    ),
    "FRED": _by_agent(lambda agent: agent.startswith(("python-httpx/", "curl/")), hang),
    "NASDAQ": _by_agent(lambda agent: "Chrome/" in agent, hang),
    "SEC": _by_agent(lambda agent: "@" in agent, status(403, b"<html>Undeclared Automated Tool</html>")),
}


def serve_tls(server, authority, host="127.0.0.1"):
    """From now the server speaks HTTPS, with the authority's certificate for that host. Returns its address."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(host).configure_cert(context)
    server.tls = context
    return server.url.replace("http:", "https:")


class LateServer(Loopback):
    """Refuses connections until `come_up`."""

    def server_activate(self):
        """It listens later."""

    def __enter__(self):
        self.is_up = False
        return self

    def __exit__(self, *error):
        super().__exit__(*error) if self.is_up else self.server_close()

    def come_up(self):
        self.is_up = True
        self.socket.listen()
        super().__enter__()


class _Proxy(socketserver.ThreadingTCPServer):
    """Connects only to this machine. `ports` are those that it has let a client through to."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, login=""):
        super().__init__(("127.0.0.1", 0), None)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.url = f"http://{self.address}"
        self.login = login
        self.ports = []
        self.connections = 0
        self.tls = None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def finish_request(self, client, _):
        self.connections += 1
        with (
            suppress(OSError),
            self.tls.wrap_socket(client, server_side=True) if self.tls else client as stream,
        ):
            self.admit(stream)

    def relay(self, client, port, first=b""):
        with socket.create_connection(("127.0.0.1", port)) as service:
            self.ports.append(port)
            service.sendall(first)
            while ready := select.select([client, service], [], [], 20)[0]:
                if not (data := ready[0].recv(65536)):
                    return
                (service if ready[0] is client else client).sendall(data)


class HttpProxy(_Proxy):
    refusal = ""

    def admit(self, client):
        head = client.recv(65536)
        method, target, rest = head.split(b" ", 2)
        lacks_login = self.login and base64.b64encode(self.login.encode()) not in head
        if refusal := "407 Proxy Authentication Required" if lacks_login else self.refusal:
            client.sendall(f"HTTP/1.1 {refusal}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".encode())
        elif method == b"CONNECT":
            client.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
            self.relay(client, int(target.rpartition(b":")[2]))
        else:
            url = urlsplit(target)
            self.relay(client, url.port, b"%b %b?%b %b" % (method, url.path, url.query, rest))


class SocksProxy(_Proxy):
    """RFC 1928, and RFC 1929 for the login."""

    def admit(self, client):
        method = 2 if self.login else 0
        if method not in client.recv(257)[2:]:
            client.sendall(b"\5\xff")
            return
        client.sendall(bytes([5, method]))
        if self.login:
            given = b"\1" + b"".join(bytes([len(each)]) + each.encode() for each in self.login.split(":"))
            if client.recv(513) != given:
                client.sendall(b"\1\1")
                return
            client.sendall(b"\1\0")
        port = int.from_bytes(client.recv(262)[-2:])
        client.sendall(b"\5\0\0\1" + bytes(6))
        self.relay(client, port)


class SilentProxy(_Proxy):
    def admit(self, client):
        client.settimeout(20)
        while client.recv(65536):
            pass
