"""Plays a Service: spreads TCP connections over the ports that are ready."""

import contextlib
import itertools
import socket
import threading
from collections.abc import Callable

from .process import free_port


def _copy(source: socket.socket, target: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


class Balancer:
    def __init__(self, ready_ports: Callable[[], list[int]]) -> None:
        self.port = free_port()
        self._ready_ports = ready_ports
        self._turns = itertools.count()
        self._listener = socket.create_server(("127.0.0.1", self.port), backlog=256)
        threading.Thread(target=self._accept, daemon=True).start()

    def stop(self) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._relay, args=[client], daemon=True).start()

    def _relay(self, client: socket.socket) -> None:
        with client, contextlib.suppress(OSError), self._connect() as backend:
            for end in (client, backend):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            answers = threading.Thread(target=_copy, args=[backend, client], daemon=True)
            answers.start()
            _copy(client, backend)
            answers.join()

    def _connect(self) -> socket.socket:
        ports, turn = self._ready_ports(), next(self._turns)
        for offset in range(len(ports)):
            with contextlib.suppress(ConnectionRefusedError):
                return socket.create_connection(("127.0.0.1", ports[(turn + offset) % len(ports)]))
        raise ConnectionRefusedError("no replica is ready")
