"""The project's Meson build folders."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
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


@cache
def clang_toolchain_flags() -> list[str]:
    """Makes clang use the same standard library and glibc as g++."""
    libgcc = Path(run("g++", "-print-libgcc-file-name").stdout.strip())
    return [
        f"--target={run('g++', '-dumpmachine').stdout.strip()}",
        f"--gcc-install-dir={libgcc.parent}",
        f"--sysroot={run('g++', '-print-sysroot').stdout.strip()}",
        f"-idirafter{sys.prefix}/include",
    ]


def _clang_variables() -> dict[str, str]:
    compiler = ["ccache", "clang++-22", *clang_toolchain_flags(), "-Qunused-arguments"]
    return {"CXX": shlex.join(compiler), "CXX_LD": "lld"}


@dataclass(frozen=True)
class Build:
    folder: Path
    options: tuple[str, ...]
    uses_clang: bool = False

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
            env={**os.environ, **(_clang_variables() if self.uses_clang else {})},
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
# This build has the release's compiler, so that the unit tests pass through both compilers.
ASAN = Build(
    ROOT / "build-asan", (*_SANITISED, "-Db_sanitize=address,undefined", "-Db_lundef=false"), uses_clang=True
)
TSAN = Build(ROOT / "build-tsan", (*_SANITISED, "-Db_sanitize=thread"))

_RELEASE_FOLDER = ROOT / "build-release"
_RAW_PROFILES = _RELEASE_FOLDER / "profiles"
_PROFILE = _RELEASE_FOLDER / "merged.profdata"


def _release_build(compiler_flags: str, linker_flags: str, *options: str) -> Build:
    flags = (
        f"-Dcpp_args=-fno-plt {compiler_flags}",
        f"-Dcpp_link_args={linker_flags} {os.environ.get('LDFLAGS', '')}",
    )
    return Build(_RELEASE_FOLDER, ("-Doptimization=2", "-Dtests=false", *flags, *options), uses_clang=True)


_WRITE_PROFILES = f"-fprofile-generate={_RAW_PROFILES}"
PROFILING = _release_build(_WRITE_PROFILES, _WRITE_PROFILES)
RELEASE = _release_build(
    f"-fprofile-use={_PROFILE}", "-Wl,--gc-sections", "-Db_lto=true", "-Db_lto_mode=thin"
)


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
    # Meson's test of the compiler also writes a profile, which must not be merged with the training's.
    shutil.rmtree(_RAW_PROFILES, ignore_errors=True)
    print("==> Profiling it on the sample policies", file=sys.stderr)
    train(PROFILING.folder / "queuegate")
    run("llvm-profdata", "merge", "--output", _PROFILE, _RAW_PROFILES)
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
