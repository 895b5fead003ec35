"""How the scripts find, or fetch, the program that installs the environment."""

import functools
import http.server
import shutil
import threading

import pytest
from testbed import ROOT, free_port, run

# Records how it was called, and leaves what an installer leaves.
INSTALLER = """#!/bin/sh
[ "$1" = --version ] && exit 0
echo "${0##*/} $*" >>"$XDG_CACHE_HOME/calls"
mkdir -p "$XDG_CACHE_HOME/queuegate/env/conda-meta"
"""
PROGRAMS = ("bash", "chmod", "cp", "curl", "dirname", "flock", "mkdir", "mv", "rm", "sed", "uname", "wget")


class Machine:
    """A checkout of the scripts, an empty cache, and a PATH with no installer on it."""

    def __init__(self, folder):
        self.folder = folder
        self.bin = folder / "bin"
        self.bin.mkdir()
        for path in filter(None, map(shutil.which, PROGRAMS)):
            (self.bin / path.rpartition("/")[2]).symlink_to(path)
        (folder / "scripts/lib").mkdir(parents=True)
        shutil.copy(ROOT / "scripts/lib/environment.sh", folder / "scripts/lib")
        shutil.copy(ROOT / "environment.yml", folder)

    def add_installer(self, name):
        (self.bin / name).write_text(INSTALLER)
        (self.bin / name).chmod(0o755)

    def set_up(self, url=None):
        env = {
            "PATH": str(self.bin),
            "XDG_CACHE_HOME": str(self.folder),
            "QUEUEGATE_MICROMAMBA_URL": url or f"http://127.0.0.1:{free_port()}/micromamba",
        }
        script = "set -euo pipefail; source scripts/lib/environment.sh; use_environment"
        return run("bash", "-c", script, cwd=self.folder, env=env, check=False)

    def calls(self):
        return [line.split() for line in (self.folder / "calls").read_text().splitlines()]


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.fixture
def releases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("releases")
    (folder / "micromamba").write_text(INSTALLER)
    (folder / "login-page").write_text("<html>Sign in</html>")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("installer", ["micromamba", "mamba", "conda"])
def test_the_installer_on_the_path_is_used_once(machine, installer):
    machine.add_installer(installer)
    assert [machine.set_up().returncode for _ in range(2)] == [0, 0]
    [call] = machine.calls()
    assert call[:2] == [installer, "create"]
    assert "gxx=14" in call


def test_a_changed_environment_is_updated_in_place(machine):
    machine.add_installer("micromamba")
    machine.set_up()
    with (machine.folder / "environment.yml").open("a") as file:
        file.write("  - jq=1\n")
    machine.set_up()
    assert [call[1] for call in machine.calls()] == ["create", "install"]
    assert machine.calls()[1][-1] == "jq=1"


def test_micromamba_is_downloaded_when_there_is_no_installer(machine, releases):
    result = machine.set_up(f"{releases}/micromamba")
    assert result.returncode == 0, result.stderr
    assert (machine.folder / "queuegate/bin/micromamba").read_text() == INSTALLER
    assert machine.calls()[0][:2] == ["micromamba", "create"]


@pytest.mark.parametrize("file", ["missing", "login-page"])
def test_a_failed_download_says_what_to_install_and_leaves_nothing(machine, releases, file):
    result = machine.set_up(f"{releases}/{file}")
    assert result.returncode == 2
    assert "Put micromamba, mamba or conda on PATH" in result.stderr
    assert not list((machine.folder / "queuegate/bin").iterdir())
