"""What the measures share: sizes, the Job, a running gate, and load."""

import copy
import json
import os
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

from testbed import Cluster, Gate, Object, https, run

BENCH = Path(__file__).parent
POLICY = BENCH / "policy.yaml"
# Recorded from Kubernetes 1.34.3: alice creates a Job with one GPU.
REVIEW: Object = json.loads((BENCH / "review.json").read_text())
NAMESPACE: str = REVIEW["request"]["namespace"]
PHASES = ("mutate", "validate")
CONNECTIONS = 16


@dataclass(frozen=True)
class Sizes:
    load_seconds: int = 12
    turns: int = 20
    repeats: int = 30
    long_repeats: int = 9
    many_manifests: int = 5000
    audited_jobs: int = 4000
    replayed_jobs: int = 30_000
    ledgers: tuple[int, int] = (10_000, 100_000)
    queues: int = 1000
    policy_objects: int = 5000
    parts: int = 9000
    senders: int = 900
    namespaces: int = 1000
    offered_queues: int = 200
    status_seconds: int = 60
    failover_jobs: int = 100_000
    idle_seconds: int = 60
    held_jobs: int = 5000


QUICK = Sizes(
    load_seconds=3,
    turns=1,
    repeats=3,
    long_repeats=3,
    many_manifests=50,
    audited_jobs=200,
    replayed_jobs=600,
    ledgers=(100, 200),
    queues=20,
    policy_objects=40,
    parts=40,
    senders=4,
    namespaces=30,
    offered_queues=5,
    status_seconds=3,
    failover_jobs=600,
    idle_seconds=5,
    held_jobs=100,
)


@dataclass(frozen=True)
class Load:
    """Of one review, in microseconds."""

    cpu: float
    p50: float
    p99: float


# By phase.
Loads = dict[str, Load]


def require(condition: object, problem: str) -> None:
    if not condition:
        raise RuntimeError(f"the measurement is void: {problem}")


def manifest() -> Object:
    """The recorded Job, without what only the API server writes."""
    job = copy.deepcopy(REVIEW["request"]["object"])
    del job["metadata"]["managedFields"], job["status"]
    return job


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def median_seconds(action: Callable[[], object], repeats: int) -> float:
    return statistics.median(seconds_of(action) for _ in range(repeats))


def _mebibytes(pid: int, field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def peak_mebibytes(pid: int) -> float:
    return _mebibytes(pid, "VmHWM")


def resident_mebibytes(pid: int) -> float:
    return _mebibytes(pid, "VmRSS")


def _cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def wrk(url: str, body: Object, seconds: int, *script_arguments: str) -> str:
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump(body, file, separators=(",", ":"))
        file.flush()
        options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout=30s", "-s", BENCH / "post.lua"]
        return run("wrk", *options, url, "--", file.name, *script_arguments, timeout=seconds + 60).stdout


def load(pid: int, url: str, review: Object) -> Load:
    """The load lasts only one second, because the machine's speed changes every few seconds."""
    before = _cpu_seconds(pid)
    summary = json.loads(wrk(url, review, 1).splitlines()[-1])
    spent = _cpu_seconds(pid) - before
    require(summary["requests"] and not summary["failures"], f"{url} gave {summary}")
    return Load(1e6 * spent / summary["requests"], summary["p50"], summary["p99"])


def by_turns(sizes: Sizes, *servers: Callable[[], Loads]) -> list[Loads]:
    """The medians for each server. They take turns, so that a change in the machine's speed meets them all."""
    _warm_up, *turns = [[load_server() for load_server in servers] for _ in range(1 + sizes.turns)]

    def medians(loads: list[Load]) -> Load:
        return Load(*map(statistics.median, zip(*map(astuple, loads), strict=True)))

    return [
        {phase: medians([turn[phase] for turn in own]) for phase in PHASES}
        for own in zip(*turns, strict=True)
    ]


@dataclass(frozen=True)
class Rig:
    cluster: Cluster
    gate: Gate
    # By phase. That of /validate holds the Job as the API server hands it on from /mutate.
    reviews: dict[str, Object]

    @property
    def pid(self) -> int:
        return self.gate.replicas[0].pid

    def ask(self, port: int, path: str, review: Object) -> Object:
        with closing(https.connect(port, self.gate.ca_file)) as connection:
            return https.call(connection, path, review).json()["response"]

    def set_gated(self, is_gated: bool) -> None:
        labels = {"queuegate.io/enabled": "true" if is_gated else None}
        self.cluster.admin.patch("Namespace", NAMESPACE, "", {"metadata": {"labels": labels}})

    def load_gate(self) -> Loads:
        replica = self.gate.replicas[0]

        def not_allowed() -> float:
            verdicts = ("deny", "retry", "skip")
            return sum(replica.metric("queuegate_decisions_total", verdict=verdict) for verdict in verdicts)

        require(
            self.ask(replica.port, "/mutate", self.reviews["mutate"]).get("patch"), "/mutate edits nothing"
        )
        before = not_allowed()
        loads = {phase: load(self.pid, f"{replica.url}/{phase}", self.reviews[phase]) for phase in PHASES}
        require(not_allowed() == before, "some reviews were not allowed")
        return loads


@contextmanager
def bare_gate(policy: str | Path, replicas: int = 1) -> Iterator[Rig]:
    """queuegate on a control plane whose controllers are stopped, so that Jobs stay as they are made."""
    with tempfile.TemporaryDirectory(prefix="queuegate-bench-") as folder, Cluster(Path(folder)) as cluster:
        cluster.add_namespace(NAMESPACE)
        gate = cluster.serve(policy, replicas=replicas)
        cluster.controller_manager.kill()
        cluster.scheduler.kill()
        cluster.kubelet.stop()
        yield Rig(cluster, gate, {})


@contextmanager
def running_gate(policy: str | Path = POLICY, replicas: int = 1) -> Iterator[Rig]:
    """A bare_gate() with the reviews of the recorded Job, which the policy must allow."""
    with bare_gate(policy, replicas) as rig:
        stored = rig.cluster.api("alice").create(manifest(), dry_run=True)
        request = {**REVIEW["request"], "name": stored["metadata"]["name"], "object": stored}
        yield Rig(rig.cluster, rig.gate, {"mutate": REVIEW, "validate": {**REVIEW, "request": request}})
