"""The stages of scripts/test."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from testbed import ROOT
from testbed.real_kueue import KueueFiles

from .build import ASAN, OPTIMISED, TSAN, Build, build_program
from .debian import provide_chromium, provide_promtool
from .lanes import Stage, exit_status, run_stages
from .tally import Tally, read_catch2, read_junit
from .tidy import tidy

_QUICK = ("lint", "unit", "commands")
# No package has Kueue, so its stage runs only when it is named.
_ON_REQUEST = ("kueue",)
_THREADED_SUITES = ("ledger", "engine", "model", "net", "kube", "controller", "server")
_SANITIZER_OPTIONS = {
    "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
    "TSAN_OPTIONS": "halt_on_error=1",
}


def _status(*command: str | Path, env: dict[str, str] | None = None) -> int:
    return exit_status(*command, cwd=ROOT, env=env)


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


def _linter(*command: str) -> tuple[str, ...]:
    """Runs a program of linters.yml, and installs those first if need be."""
    return ("bash", "-c", 'source scripts/lib/environment.sh && use_linters && exec "$@"', "lint", *command)


def _lint() -> Tally:
    files = _project_files()
    steps = [
        ("clang-format", "--dry-run", "--Werror", *(f for f in files if f.suffix in (".cpp", ".hpp"))),
        ("shellcheck", "--external-sources", *filter(_is_shell, files)),
        ("ruff", "check", "--no-cache", "--quiet"),
        ("ruff", "format", "--no-cache", "--quiet", "--check"),
        _linter("mypy"),
        _linter("biome", "ci", "--error-on-warnings", "--colors=off"),
        _linter("tsc", "--project", "src/cli/ui/page"),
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


def _build() -> Tally:
    build_program()
    return Tally()


def _pytest(folder: str, pattern: str) -> Tally:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.xml")
        status = _status("pytest", folder, "-k", pattern, f"--junitxml={report}")
        return read_junit(report).given_exit_status(status)


def _commands(pattern: str) -> Tally:
    provide_chromium()
    provide_promtool()
    return _pytest("tests/commands", pattern)


def _e2e(pattern: str) -> Tally:
    provide_chromium()
    provide_promtool()
    return _pytest("tests/e2e", pattern)


def all_stages(pattern: str) -> list[Stage]:
    """Only the computing lane runs ninja, so no build folder has two ninja runs at once."""
    return [
        Stage("lint", "waiting", _lint),
        Stage("build", "computing", _build),
        Stage("unit", "computing", lambda: _unit(OPTIMISED)),
        Stage("commands", "waiting", lambda: _commands(pattern), needs="build"),
        Stage("e2e", "waiting", lambda: _e2e(pattern), needs="build"),
        Stage("kueue", "waiting", lambda: _pytest("tests/kueue", pattern), needs="build"),
        Stage("asan", "computing", lambda: _unit(ASAN)),
        Stage("tsan", "computing", lambda: _unit(TSAN, only=_THREADED_SUITES)),
        Stage("tidy", "computing", lambda: tidy([])),
    ]


def choose_stages(arguments: list[str]) -> list[Stage]:
    names = [stage.name for stage in all_stages("") if stage.name != "build"]
    parser = argparse.ArgumentParser(prog="scripts/test", allow_abbrev=False)
    for name in ("quick", *names):
        parser.add_argument(f"--{name}", action="store_true")
    parser.add_argument("-k", dest="pattern", default="")
    options = parser.parse_args(arguments)
    stages = all_stages(options.pattern)
    chosen = [name for name in names if getattr(options, name) or (options.quick and name in _QUICK)]
    chosen = chosen or [name for name in names if name not in _ON_REQUEST]
    if "kueue" in chosen:
        try:
            KueueFiles.from_environment()
        except FileNotFoundError as error:
            parser.exit(2, f"{error}\nSee docs/development.md, under Beside a real Kueue.\n")
    if not os.environ.get("QUEUEGATE_BIN"):
        chosen += [stage.needs for stage in stages if stage.name in chosen]
    return [stage for stage in stages if stage.name in chosen]


if __name__ == "__main__":
    sys.exit(run_stages(choose_stages(sys.argv[1:])))
