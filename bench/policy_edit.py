"""One edit among many policy objects and Jobs, while reviews go on."""

import json
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from figures import Row
from rig import NAMESPACE, POLICY, Rig, Sizes, peak_mebibytes, require, running_gate, seconds_of, wrk
from testbed import GPU, Object, Replica, https, wait_for

from ledger import fill

_EDITS = 10
_QUEUE = "Queue.v1.queuegate.io"


def _object(index: int) -> Object:
    """By turns a group's queue, and a Rule for that group."""
    kind = "Rule" if index % 2 else "Queue"
    team = {"namespaces": [f"team-{index // 2}"]}
    limits = [{"max": {GPU: 64}}, {"per": "user", "max": {GPU: 8}}]
    spec = {"limits": limits, **({"match": team} if kind == "Rule" else team)}
    return {
        "apiVersion": "queuegate.io/v1",
        "kind": kind,
        "metadata": {"name": f"team-{index // 2}"},
        "spec": spec,
    }


def _store_objects(rig: Rig, count: int) -> None:
    print(f"Storing {count:,} policy objects")
    probe = {
        "apiVersion": "queuegate.io/v1",
        "kind": "Queue",
        "metadata": {"name": "probe"},
        "spec": {"namespaces": [NAMESPACE]},
    }
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(rig.cluster.admin.create, [probe, *map(_object, range(count - 1))]))


def _wait_for_statuses(rig: Rig) -> None:
    def all_written() -> bool:
        time.sleep(2)
        return all(
            "status" in item
            for kind in (_QUEUE, "Rule.v1.queuegate.io")
            for item in rig.cluster.admin.items(kind)
        )

    wait_for(all_written, "the statuses", 900)


def _knows_queue(rig: Rig, replica: Replica, name: str) -> bool:
    """Each replica answers /policy by itself, and warns of a Rule that names an unknown queue."""
    metadata = {"name": "probe", "namespace": ""}
    rule = {
        "apiVersion": "queuegate.io/v1",
        "kind": "Rule",
        "metadata": metadata,
        "spec": {"match": {"queues": [name]}},
    }
    return "warnings" not in rig.ask(replica.port, "/policy", https.review(rule))


def _edit(rig: Rig, name: str) -> float:
    """Renames a queue. Gives the seconds from the API server's answer until every replica has the edit."""
    require(not any(_knows_queue(rig, each, name) for each in rig.gate.replicas), f"{name} is known too soon")
    rig.cluster.admin.patch(_QUEUE, "probe", "", {"spec": {"name": name}})
    return seconds_of(
        lambda: wait_for(lambda: all(_knows_queue(rig, each, name) for each in rig.gate.replicas), "the edit")
    )


def measure(sizes: Sizes) -> list[Row]:
    with running_gate(POLICY, replicas=2) as rig:
        rig.gate.stop()
        rig.set_gated(False)
        fill(rig, sizes.ledgers[0])
        _store_objects(rig, sizes.policy_objects)
        rig.gate.start()
        _wait_for_statuses(rig)
        [leader] = [replica for replica in rig.gate.replicas if replica.metric("queuegate_leader")]

        def reviews() -> Object:
            summary: Object = json.loads(
                wrk(f"{leader.url}/validate", rig.reviews["validate"], sizes.load_seconds).splitlines()[-1]
            )
            require(summary["requests"] and not summary["failures"], f"the reviews gave {summary}")
            return summary

        calm = reviews()
        with ThreadPoolExecutor(1) as pool:
            during = pool.submit(reviews)
            times = [_edit(rig, f"probe-{index}") for index in range(_EDITS)]
            edited = during.result()
        memory = peak_mebibytes(leader.pid)
    name = f"One edit among {sizes.policy_objects:,} objects and {sizes.ledgers[0]:,} Jobs"
    return [
        Row(f"{name}: until both replicas have it, median", statistics.median(times), "s"),
        Row(f"{name}: the slowest of {_EDITS}", max(times), "s", must=2),
        Row(f"{name}: 99th percentile of reviews meanwhile", edited["p99"] / 1000, "ms"),
        Row(f"{name}: the same with no edits", calm["p99"] / 1000, "ms"),
        Row(f"{name}: peak memory", memory, "MiB"),
    ]
