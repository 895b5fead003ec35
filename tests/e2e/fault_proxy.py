"""A proxy in front of the API server, which misbehaves on request."""

import contextlib
import http.client
import json
import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from testbed import wait_for

EXPIRED = {"type": "ERROR", "object": {"kind": "Status", "code": 410, "reason": "Expired"}}


class FaultProxy(ThreadingHTTPServer):
    """`meddle(request)` sees each request first. It may block, and returns None or a status to answer."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, cluster):
        super().__init__(("127.0.0.1", 0), _Request)
        self.url = f"https://127.0.0.1:{self.server_port}"
        self.meddle = lambda request: None
        self.paths = []
        self.watches = set()
        # While this is clear, the events of Job watches are delayed, as behind a lagging API server.
        self.job_events_flow = threading.Event()
        self.job_events_flow.set()
        # Keeps a watch from ending while it is being stalled.
        self.ending = threading.Lock()
        self.upstream_port = cluster.port
        self.upstream_tls = ssl.create_default_context(cafile=cluster.ca_file)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(cluster.certs / "tls.crt", cluster.certs / "tls.key")
        self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that hangs up is part of every test here."""

    def lists(self, resource):
        """How many lists of the whole cluster have begun."""
        return sum(path.endswith(f"/v1/{resource}?limit=500") for path in self.paths)

    def stall_watches(self):
        """The open watches, a Job watch among them, stay open and never send another byte."""

        def stall():
            with self.ending:
                stalled = list(self.watches)
                if not any(watch.is_about_jobs for watch in stalled):
                    return []
                for watch in stalled:
                    watch.stalled = True
                return stalled

        return wait_for(stall, "a watch of Jobs")

    def cut_watches(self):
        for watch in list(self.watches):
            watch.hang_up()

    def expire_watches(self):
        for watch in self.stall_watches():
            with contextlib.suppress(OSError):
                watch.write_chunk(json.dumps(EXPIRED).encode() + b"\n")


class _Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self):
        super().setup()
        self.stalled = False
        self._writing = threading.Lock()

    @property
    def is_watch(self):
        return "watch=true" in self.path

    @property
    def is_list(self):
        return "?limit=" in self.path and not self.path.endswith("?limit=1")

    @property
    def is_about_jobs(self):
        return self.path.startswith("/apis/batch/v1/jobs?")

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.paths.append(self.path)
        if status := self.server.meddle(self):
            self._answer(status, json.dumps({"code": status, "message": "a fault of the proxy"}).encode())
            return
        upstream = http.client.HTTPSConnection(
            "127.0.0.1", self.server.upstream_port, context=self.server.upstream_tls
        )
        with contextlib.closing(upstream):
            upstream.request(self.command, self.path, body, dict(self.headers))
            response = upstream.getresponse()
            if self.is_watch and response.status == 200:
                self._relay_watch(response)
            else:
                self._answer(response.status, response.read())

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, *_):
        """queuegate's log is the one that matters."""

    def hang_up(self):
        self.stalled = True
        self.server.watches.discard(self)
        with contextlib.suppress(OSError):
            socket.socket.shutdown(self.connection, socket.SHUT_RDWR)

    def write_chunk(self, data):
        with self._writing:
            self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))

    def _answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if status == 429:
            self.send_header("Retry-After", "1")
        self.end_headers()
        self.wfile.write(body)

    def _relay_watch(self, response):
        self.server.watches.add(self)
        try:
            self.send_response(200)
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            for line in response:
                if self.is_about_jobs:
                    self.server.job_events_flow.wait(60)
                if self.stalled:
                    break
                self.write_chunk(line)
            with self.server.ending:
                if not self.stalled:
                    self.server.watches.discard(self)
            if self.stalled:
                self.close_connection = True
                self.rfile.read(1)
            else:
                self.write_chunk(b"")
        finally:
            self.server.watches.discard(self)
