"""`queuegate check` on one Job and on many, beside conftest."""

import os
import re
import statistics
import tempfile
from functools import partial
from pathlib import Path

import yaml
from figures import Row
from rig import BENCH, NAMESPACE, POLICY, Sizes, require, seconds_of
from testbed import QUEUE_LABEL, job, queuegate_binary, run

_ONE_REFUSED_IN = 10


def _write_jobs(path: Path, count: int) -> None:
    def numbered(index: int) -> dict[str, object]:
        refused = index % _ONE_REFUSED_IN == _ONE_REFUSED_IN - 1
        labels = {"project": "bench", **({} if refused else {QUEUE_LABEL: f"{NAMESPACE}-user-queue"})}
        image = "registry.example/cuda-sample:nbody"
        return job(
            f"job-{index}", NAMESPACE, labels=labels, image=image, cpu=2, memory="1Gi", gpus=1 + index % 4
        )

    path.write_text(yaml.dump_all(map(numbered, range(count)), Dumper=yaml.CSafeDumper))


def _run_bare(command: list[str | Path]) -> None:
    """subprocess's pipes and polling would add milliseconds."""
    discard = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    os.waitpid(os.posix_spawnp(command[0], command, os.environ, file_actions=discard), 0)


def _compare(path: Path, count: int, repeats: int) -> Row:
    _write_jobs(path, count)
    refused = count // _ONE_REFUSED_IN
    commands = [
        [queuegate_binary(), "check", "--policy", POLICY, "--as", "alice", path],
        ["conftest", "test", "--no-color", "--policy", BENCH / "rego/site.rego", "--namespace", "site", path],
    ]
    for command in commands:
        result = run(*command, check=False)
        found = len(re.findall("queue-missing", result.stdout))
        require(
            (result.returncode, found) == (min(refused, 1), refused),
            f"{command[0]} said {result.stdout[-500:]}",
        )
    turns = [[seconds_of(partial(_run_bare, command)) for command in commands] for _ in range(repeats)]
    ours, theirs = (1000 * statistics.median(times) for times in zip(*turns, strict=True))
    name = "one Job" if count == 1 else f"{count:,} Jobs"
    return Row(
        f"`check` on {name}",
        ours,
        "ms",
        "conftest",
        theirs,
        must=5 if count == 1 else 13,
        goal=10 if count == 1 else 20,
    )


def measure(sizes: Sizes) -> list[Row]:
    with tempfile.TemporaryDirectory(prefix="queuegate-bench-") as folder:
        path = Path(folder, "jobs.yaml")
        return [_compare(path, 1, sizes.repeats), _compare(path, sizes.many_manifests, sizes.long_repeats)]
