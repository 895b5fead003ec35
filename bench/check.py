"""`queuegate check` on one Job and on many, beside conftest."""

import re
import tempfile
from pathlib import Path

import yaml
from figures import Row
from rig import BENCH, NAMESPACE, POLICY, Sizes, median_seconds, require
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
    ours, theirs = (1000 * median_seconds(lambda c=c: run(*c, check=False), repeats) for c in commands)
    name = "one Job" if count == 1 else f"{count:,} Jobs"
    return Row(f"`check` on {name}", ours, "ms", "conftest", theirs, must=5, goal=10)


def measure(sizes: Sizes) -> list[Row]:
    with tempfile.TemporaryDirectory(prefix="queuegate-bench-") as folder:
        path = Path(folder, "jobs.yaml")
        return [_compare(path, 1, sizes.repeats), _compare(path, sizes.many_manifests, 3)]
