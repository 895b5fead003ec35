"""The programs that the tests and benchmarks need and conda-forge lacks. Without them, those fail."""

import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

from testbed import run


def _apt(*arguments: str, cwd: str | None = None) -> bool:
    if not shutil.which("apt-get"):
        return False
    env = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    return run("apt-get", "-qq", *arguments, cwd=cwd, env=env, check=False, timeout=900).returncode == 0


@cache
def _update_lists() -> bool:
    return os.geteuid() == 0 and _apt("update")


def provide_chromium() -> None:
    if shutil.which("chromedriver"):
        return
    print("Installing Debian's chromium and chromium-driver")
    if not (_update_lists() and _apt("install", "--no-install-recommends", "chromium", "chromium-driver")):
        print("Could not. The tests of `queuegate ui` need: sudo apt-get install chromium chromium-driver")


def provide_promtool() -> None:
    """Only unpacks it into the environment: installing the package would start a Prometheus server."""
    if shutil.which("promtool"):
        return
    print("Unpacking Debian's promtool")
    _update_lists()
    with tempfile.TemporaryDirectory() as folder:
        # It has had a package of its own since Debian 13.
        if not any(_apt("download", package, cwd=folder) for package in ("promtool", "prometheus")):
            print("Could not. The tests of the alert rules need Prometheus's promtool on PATH.")
            return
        run("dpkg-deb", "--extract", next(Path(folder).glob("*.deb")), folder)
        shutil.copy(Path(folder, "usr/bin/promtool"), Path(sys.prefix, "bin"))


def provide_wrk() -> None:
    if shutil.which("wrk"):
        return
    print("Installing Debian's wrk")
    if not (_update_lists() and _apt("install", "--no-install-recommends", "wrk")):
        raise SystemExit("Could not. The benchmarks need: sudo apt-get install wrk")
