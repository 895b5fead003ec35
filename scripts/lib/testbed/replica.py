"""One `queuegate serve` process."""

import http.client
import re
from collections.abc import Sequence
from pathlib import Path

from .paths import queuegate_binary
from .process import Argument, Process, free_port

_SAMPLE = re.compile(r"^(\w+)(\{.*\})? (\S+)$", re.MULTILINE)


def http_get(host: str, port: int, path: str) -> tuple[int, str]:
    """The status and the body. The status is 0 if nothing answers."""
    connection = http.client.HTTPConnection(host, port, timeout=10)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode()
    except (OSError, http.client.HTTPException):
        return 0, ""
    finally:
        connection.close()


class Replica(Process):
    def __init__(self, flags: Sequence[Argument], log_file: Path, binary: Path | None = None) -> None:
        self.port = free_port()
        self.status_port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        # Whether the Service sends it new connections.
        self.in_service = False
        super().__init__(
            [
                binary or queuegate_binary(),
                "serve",
                "--listen",
                f"127.0.0.1:{self.port}",
                "--status-listen",
                f"127.0.0.1:{self.status_port}",
                *flags,
            ],
            log_file,
        )

    def start(self) -> None:
        self.spawn()
        self.wait_ready()

    def wait_ready(self) -> None:
        self.wait_until(self.ready, "queuegate to be ready")
        self.in_service = True

    def ready(self) -> bool:
        return self.status("/readyz")[0] == 200

    def status(self, path: str) -> tuple[int, str]:
        return http_get("127.0.0.1", self.status_port, path)

    def metric(self, name: str, **labels: str) -> float:
        """The sum of the samples that have these labels."""
        wanted = [f'{key}="{value}"' for key, value in labels.items()]
        return sum(
            float(value)
            for found, text, value in _SAMPLE.findall(self.status("/metrics")[1])
            if found == name and all(label in text for label in wanted)
        )

    def _end(self, number: int) -> int:
        self.in_service = False
        return super()._end(number)
