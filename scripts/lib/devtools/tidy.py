"""clang-tidy on each unity file. A file that passed is not run again until what it reads changes."""

import hashlib
import json
import os
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from testbed import ROOT, run

from .build import JOBS, LOWEST_PRIORITY, OPTIMISED, clang_toolchain_flags
from .tally import Tally

_DROPPED_WITH_VALUE = ("-o", "-c", "-MF", "-MQ")
_DROPPED = ("-MD", "-Werror", "-fdiagnostics-color=always")


@dataclass(frozen=True)
class Unit:
    file: str
    flags: list[str]

    def inputs(self) -> list[Path]:
        """The project's files that the unit reads."""
        rule = run("g++", "-MM", "-MG", *self.flags, self.file, cwd=OPTIMISED.folder).stdout
        return [OPTIMISED.folder / name for name in shlex.split(rule.replace("\\\n", ""))[1:]]


def _units(modules: list[str]) -> list[Unit]:
    units = []
    for entry in json.loads((OPTIMISED.folder / "compile_commands.json").read_text()):
        words = list(dropwhile(lambda word: not word.startswith("-"), shlex.split(entry["command"])))
        kept = [
            word
            for before, word in zip(["", *words], words, strict=False)
            if before not in _DROPPED_WITH_VALUE and word not in _DROPPED + _DROPPED_WITH_VALUE
        ]
        output = entry["output"]
        if not modules or any(output.startswith((f"src/{name}/", f"tests/{name}_test.")) for name in modules):
            units.append(Unit(entry["file"], kept))
    return units


def _fingerprint(unit: Unit) -> str:
    files = [ROOT / ".clang-tidy", ROOT / "environment.yml", *unit.inputs()]
    text = b"\0".join(
        [" ".join(unit.flags).encode(), *(file.read_bytes() for file in files if file.exists())]
    )
    return hashlib.sha256(text.replace(bytes(ROOT), b"")).hexdigest()


def _check(unit: Unit) -> Tally:
    mark = Path(os.environ["QUEUEGATE_CACHE"], "tidy", _fingerprint(unit))
    if mark.exists():
        print(f"{unit.file}: unchanged since it passed")
        return Tally(passed=1)
    result = run(
        *LOWEST_PRIORITY,
        "clang-tidy",
        "--quiet",
        f"--config-file={ROOT / '.clang-tidy'}",
        unit.file,
        "--",
        *unit.flags,
        *clang_toolchain_flags(),
        cwd=OPTIMISED.folder,
        check=False,
        timeout=1800,
    )
    if result.returncode != 0:
        print(f"{unit.file}: failed\n{result.stdout or result.stderr}")
        return Tally(failed=1)
    print(f"{unit.file}: passed")
    mark.parent.mkdir(exist_ok=True)
    mark.touch()
    return Tally(passed=1)


def tidy(modules: list[str]) -> Tally:
    if not OPTIMISED.configured:
        OPTIMISED.configure()
    OPTIMISED.compile("--quiet", "build.ninja")
    if not (units := _units(modules)):
        raise RuntimeError(f"no such module: {' '.join(modules)}")
    with ThreadPoolExecutor(JOBS) as pool:
        return sum(pool.map(_check, units), Tally())


if __name__ == "__main__":
    try:
        tally = tidy(sys.argv[1:])
    except RuntimeError as error:
        sys.exit(f"tidy: {error}")
    print(tally)
    sys.exit(tally.failed != 0)
