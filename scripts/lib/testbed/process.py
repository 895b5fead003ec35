"""Running programs: servers in the background, and commands to their end."""

import json
import random
import signal
import socket
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .waiting import wait_for

type Argument = str | Path
type Result = subprocess.CompletedProcess[str]

# Below the ephemeral range, so that no outgoing connection takes a port while its server restarts.
_unused_ports = random.SystemRandom().sample(range(15000, 32000), 17000)


def free_port() -> int:
    while True:
        port = _unused_ports.pop()
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            return port


def run(
    *command: Argument, stdin: Any = None, check: bool = True, timeout: float = 120, **options: Any
) -> Result:
    """Runs a command. `stdin` is text, an object, or a list of objects; `options` go to subprocess."""
    if isinstance(stdin, dict):
        stdin = [stdin]
    if isinstance(stdin, list):
        stdin = "".join(json.dumps(item) + "\n" for item in stdin)
    result = subprocess.run(
        command,
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        check=False,
        **options,
    )
    if check and result.returncode != 0:
        raise RuntimeError(
            f"{' '.join(map(str, command))} exited with {result.returncode}:\n{result.stdout}{result.stderr}"
        )
    return result


class Kubectl:
    """The real kubectl, as one user."""

    def __init__(self, kubeconfig: Path) -> None:
        self._command = ("kubectl", "--kubeconfig", kubeconfig, "--cache-dir", kubeconfig.parent / "cache")

    def __call__(self, *arguments: Argument, stdin: Any = None, check: bool = True) -> Result:
        """With `stdin`, adds `-f -`."""
        source = () if stdin is None else ("-f", "-")
        return run(*self._command, *arguments, *source, stdin=stdin, check=check)


class Process:
    """A server that can be started again. All its output is appended to one file."""

    def __init__(
        self, command: Sequence[Argument], log_file: Path, env: Mapping[str, str] | None = None
    ) -> None:
        self.command = list(command)
        self.log_file = log_file
        self._env = env
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    @property
    def pid(self) -> int:
        assert self._child is not None, "the process was never started"
        return self._child.pid

    def spawn(self) -> None:
        assert not self.running, "the process is running already"
        with self.log_file.open("ab") as log:
            # In a group of its own, so that Ctrl-C reaches only the script, which stops things in order.
            self._child = subprocess.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=self._env, process_group=0
            )

    def wait_until(self, condition: Callable[[], object], what: str, timeout: float = 90) -> None:
        """Like wait_for, but fails at once, with the end of the log, if the process ends."""
        try:
            wait_for(lambda: not self.running or condition(), what, timeout)
        except TimeoutError as error:
            raise TimeoutError(f"{error}:\n{self.log()[-3000:]}") from None
        if not self.running:
            raise RuntimeError(f"{self.command[0]} ended while waiting for {what}:\n{self.log()[-3000:]}")

    def stop(self) -> int:
        """Sends SIGTERM and returns the exit status."""
        return self._end(signal.SIGTERM)

    def kill(self) -> None:
        if self.running:
            self._end(signal.SIGKILL)

    def send_signal(self, number: int) -> None:
        assert self._child is not None, "the process was never started"
        self._child.send_signal(number)

    def log(self) -> str:
        return self.log_file.read_text(errors="replace") if self.log_file.exists() else ""

    def _end(self, number: int) -> int:
        self.send_signal(number)
        assert self._child is not None
        return self._child.wait(timeout=90)
