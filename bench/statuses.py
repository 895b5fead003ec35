"""The cost of the QueueStatus objects on a cluster with many namespaces, and the answers of `why` there."""

import re
import time
from concurrent.futures import ThreadPoolExecutor

from figures import Row
from rig import NAMESPACE, Rig, Sizes, bare_gate, peak_mebibytes, require
from testbed import Object, job, queuegate_binary, run, wait_for
from testbed.line import wait_for_release
from testbed.policies import queue

_WRITES = re.compile(
    r'^apiserver_request_total\{.*resource="(?:queuestatuses|events)".*verb="(?:APPLY|POST|DELETE)".*\} (\d+)$',
    re.MULTILINE,
)
_QUESTIONS = 9


def _writes(rig: Rig) -> int:
    """The writes of statuses and Events so far, as the API server counts them."""
    return sum(map(int, _WRITES.findall(rig.cluster.admin.request("GET", "/metrics", accept="text/plain"))))


def _writes_within(rig: Rig, seconds: float) -> int:
    before = _writes(rig)
    time.sleep(seconds)
    return _writes(rig) - before


def _add_namespaces(rig: Rig, count: int) -> list[str]:
    return [rig.cluster.add_namespace(f"lab-{number:04}") for number in range(count)]


def _store_copies(rig: Rig, originals: list[Object], namespace: str) -> None:
    for original in originals:
        metadata = {key: original["metadata"].get(key) for key in ("name", "annotations")}
        status = {**original["status"], "namespace": namespace}
        rig.cluster.admin.create(
            {**original, "metadata": {**metadata, "namespace": namespace}, "status": status}
        )


def measure_memory(sizes: Sizes, *, all_stored: bool = False) -> list[Row]:
    """queuegate takes hours to write every status, so with `all_stored` the benchmark stores copies first."""
    names = [f"queue-{number:03}" for number in range(sizes.offered_queues)]
    with bare_gate("".join(queue(name, "limits: [{max: {cpu: 100}}]") for name in names)) as rig:
        admin = rig.cluster.admin
        wait_for(lambda: len(admin.items("QueueStatus", NAMESPACE)) == len(names), "the first statuses", 300)
        originals = admin.items("QueueStatus", NAMESPACE)
        rig.gate.stop()
        namespaces = _add_namespaces(rig, sizes.namespaces)
        if all_stored:
            print(f"Storing {len(names) * len(namespaces):,} statuses")
            with ThreadPoolExecutor(4) as pool:
                list(pool.map(lambda namespace: _store_copies(rig, originals, namespace), namespaces))
        # This name sorts first, so the namespace gets the first write after queuegate's list.
        newest = rig.cluster.add_namespace("a-new-lab")
        rig.gate.start()
        wait_for(lambda: admin.items("QueueStatus", newest), "the list of the statuses to end", 1800)
        time.sleep(sizes.status_seconds)
        size = f"{len(namespaces):,} namespaces × {len(names):,} queues"
        when = "with every status stored" if all_stored else "while the statuses are first written"
        return [Row(f"{size}: peak memory {when}", peak_mebibytes(rig.pid), "MiB", must=100)]


def _ask_why(rig: Rig, namespace: str) -> str:
    flags = ("-n", namespace, "--kubeconfig", rig.cluster.kubeconfig("alice"))
    return run(queuegate_binary(), "why", "train", *flags).stdout


def measure_writes(sizes: Sizes) -> list[Row]:
    slots = sizes.namespaces // 10
    policy = queue("shared", f"limits: [{{max: {{jobs: {slots}}}, whenExceeded: wait}}]")
    with bare_gate(policy) as rig:
        cluster, alice = rig.cluster, rig.cluster.api("alice")
        namespaces = _add_namespaces(rig, sizes.namespaces)
        for namespace in namespaces:
            alice.create(job("train", namespace, "shared"))
        last = namespaces[-1]
        wait_for(lambda: cluster.admin.find("QueueStatus", "shared", last), "the last status", 1800)
        wait_for(lambda: _writes_within(rig, 10) == 0, "the writes to end", 1800)
        idle = _writes_within(rig, sizes.status_seconds)

        before = _writes(rig)
        alice.delete("Job", "train", namespaces[0])
        wait_for_release(cluster, "train", namespaces[slots])
        time.sleep(sizes.status_seconds)
        after_one_end = _writes(rig) - before
        require(after_one_end > 0, "no write was counted")

        for namespace in namespaces[1 : slots + 1]:
            alice.delete("Job", "train", namespace)
        wait_for_release(cluster, "train", namespaces[2 * slots])
        time.sleep(sizes.status_seconds / 3)
        line = namespaces[2 * slots + 1 :]
        places = [1 + index * (len(line) - 1) // (_QUESTIONS - 1) for index in range(_QUESTIONS)]
        answers = {place: _ask_why(rig, line[place - 1]) for place in places}
        require(all("is waiting" in answer for answer in answers.values()), f"why said {answers}")
        old = [answer for place, answer in answers.items() if f"place in line: {place}\n" not in answer]
        undated = [answer for answer in old if "as of" not in answer]

    size, window = f"{len(namespaces):,} namespaces in one queue", f"in {sizes.status_seconds} s"
    asked = f"{_QUESTIONS} answers of `why`, {sizes.status_seconds // 3} s after {slots} releases"
    return [
        Row(f"{size}: statuses and Events written {window} with no change", idle, "writes", must=10),
        Row(f"The same {window} after one Job's end", after_one_end, "writes", must=60),
        Row(f"Of {asked}: with an earlier place", len(old), "answers"),
        Row("Of those, with no age", len(undated), "answers", must=0),
    ]
