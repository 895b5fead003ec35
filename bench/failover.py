"""What people who run `kubectl create` see of a crash and of a clean stop, with many Jobs stored."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from figures import Row
from rig import Rig, Sizes, manifest, require, running_gate
from testbed import Replica, wait_for

from ledger import fill

_SUBMITTERS = 3
_PAUSE_SECONDS = 0.5


@dataclass(frozen=True)
class _Create:
    began: float
    ended: float
    failed: bool


@dataclass(frozen=True)
class _Failover:
    # From the signal until the successor can grant.
    seconds: float
    slowest_create: float
    failed_in_flight: int
    failed_later: int


def _grants(replica: Replica) -> bool:
    return bool(replica.metric("queuegate_ledger_ready"))


def _fail_over(rig: Rig, end: Callable[[Replica], object]) -> _Failover:
    """Ends the leader in a stream of creates, and then starts it again as the standby."""
    leader = wait_for(lambda: next(filter(_grants, rig.gate.replicas), None), "a leader")
    [successor] = [replica for replica in rig.gate.replicas if replica is not leader]
    kubectl = rig.cluster.kubectl("alice")
    creates: list[_Create] = []
    done = threading.Event()

    def create() -> None:
        began = time.monotonic()
        result = kubectl("create", stdin=manifest(), check=False)
        creates.append(_Create(began, time.monotonic(), result.returncode != 0))

    def submit() -> None:
        while not done.wait(_PAUSE_SECONDS):
            create()

    def wait_for_creates_after(moment: float) -> None:
        wait_for(lambda: sum(each.began > moment for each in creates) >= 2 * _SUBMITTERS, "more creates")

    def takeovers() -> int:
        # The log is cheap to poll, and /metrics is not with a large ledger.
        return successor.log().count("serving as the leader")

    create()
    with ThreadPoolExecutor(_SUBMITTERS + 2) as threads:
        submitters = [threads.submit(submit) for _ in range(_SUBMITTERS)]
        try:
            wait_for_creates_after(time.monotonic())
            require(not any(each.failed for each in creates), "creates fail without any fault")
            before, signalled = takeovers(), time.monotonic()
            ending = threads.submit(end, leader)
            # This create has the longest wait ahead of it.
            submitters.append(threads.submit(create))
            while takeovers() == before:
                require(time.monotonic() < signalled + 120, "the successor never took over")
                time.sleep(0.01)
            taken_over = time.monotonic()
            ending.result()
            wait_for_creates_after(taken_over)
        finally:
            done.set()
    for submitter in submitters:
        submitter.result()
    leader.start()
    failed = [each for each in creates if each.failed]
    in_flight = sum(each.began <= signalled for each in failed)
    slowest = max(each.ended - each.began for each in creates)
    return _Failover(taken_over - signalled, slowest, in_flight, len(failed) - in_flight)


def measure(sizes: Sizes) -> list[Row]:
    count = sizes.failover_jobs
    with running_gate(replicas=2) as rig:
        rig.gate.stop()
        rig.set_gated(False)
        wait_for(lambda: not rig.cluster.admin.refusal(manifest(), dry_run=True), "the label to go")
        fill(rig, count)
        rig.set_gated(True)
        wait_for(lambda: rig.cluster.admin.refusal(manifest(), dry_run=True), "the label to be back")
        rig.gate.start()
        counted = sum(replica.metric("queuegate_workloads") for replica in rig.gate.replicas)
        require(counted >= count, f"the ledger holds {counted} Jobs")
        stop = _fail_over(rig, Replica.stop)
        crash = _fail_over(rig, Replica.kill)
    stopped, crashed = f"A clean stop with {count:,} Jobs", f"A crash with {count:,} Jobs"
    return [
        Row(f"{stopped}: until the successor grants", stop.seconds, "s", must=2),
        Row(f"{stopped}: the slowest `kubectl create`", stop.slowest_create, "s"),
        Row(f"{stopped}: failed", stop.failed_in_flight + stop.failed_later, "creates", must=0),
        Row(f"{crashed}: until the successor grants", crash.seconds, "s"),
        Row(f"{crashed}: the slowest `kubectl create`", crash.slowest_create, "s"),
        Row(f"{crashed}: failed in flight", crash.failed_in_flight, "creates"),
        Row(f"{crashed}: failed though begun later", crash.failed_later, "creates", must=0),
    ]
