"""Headless Chromium, driven through ChromeDriver's WebDriver protocol."""

import base64
import contextlib
import http.client
import json
import os
import shutil
from pathlib import Path
from typing import Any, Self

from .process import Process, free_port

_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--lang=en-US",
    "--window-size=1240,1000",
)


class Browser:
    def __init__(self, folder: Path) -> None:
        self._port = free_port()
        self._driver = Process(["chromedriver", f"--port={self._port}"], folder / "chromedriver.log")
        # Chromium's sandbox does not start as root.
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        self._flags = [*_FLAGS, *as_root, f"--user-data-dir={folder / 'profile'}"]
        self._session = ""

    def __enter__(self) -> Self:
        self._driver.spawn()
        try:
            self._driver.wait_until(lambda: "started successfully" in self._driver.log(), "ChromeDriver")
            options = {"binary": shutil.which("chromium") or "chromium", "args": self._flags}
            made = self._call(
                "POST", "/session", {"capabilities": {"alwaysMatch": {"goog:chromeOptions": options}}}
            )
        except BaseException:
            self._driver.kill()
            raise
        self._session = f"/session/{made['sessionId']}"
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(OSError, RuntimeError):
            self._call("DELETE", "")
        self._driver.kill()

    def open(self, address: str) -> None:
        self._call("POST", "/url", {"url": address})

    def run(self, script: str) -> Any:
        return self._call("POST", "/execute/sync", {"script": script, "args": []})

    def text(self, selector: str) -> str:
        return self._call("GET", f"{self._element(selector)}/text")

    def click(self, selector: str) -> None:
        self._call("POST", f"{self._element(selector)}/click", {})

    def type(self, selector: str, text: str) -> None:
        """Replaces what the field holds."""
        self._call("POST", f"{self._element(selector)}/clear", {})
        self._call("POST", f"{self._element(selector)}/value", {"text": text})

    def screenshot(self, file: Path) -> None:
        file.write_bytes(base64.b64decode(self._call("GET", "/screenshot")))

    def _element(self, selector: str) -> str:
        (identifier,) = self._call("POST", "/element", {"using": "css selector", "value": selector}).values()
        return f"/element/{identifier}"

    def _call(self, method: str, path: str, body: Any = None) -> Any:
        with contextlib.closing(
            http.client.HTTPConnection("127.0.0.1", self._port, timeout=180)
        ) as connection:
            connection.request(method, self._session + path, None if body is None else json.dumps(body))
            response = connection.getresponse()
            value = json.load(response)["value"]
        if response.status != 200:
            raise RuntimeError(f"{method} {path}: {value['message']}")
        return value
