"""A server of feeds on loopback, and a fence that keeps a test from reaching anything else."""

import json
import socket
import ssl
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    headers: object


def jobs_json(*ids, **fields):
    return json.dumps([{"id": ref, "title": f"Post {ref}"} | fields for ref in ids])


def reply(body="", status=200, **headers):
    """Underscores in a header's name stand for dashes. A header that is None is not sent."""
    content = body.encode() if isinstance(body, str) else body

    def send(handler):
        handler.send_response(status)
        for name, value in ({"Content_Length": len(content)} | headers).items():
            if value is not None:
                handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(content)

    return send


def redirect(address):
    return reply(status=302, Location=address)


def cut_short(body):
    """States its whole length, and sends half."""
    return reply(body[: len(body) // 2], Content_Length=len(body))


def hang(handler):
    handler.server.released.wait()


def trickle(start):
    """Sends these bytes, and then one more every few milliseconds for as long as the client listens."""

    def send(handler):
        handler.wfile.write(start)
        while not handler.server.released.wait(0.01):
            handler.wfile.write(b" ")

    return send


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(Request(self.path, self.headers))
        routes = self.server.routes
        replies = routes.get(self.path) or routes.get(self.path.partition("?")[0]) or [reply(status=404)]
        with suppress(OSError):
            (replies.pop(0) if len(replies) > 1 else replies[0])(self)

    def log_message(self, *arguments):
        pass


class FeedServer(ThreadingHTTPServer):
    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes, self.requests, self.released = {}, [], threading.Event()
        self.port = self.server_address[1]
        if certificate:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            certificate.configure_cert(context)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def serve(self, path, *replies):
        """Gives the replies in turn, and then the last for ever. Returns the address."""
        self.routes[path] = [each if callable(each) else reply(each) for each in replies]
        return f"http://127.0.0.1:{self.port}{path}"

    def close(self):
        self.released.set()
        self.shutdown()
        self.server_close()


class Network:
    """Stands in for the resolver and the network. No connection is opened but to a server that it started."""

    def __init__(self, monkeypatch):
        self.names = {}  # each one's IP addresses, or a function that gives them
        self.routes = {}  # the loopback port that stands for an IP address and a port
        self.attempts = []
        self._servers = []
        connect, getaddrinfo = socket.socket.connect, socket.getaddrinfo

        def fenced_connect(sock, address):
            self.attempts.append(address[:2])
            if address[:2] not in self.routes:
                raise ConnectionRefusedError
            connect(sock, ("127.0.0.1", self.routes[address[:2]]))

        def resolve(host, port, family=0, type=0, proto=0, flags=0):  # noqa: A002
            known = self.names.get(host, [host])
            hosts = known() if callable(known) else known
            numeric = flags | socket.AI_NUMERICHOST  # which asks no name server
            return [info for each in hosts for info in getaddrinfo(each, port, family, type, proto, numeric)]

        monkeypatch.setattr(socket.socket, "connect", fenced_connect)
        monkeypatch.setattr(socket.socket, "connect_ex", fenced_connect)
        monkeypatch.setattr(socket, "getaddrinfo", resolve)

    def server(self, certificate=None):
        server = FeedServer(certificate)
        self._servers.append(server)
        self.routes["127.0.0.1", server.port] = server.port
        return server

    def public_server(self, name, certificate=None):
        """A loopback server that seems to be that host on the internet, at the usual port."""
        server = self.server(certificate)
        address = f"93.184.215.{len(self._servers)}"
        self.names[name] = [address]
        self.routes[address, 443 if certificate else 80] = server.port
        return server

    def close(self):
        for server in self._servers:
            server.close()
