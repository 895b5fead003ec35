"""A review, memory and the time to ready, as the number of unfinished Jobs grows."""

import copy

from figures import Row
from rig import (
    CONNECTIONS,
    NAMESPACE,
    PHASES,
    Rig,
    Sizes,
    by_turns,
    peak_mebibytes,
    require,
    running_gate,
    seconds_of,
    wrk,
)
from testbed import Object

_LONGEST_FILL_SECONDS = 1800


def _admitted_job(rig: Rig) -> Object:
    """With queuegate's edits and stamps, and nothing that belongs to one stored Job."""
    job = copy.deepcopy(rig.reviews["validate"]["request"]["object"])
    job["metadata"] = {
        key: job["metadata"][key] for key in ("generateName", "namespace", "labels", "annotations")
    }
    del job["spec"]["selector"], job["spec"]["template"]["metadata"]["labels"]
    return job


def fill(rig: Rig, count: int) -> None:
    admin, job = rig.cluster.admin, _admitted_job(rig)
    path = admin.path("Job", namespace=NAMESPACE)

    def missing() -> int:
        page = admin.request("GET", f"{path}?limit=1")
        return count - len(page["items"]) - page["metadata"].get("remainingItemCount", 0)

    print(f"Storing {count:,} Jobs")
    # Short of the count, because requests are still under way when wrk ends.
    bulk = missing() - 2 * CONNECTIONS
    wrk(rig.cluster.url + path, job, _LONGEST_FILL_SECONDS, rig.cluster.tokens["admin"], str(bulk))
    for _ in range(missing()):
        admin.create(job)


def measure(sizes: Sizes) -> list[Row]:
    with running_gate() as rig, running_gate() as without_jobs:
        rig.gate.stop()
        rows = [Row("Time to ready, no Jobs", seconds_of(rig.gate.start), "s")]
        # The Jobs are stored while queuegate is stopped, so its first list has them all.
        rig.set_gated(False)
        memory_targets = ({"must": 48, "goal": 32}, {"goal": 128})
        for count, target, most_memory in zip(sizes.ledgers, ("must", "goal"), memory_targets, strict=True):
            rig.gate.stop()
            fill(rig, count)
            ready = seconds_of(rig.gate.start)
            full, empty = by_turns(sizes, rig.load_gate, without_jobs.load_gate)
            memory = peak_mebibytes(rig.pid)
            counted = rig.gate.replicas[0].metric("queuegate_workloads")
            require(counted >= count, f"the ledger holds {counted} Jobs")
            growth = max(full[phase].cpu / empty[phase].cpu for phase in PHASES)
            rows += [
                Row(f"CPU per review with {count:,} Jobs, against none", growth, "×", **{target: 1.3}),
                Row(f"Peak memory with {count:,} Jobs", memory, "MiB", **most_memory),
                Row(f"Time to ready, {count:,} Jobs", ready, "s"),
            ]
    return rows
