"""The project's Meson build folders."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from testbed import ROOT, run

# More compilers than cores only use more memory, and each may need 2 GB.
JOBS = max(
    1, min(os.process_cpu_count() or 1, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 31)
)
# Compilers take only the CPU time that is left over, so tests that run beside them still meet their deadlines.
LOWEST_PRIORITY = ("nice", "-n", "19")


@dataclass(frozen=True)
class Build:
    folder: Path
    options: tuple[str, ...]

    @property
    def configured(self) -> bool:
        return (self.folder / "build.ninja").exists()

    def configure(self) -> None:
        run(
            "meson",
            "configure" if self.configured else "setup",
            self.folder,
            *self.options,
            cwd=ROOT,
            timeout=600,
        )

    def compile(self, *targets: str) -> None:
        """Shows its progress. With no targets, builds everything."""
        command = [*LOWEST_PRIORITY, "ninja", "-C", self.folder, f"-j{JOBS}", *targets]
        if subprocess.run(command, check=False).returncode != 0:
            raise RuntimeError(f"the build in {self.folder} failed")

    def tests(self) -> list[dict[str, Any]]:
        self.compile("--quiet", "build.ninja")
        return json.loads(run("meson", "introspect", "--tests", self.folder).stdout)


OPTIMISED = Build(ROOT / "build", ("-Doptimization=2",))
# -g1 is enough for a report's file and line, and much quicker to compile than -g.
_SANITISED = ("-Doptimization=0", "-Db_ndebug=false", "-Dcpp_args=-g1")
ASAN = Build(ROOT / "build-asan", (*_SANITISED, "-Db_sanitize=address,undefined"))
TSAN = Build(ROOT / "build-tsan", (*_SANITISED, "-Db_sanitize=thread"))


def build_binary() -> None:
    OPTIMISED.configure()
    OPTIMISED.compile("queuegate")


if __name__ == "__main__":
    try:
        build_binary()
    except RuntimeError as error:
        sys.exit(f"build: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
