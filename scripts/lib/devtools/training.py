"""The work that a release build is profiled on: the sample policies, in front of a real control plane.

The compiler tunes the code that this work runs, and compiles all other code as in any other build.
"""

import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import yaml
from testbed import ROOT, Cluster, Object, job, node, run

_NODES = [node(f"node-{index}", gpus=8) for index in range(20)]
_USERS = ("alice", "bob", "carla")
_ONE_REFUSED_IN = 10
_CLIENTS = 4


@dataclass(frozen=True)
class _Site:
    policy: str
    namespace: str
    queue: str
    labels: dict[str, str]
    # One Job in this many asks for a GPU.
    gpu_rarity: int
    # The jobs of an SWF trace name no image, so a policy that requires a registry refuses them all.
    takes_swf_jobs: bool = True

    @property
    def folder(self) -> Path:
        return ROOT / "policies" / self.policy

    def jobs(self, count: int) -> list[Object]:
        return [
            job(
                f"job-{index}",
                self.namespace,
                "unknown" if index % _ONE_REFUSED_IN == 1 else self.queue,
                labels=self.labels,
                image="registry.example/train",
                cpu=f"{50 + index % 3 * 50}m",
                memory="256Mi",
                gpus=None if index % self.gpu_rarity else 1,
                run_seconds=1,
            )
            for index in range(count)
        ]


_SITES = (
    _Site("gpu-service", "vision", "vision-user-queue", {}, gpu_rarity=2, takes_swf_jobs=False),
    _Site("shared-cluster", "physics", "batch", {}, gpu_rarity=50),
    _Site("university", "lab-climate", "research", {"uni.example/project": "climate-models"}, gpu_rarity=2),
)


def _serve(cluster: Cluster, binary: Path, site: _Site, count: int) -> None:
    cluster.add_namespace(site.namespace)
    gate = cluster.serve(site.folder, binary=binary)
    users = [cluster.api(user, [site.namespace]) for user in _USERS]

    def is_refused(numbered: tuple[int, Object]) -> bool:
        return users[numbered[0] % len(users)].refusal(numbered[1]) is not None

    with ThreadPoolExecutor(_CLIENTS) as clients:
        refused = sum(clients.map(is_refused, enumerate(site.jobs(count))))
    if not 0 < refused < count:
        raise RuntimeError(
            f"policies/{site.policy} refused {refused} of {count} Jobs, and should refuse some"
        )
    # Only a process that ends by itself writes its profile.
    if gate.stop() != [0]:
        raise RuntimeError(f"queuegate did not stop cleanly:\n{gate.log()[-2000:]}")
    cluster.gates.remove(gate)
    gate.uninstall()


def _check(folder: Path, binary: Path, site: _Site, count: int) -> None:
    jobs, nodes = folder / "jobs.yaml", folder / "nodes.json"
    jobs.write_text(yaml.dump_all(site.jobs(count), Dumper=yaml.CSafeDumper))
    nodes.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": _NODES}))
    inputs = ("--policy", site.folder, "--state", nodes, "--as", "alice", "--as-group", site.namespace, jobs)
    for flags in ((), ("--together",)):
        result = run(binary, "check", *flags, *inputs, check=False)
        if "queue-unknown" not in result.stdout:
            raise RuntimeError(f"check refused nothing under policies/{site.policy}:\n{result.stderr}")


def _replay(folder: Path, binary: Path, site: _Site, count: int) -> None:
    """The jobs of this SWF trace arrive a little faster than they end, so a short line forms."""
    trace = folder / "trace.swf"
    trace.write_text(
        "".join(
            f"{index} {5 * index} -1 {60 + index % 7 * 300} -1 -1 -1 {1 + index % 16} 3600 -1 1 {index % 40} 1"
            " -1 -1 -1 -1 -1\n"
            for index in range(count)
        )
    )
    inputs = ("--policy", site.folder, "--state", folder / "nodes.json", "-n", site.namespace, trace)
    result = run(binary, "replay", "--queue", site.queue, "-o", "json", *inputs)
    [figures] = json.loads(result.stdout)["policies"]
    if figures["refused"] == count:
        raise RuntimeError(f"policies/{site.policy} refused the whole trace")


def train(binary: Path, jobs_per_site: int = 600) -> None:
    with tempfile.TemporaryDirectory(prefix="queuegate-training-") as name, Cluster(Path(name)) as cluster:
        for item in _NODES:
            cluster.add(item)
        for site in _SITES:
            _serve(cluster, binary, site, jobs_per_site)
            _check(Path(name), binary, site, jobs_per_site)
            if site.takes_swf_jobs:
                _replay(Path(name), binary, site, jobs_per_site)
