"""The project's Meson build folders."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from testbed import ROOT, run

from .training import train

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

    def is_current(self, target: str) -> bool:
        return "no work to do" in run("ninja", "-C", self.folder, "-n", target, check=False).stdout

    def tests(self) -> list[dict[str, Any]]:
        self.compile("--quiet", "build.ninja")
        return json.loads(run("meson", "introspect", "--tests", self.folder).stdout)


OPTIMISED = Build(ROOT / "build", ("-Doptimization=2",))
# -g1 is enough for a report's file and line, and much quicker to compile than -g.
_SANITISED = ("-Doptimization=0", "-Db_ndebug=false", "-Dcpp_args=-g1")
ASAN = Build(ROOT / "build-asan", (*_SANITISED, "-Db_sanitize=address,undefined"))
TSAN = Build(ROOT / "build-tsan", (*_SANITISED, "-Db_sanitize=thread"))


# Link-time optimisation must stay off. Together with a profile, it made GCC 14 call the wrong class's write()
# in cpp-httplib.
_RELEASE_FLAGS = (
    # Code that the profile never saw is still compiled for speed.
    "-fprofile-partial-training",
    # All code that the profile saw counts as often run, so the linker places that code together.
    "--param=hot-bb-count-fraction=1000000000",
    "-fno-plt",
    "-ffunction-sections",
    # The counters cause false warnings, and the other builds give the true ones.
    "-w",
)
_RELEASE = (
    "-Doptimization=2",
    "-Dtests=false",
    f"-Dcpp_args={' '.join(_RELEASE_FLAGS)}",
    f"-Dcpp_link_args=-Wl,--gc-sections {os.environ.get('LDFLAGS', '')}",
)
PROFILING = Build(ROOT / "build-release", (*_RELEASE, "-Db_pgo=generate"))
RELEASE = Build(PROFILING.folder, (*_RELEASE, "-Db_pgo=use"))


def build_program(name: str = "queuegate") -> Path:
    OPTIMISED.configure()
    OPTIMISED.compile(name)
    return OPTIMISED.folder / name


def build_release() -> None:
    """A profile fits only the source that it was taken of, so any change starts the whole build again."""
    finished = RELEASE.folder / "finished"
    if finished.exists() and RELEASE.is_current("queuegate"):
        return
    # Each build has a new profile, so its object files would fill ccache and never be used again.
    os.environ["CCACHE_DISABLE"] = "1"
    shutil.rmtree(RELEASE.folder, ignore_errors=True)
    PROFILING.configure()
    PROFILING.compile("queuegate")
    print("==> Profiling it on the sample policies", file=sys.stderr)
    train(PROFILING.folder / "queuegate")
    if not any(PROFILING.folder.rglob("*.gcda")):
        raise RuntimeError(f"the training left no profile in {PROFILING.folder}")
    RELEASE.configure()
    RELEASE.compile("queuegate")
    finished.touch()


if __name__ == "__main__":
    try:
        (build_release if sys.argv[1:] == ["--release"] else build_program)()
    except (RuntimeError, TimeoutError) as error:
        sys.exit(f"build: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
