"""Watching workloads go through the line."""

from .api import Object
from .cluster import Cluster
from .waiting import wait_for

HELD = "queuegate.io/held"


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
