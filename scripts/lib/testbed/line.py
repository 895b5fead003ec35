"""Watching workloads go through the line."""

from .api import Object
from .cluster import Cluster
from .manifests import job
from .policies import queue
from .waiting import wait_for

HELD = "queuegate.io/held"
MARKER_QUEUE = queue("marker", "limits: [{max: {jobs: 100}, whenExceeded: wait}]")


def is_held(cluster: Cluster, name: str, namespace: str, kind: str = "Job") -> bool:
    return HELD in cluster.admin.get(kind, name, namespace)["metadata"]["annotations"]


def wait_for_release(cluster: Cluster, name: str, namespace: str, kind: str = "Job") -> Object:
    wait_for(lambda: not is_held(cluster, name, namespace, kind), f"{kind} {name} to be released", 90)
    return cluster.admin.get(kind, name, namespace)


def held_reasons(cluster: Cluster, name: str, namespace: str) -> list[str]:
    events = cluster.admin.items("Event", namespace, fields=f"involvedObject.name={name},reason=Held")
    return [event["message"] for event in events]


def wait_for_reason(cluster: Cluster, name: str, namespace: str, words: str = "") -> str:
    """The latest Event that says why the workload waits and has these words."""
    return wait_for(
        lambda: [reason for reason in held_reasons(cluster, name, namespace) if words in reason],
        f"an Event on {name} that says '{words}'",
    )[-1]


def released_jobs(cluster: Cluster, namespace: str) -> list[Object]:
    """The Jobs of the namespace that are not held, once the release loop has been through the whole line.

    The policy must have MARKER_QUEUE. A new Job there is last in line, so its release ends the pass.
    """
    elsewhere = cluster.add_namespace()
    cluster.admin.create(job("marker", elsewhere, "marker"))
    wait_for_release(cluster, "marker", elsewhere)
    jobs = cluster.admin.items("Job", namespace)
    return [item for item in jobs if HELD not in item["metadata"]["annotations"]]
