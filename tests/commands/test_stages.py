"""How scripts/test runs its stages, shown with stand-ins that are one line of shell each."""

import os
import signal
import subprocess
import sys

import pytest
from devtools.stages import choose_stages
from testbed import ROOT, wait_for

SCRIPT = """
import functools, os, sys
from devtools.lanes import Stage, exit_status, run_stages
from devtools.tally import Tally

def shell(line):
    if line == "crash":
        os._exit(9)
    if line == "raise":
        raise RuntimeError("the build failed")
    return Tally.of(exit_status("bash", "-c", line, cwd=".") == 0)

sys.exit(run_stages([Stage(name, lane, functools.partial(shell, line), *needs) for name, lane, line, *needs in {}]))
"""


def until(file):
    return f"until [ -e {file} ]; do ((SECONDS < 60)) || exit 1; sleep 0.02; done"


@pytest.fixture
def start(tmp_path):
    def spawn(*stages):
        with (tmp_path / "output").open("w") as output:
            env = {**os.environ, "PYTHONPATH": str(ROOT / "scripts/lib")}
            command = [sys.executable, "-u", "-c", SCRIPT.format(stages)]
            return subprocess.Popen(command, cwd=tmp_path, env=env, stdout=output, stderr=output)

    return spawn


@pytest.fixture
def finish(start, tmp_path):
    """Runs the stages, and gives the exit status and the lines of output that are not empty."""

    def invoke(*stages):
        status = start(*stages).wait(timeout=120)
        return status, [line for line in (tmp_path / "output").read_text().splitlines() if line]

    return invoke


def test_lanes_overlap_but_their_output_does_not(finish):
    status, lines = finish(
        ("first", "a", f"echo a1; touch a; {until('b')}; echo a2 >&2; touch c"),
        ("second", "b", f"{until('a')}; echo b1; touch b; {until('c')}; echo b2"),
    )
    assert lines[:6] == ["==> first", "a1", "a2", "==> second", "b1", "b2"]
    assert [line.split()[:3] for line in lines[7:9]] == [["first", "1", "0"], ["second", "1", "0"]]
    assert (status, lines[-1]) == (0, "2 passed, 0 failed")


def test_a_stage_waits_for_its_lane_and_for_the_stage_that_it_needs(finish):
    _, lines = finish(
        ("build", "a", f"{until('free')}; sleep 0.3; touch built"),
        ("free", "c", "touch free", "not-in-this-run"),
        ("same-lane", "a", "test -e built"),
        ("needs-build", "b", "test -e built", "build"),
    )
    assert lines[-1] == "4 passed, 0 failed"


@pytest.mark.parametrize("failure", ["false", "raise", "crash"])
def test_a_failure_is_counted_and_stops_only_the_stages_that_need_it(finish, tmp_path, failure):
    status, lines = finish(("build", "a", failure), ("e2e", "b", "touch ran", "build"), ("tidy", "a", "true"))
    assert (status, lines[-1]) == (1, "1 passed, 2 failed")
    assert "Not run, because the stage build failed." in lines
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_run_after_every_stage_has_cleaned_up(start, tmp_path, number):
    def server(name):
        return f"trap 'sleep 0.7; rm {name}; exit 1' INT; touch {name}; {until('never')}"

    script = start(("one", "a", server("a.up")), ("two", "b", server("b.up")), ("late", "a", "touch c.up"))
    wait_for(lambda: len(list(tmp_path.glob("*.up"))) == 2, "both stages to start")
    script.send_signal(number)
    assert script.wait(timeout=60) == 130
    assert not list(tmp_path.glob("*.up"))
    assert "passed" not in (tmp_path / "output").read_text()


def test_stages_share_a_session_so_that_nice_counts_between_them(finish):
    _, lines = finish(("session", "a", f"{sys.executable} -c 'import os; print(os.getsid(0))'"))
    assert lines[1] == str(os.getsid(0))


@pytest.mark.parametrize(
    ("arguments", "binary", "names"),
    [
        ([], "", "lint build unit commands e2e asan tsan tidy"),
        (["--quick"], "", "lint build unit commands"),
        (["--e2e"], "queuegate", "e2e"),
        (["--tsan", "--lint"], "", "lint tsan"),
    ],
)
def test_the_binary_is_built_only_for_the_stages_that_need_it(monkeypatch, arguments, binary, names):
    monkeypatch.setenv("QUEUEGATE_BIN", binary)
    assert [stage.name for stage in choose_stages(arguments)] == names.split()
