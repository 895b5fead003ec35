"""The time that both webhooks add to a real create."""

import statistics
from collections.abc import Callable
from functools import partial

from figures import Row
from rig import NAMESPACE, Sizes, manifest, running_gate, seconds_of
from testbed import Object


def _rows(name: str, create: Callable[[Object], object], ungated: str, repeats: int) -> list[Row]:
    jobs = [manifest(), manifest()]
    jobs[1]["metadata"]["namespace"] = ungated
    # In turns, so that drift hits both alike. The first pair warms the caches.
    pairs = [[1000 * seconds_of(partial(create, job)) for job in jobs] for _ in range(repeats + 1)][1:]
    return [
        Row(f"{name} without queuegate", statistics.median(plain for _, plain in pairs), "ms"),
        Row(f"{name}: time added", statistics.median(gated - plain for gated, plain in pairs), "ms"),
    ]


def measure(sizes: Sizes) -> list[Row]:
    with running_gate() as rig:
        ungated = rig.cluster.add_namespace(f"not-{NAMESPACE}", gated=False)
        kubectl = rig.cluster.kubectl("alice")
        return [
            *_rows("`kubectl create`", lambda job: kubectl("create", stdin=job), ungated, 2 * sizes.repeats),
            *_rows("A POST to the API server", rig.cluster.api("alice").create, ungated, 10 * sizes.repeats),
        ]
