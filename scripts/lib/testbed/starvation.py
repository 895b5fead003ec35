"""A stream of small Jobs that fills three nodes, and one Job that needs most of a node."""

import itertools
import random
import time
from dataclasses import dataclass, field

from .api import Object
from .cluster import Cluster
from .manifests import job

POLICY = """
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: shared}
spec: {waitForNodes: true, reserveAfter: 5s}
"""
NODES, NODE_GIB, SMALL_GIB, LARGE_GIB = 3, 128, 8, 100
WAITING = 16
WALL_TIME = 600
_PLACES = NODES * NODE_GIB // SMALL_GIB


@dataclass
class Outcome:
    # Until the large Job's pod was bound; None if it never was.
    waited: float | None = None
    # The share of the nodes' memory that bound pods held, sampled while it waited.
    memory_used: list[float] = field(default_factory=list)


class Scene:
    """Small Jobs run for 6 to 12 s, and 16 of them are always waiting."""

    def __init__(self, cluster: Cluster, namespace: str) -> None:
        self._cluster = cluster
        self._api = cluster.api("alice")
        self._namespace = namespace
        self._random = random.Random(1)
        self._names = (f"small-{number}" for number in itertools.count())
        self._waiting: set[str] = set()
        for index in range(NODES):
            cluster.add_node(f"node-{index}", memory=f"{NODE_GIB}Gi")

    def play(self, warm_up: float, patience: float) -> Outcome:
        """Submits the large Job once the nodes are full and `warm_up` seconds have passed."""
        self._fill()
        began = time.monotonic()
        while time.monotonic() < began + warm_up:
            self._tick()
        self._api.create(self._job("large", LARGE_GIB, WALL_TIME))
        outcome, submitted = Outcome(), time.monotonic()
        while time.monotonic() < submitted + patience:
            running = self._tick()
            if "large" in running:
                outcome.waited = time.monotonic() - submitted
                break
            outcome.memory_used.append(len(running) / _PLACES)
        return outcome

    def _fill(self) -> None:
        """The first Jobs get their ends only once the nodes and the line are full."""
        for name in itertools.islice(self._names, _PLACES):
            self._api.create(self._job(name, SMALL_GIB, None))
        pods = self._cluster.running_pods(self._namespace, _PLACES)
        self._tick()
        for pod in pods:
            self._cluster.kubelet.finish_after(pod, self._random.uniform(1, 12))

    def _tick(self) -> set[str]:
        """Tops the stream up, and gives the Jobs whose pods hold a place on a node."""
        time.sleep(0.25)
        pods = self._api.items("Pod", self._namespace, fields="spec.nodeName!=")
        phases = {pod["metadata"]["labels"]["job-name"]: pod["status"]["phase"] for pod in pods}
        self._waiting -= phases.keys()
        for name in itertools.islice(self._names, WAITING - len(self._waiting)):
            self._api.create(self._job(name, SMALL_GIB, self._random.uniform(6, 12)))
            self._waiting.add(name)
        for name in [name for name, phase in phases.items() if phase == "Succeeded"]:
            self._api.delete("Job", name, self._namespace)
        return {name for name, phase in phases.items() if phase != "Succeeded"}

    def _job(self, name: str, gib: int, seconds: float | None) -> Object:
        return job(
            name, self._namespace, "shared", memory=f"{gib}Gi", wall_time=WALL_TIME, run_seconds=seconds
        )
