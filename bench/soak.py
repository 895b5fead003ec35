"""Creates, completions, reloads and leader kills on two replicas: no limit is passed, and memory is flat.

Usage: PYTHONPATH=scripts/lib python bench/soak.py [--seconds 600]
"""

import argparse
import contextlib
import http.client
import itertools
import random
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rig import resident_mebibytes
from testbed import GPU, Cluster, Object, Replica, has_condition, job, wait_for

QUOTA = 24
CLIENTS = 6
RELOAD_SECONDS = 3
KILL_SECONDS = 25
# How much the leader's memory may grow while it is measured.
MOST_GROWTH = 1.1


def policy(edition: int) -> str:
    """Every other edition has a limit by label, which makes the leader list its workloads again."""
    by_label = "- {per: label, label: project, max: {jobs: 1000}}" if edition % 2 else ""
    return f"""
apiVersion: queuegate.io/v1
kind: Queue
metadata: {{name: main}}
spec:
  limits:
    - {{max: {{nvidia.com/gpu: {QUOTA}, jobs: {1000 + edition}}}}}
    {by_label}
"""


def gpus_held(item: Object) -> int:
    if has_condition(item, "Complete") or has_condition(item, "Failed"):
        return 0
    return int(item["spec"]["template"]["spec"]["containers"][0]["resources"]["limits"][GPU])


class Soak:
    def __init__(self, cluster: Cluster) -> None:
        cluster.add_node("gpu", gpus=4 * QUOTA, pods=500)
        self.cluster = cluster
        self.namespace = cluster.add_namespace()
        self.gate = cluster.serve(policy(0), replicas=2)
        self.done = threading.Event()
        self.codes: list[int] = []
        self.most_held = 0
        self.events = 0
        self.reloads = 0
        self.failovers: list[float] = []
        self.memory: list[float] = []

    def submit(self) -> None:
        api = self.cluster.api("alice")
        while not self.done.wait(0.1):
            item = job(
                "soak-",
                self.namespace,
                "main",
                gpus=random.randint(1, 3),
                run_seconds=random.uniform(0.1, 2),
                spec={"ttlSecondsAfterFinished": 2},
            )
            refusal = api.refusal(item)
            self.codes.append(refusal.code if refusal else 201)

    def audit(self) -> None:
        """Follows every write of a Job, so that no moment above the quota goes unseen."""
        admin = self.cluster.admin
        version = admin.request("GET", admin.path("Job", "", self.namespace))["metadata"]["resourceVersion"]
        held: dict[str, int] = {}
        while True:
            with contextlib.suppress(OSError, http.client.HTTPException):
                for event in admin.watch("Job", version, self.namespace):
                    metadata = event["object"]["metadata"]
                    version = metadata["resourceVersion"]
                    held[metadata["uid"]] = 0 if event["type"] == "DELETED" else gpus_held(event["object"])
                    self.most_held = max(self.most_held, sum(held.values()))
                    self.events += 1
            if self.done.wait(0.1):
                return

    def reload(self) -> None:
        for edition in itertools.count(1):
            if self.done.wait(RELOAD_SECONDS):
                return
            (self.gate.policy / "policy.yaml").write_text(policy(edition))
            self.reloads += 1

    def leader(self) -> Replica:
        def serving() -> Replica | None:
            return next((each for each in self.gate.replicas if each.metric("queuegate_ledger_ready")), None)

        return wait_for(serving, "a leader")

    def kill_leaders(self, until: float) -> None:
        while time.monotonic() + KILL_SECONDS < until:
            time.sleep(KILL_SECONDS)
            leader = self.leader()
            leader.kill()
            killed = time.monotonic()
            self.leader()
            self.failovers.append(time.monotonic() - killed)
            leader.start()

    def measure_memory(self, until: float) -> None:
        """A leak shows only in a process that lives on, so nothing is killed meanwhile."""
        leader = self.leader()
        while time.monotonic() < until:
            time.sleep(1)
            self.memory.append(resident_mebibytes(leader.pid))

    def run(self, seconds: float) -> None:
        start = time.monotonic()
        auditor = threading.Thread(target=self.audit, daemon=True)
        auditor.start()
        loops: list[Callable[[], None]] = [self.reload, *[self.submit] * CLIENTS]
        with ThreadPoolExecutor(len(loops)) as pool:
            running = [pool.submit(loop) for loop in loops]
            try:
                self.kill_leaders(until=start + seconds / 2)
                self.measure_memory(until=start + seconds)
            finally:
                self.done.set()
        for loop in running:
            loop.result()
        if not auditor.is_alive():
            raise RuntimeError("the audit ended early")

    def report(self) -> bool:
        third = len(self.memory) // 3
        # The first third is left out: a new leader's buffers are still growing.
        early, late = statistics.median(self.memory[third:-third]), statistics.median(self.memory[-third:])
        print(f"answers           {dict(sorted(Counter(self.codes).items()))}")
        print(f"policy edits      {self.reloads}")
        print(
            f"leader kills      {len(self.failovers)}, serving again after at most {max(self.failovers):.1f} s"
        )
        print(f"most GPUs held    {self.most_held} of {QUOTA}, over {self.events} writes of Jobs")
        print(f"leader's memory   {early:.1f} MiB, then {late:.1f} MiB")
        return 0 < self.most_held <= QUOTA and late <= early * MOST_GROWTH


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=int, default=600, help="how long to run; at least 60 (default 600)")
    seconds = parser.parse_args().seconds
    if seconds < 60:
        parser.error("--seconds must be at least 60, to fit a leader kill")
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        soak = Soak(cluster)
        soak.run(seconds)
        return 0 if soak.report() else 1


if __name__ == "__main__":
    sys.exit(main())
