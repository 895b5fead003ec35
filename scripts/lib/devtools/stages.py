"""The stages of scripts/test."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from testbed import ROOT

from .build import ASAN, OPTIMISED, TSAN, Build, build_binary
from .debian import provide_chromium, provide_promtool
from .tally import Tally, read_catch2, read_junit
from .tidy import tidy

_QUICK = ("lint", "unit", "commands")
_SANITIZER_OPTIONS = {
    "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
    "TSAN_OPTIONS": "halt_on_error=1",
}


def _status(*command: str | Path, env: dict[str, str] | None = None) -> int:
    return subprocess.run(command, cwd=ROOT, env={**os.environ, **(env or {})}, check=False).returncode


def _project_files() -> list[Path]:
    folders = [
        folder
        for folder in ROOT.iterdir()
        if folder.is_dir() and not folder.match("build*") and folder.name not in (".git", "dist")
    ]
    return sorted(file for folder in folders for file in folder.rglob("*") if file.is_file())


def _is_shell(file: Path) -> bool:
    with file.open("rb") as content:
        return file.suffix == ".sh" or content.readline() == b"#!/usr/bin/env bash\n"


def _lint() -> Tally:
    files = _project_files()
    steps = [
        ("clang-format", "--dry-run", "--Werror", *(f for f in files if f.suffix in (".cpp", ".hpp"))),
        ("shellcheck", "--external-sources", *filter(_is_shell, files)),
        ("ruff", "check", "--no-cache", "--quiet"),
        ("ruff", "format", "--no-cache", "--quiet", "--check"),
    ]
    return sum((Tally.of(_status(*step) == 0) for step in steps), Tally())


def _unit(build: Build, only: tuple[str, ...] = ()) -> Tally:
    build.configure()
    tests = [test for test in build.tests() if not only or test["name"] in only]
    build.compile(*(os.path.relpath(test["cmd"][0], build.folder) for test in tests))
    # ThreadSanitizer cannot map its shadow memory under the address randomisation of newer kernels.
    launcher = ["setarch", "-R"] if build is TSAN and _status("setarch", "-R", "true") == 0 else []
    total = Tally()
    for test in tests:
        print(f"--- {test['name']}")
        with tempfile.TemporaryDirectory() as folder:
            report = Path(folder, "report.xml")
            status = _status(
                "timeout",
                "--foreground",
                str(test["timeout"]),
                *launcher,
                *test["cmd"],
                "--reporter=console",
                f"--reporter=xml::out={report}",
                env={**_SANITIZER_OPTIONS, **test["env"]},
            )
            total += read_catch2(report).given_exit_status(status)
    return total


def _pytest(folder: str, pattern: str) -> Tally:
    if not os.environ.get("QUEUEGATE_BIN"):
        build_binary()
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.xml")
        status = _status("pytest", folder, "-k", pattern, f"--junitxml={report}")
        return read_junit(report).given_exit_status(status)


def _commands(pattern: str) -> Tally:
    provide_promtool()
    return _pytest("tests/commands", pattern)


def _e2e(pattern: str) -> Tally:
    provide_chromium()
    provide_promtool()
    return _pytest("tests/e2e", pattern)


_STAGES: dict[str, Callable[[str], Tally]] = {
    "lint": lambda _: _lint(),
    "unit": lambda _: _unit(OPTIMISED),
    "commands": _commands,
    "e2e": _e2e,
    "tidy": lambda _: tidy([]),
    "asan": lambda _: _unit(ASAN),
    "tsan": lambda _: _unit(TSAN, only=("ledger", "net", "kube", "controller", "server")),
}


def _run_stage(name: str, pattern: str) -> Tally:
    print(f"\n==> {name}")
    try:
        return _STAGES[name](pattern)
    except (RuntimeError, OSError, subprocess.TimeoutExpired) as error:
        print(error, file=sys.stderr)
        return Tally(failed=1)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/test", allow_abbrev=False)
    for name in ("quick", *_STAGES):
        parser.add_argument(f"--{name}", action="store_true")
    parser.add_argument("-k", dest="pattern", default="")
    options = parser.parse_args()
    chosen = [name for name in _STAGES if getattr(options, name) or (options.quick and name in _QUICK)]
    total, summary = Tally(), []
    for name in chosen or _STAGES:
        started = time.monotonic()
        tally = _run_stage(name, options.pattern)
        total += tally
        summary.append(f"{name:10}{tally.passed:7}{tally.failed:8}{time.monotonic() - started:9.0f}")
    print("\nstage      passed  failed  seconds", *summary, "", total, sep="\n")
    return int(total.failed != 0)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
