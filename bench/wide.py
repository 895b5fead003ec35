"""Workloads with very many parts of one sort, which show any cost that grows faster than their size."""

import base64
import copy
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from figures import Row
from rig import PHASES, POLICY, Rig, Sizes, manifest, peak_mebibytes, require, running_gate, seconds_of
from testbed import Object, https

_PRODUCT = "nvidia.com/gpu.product"
_RULES = """
apiVersion: queuegate.io/v1
kind: Flavor
metadata: {name: private}
spec: {nodeLabels: {pool: private}, exclusive: true}
---
apiVersion: queuegate.io/v1
kind: Rule
metadata: {name: each-container}
spec:
  cap: {perContainer: {cpu: 2}}
  set: {podField: {/spec/containers/*/env/*/value: hidden}}
  require: {podField: {/spec/containers/*/command/*: {notIn: [su]}}}
  limits: [{flavor: gpu-a100, max: {nvidia.com/gpu: 200000}}]
"""


def _container(index: int, image: str = "registry.example/a", **limits: str) -> Object:
    return {"name": f"c{index}", "image": image, **({"resources": {"limits": limits}} if limits else {})}


def _resources(indexes: range) -> dict[str, str]:
    return {f"a.io/r{index:06}": "1" for index in indexes}


def _job(**pod_spec: object) -> Object:
    job = manifest()
    job["spec"]["template"]["spec"].update(pod_spec)
    return job


def _job_with_terms(terms: list[list[Object]]) -> Object:
    required = {"nodeSelectorTerms": [{"matchExpressions": term} for term in terms]}
    return _job(affinity={"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": required}})


def _among(key: str, *values: object) -> Object:
    return {"key": key, "operator": "In", "values": [f"v{value}" for value in values]}


def _job_set(count: int) -> Object:
    pods = [{"spec": {"containers": [_container(0, **_resources(range(n, n + 1)))]}} for n in range(count)]
    return {
        "apiVersion": "jobset.x-k8s.io/v1alpha2",
        "kind": "JobSet",
        "metadata": manifest()["metadata"],
        "spec": {"replicatedJobs": [{"template": {"spec": {"template": pod}}} for pod in reversed(pods)]},
    }


def _deployment(job: Object) -> Object:
    template = {**job["spec"]["template"], "metadata": {"labels": job["metadata"]["labels"]}}
    return {**job, "apiVersion": "apps/v1", "kind": "Deployment", "spec": {"template": template}}


def _own_resources(count: int) -> list[Object]:
    """Backwards, which is the worst order for a sorted list."""
    return [_container(n, **_resources(range(n, n + 1))) for n in reversed(range(count))]


def _foreign_images(count: int) -> Object:
    return _job(containers=[_container(n, image="busybox") for n in range(count)])


def _forged_edits(count: int) -> Object:
    job = _job(containers=[{**_container(0), "args": [f"{n:06}" for n in range(10 * count)]}])
    edit = {"path": "/spec/template/spec/containers/0/args/-", "now": "absent"}
    job["metadata"]["annotations"] = {"queuegate.io/edits": json.dumps([edit] * (count // 3))}
    return job


SHAPES: dict[str, Callable[[int], Object]] = {
    "edited containers": lambda count: _job(containers=[_container(n, cpu="3") for n in range(count)]),
    "refused containers": _foreign_images,
    "refused containers in a Deployment": lambda count: _deployment(_foreign_images(count)),
    "containers with resources of their own": lambda count: _job(containers=_own_resources(count)),
    "init containers after a sidecar": lambda count: _job(
        initContainers=[
            {**_container(0, **_resources(range(count))), "restartPolicy": "Always"},
            *map(_container, range(count)),
        ]
    ),
    "resources of the pod": lambda count: _job(
        containers=[*map(_container, range(count))], resources={"limits": _resources(range(count))}
    ),
    "resources of two containers": lambda count: _job(
        containers=[_container(n, **_resources(range(n, 2 * count, 2))) for n in (0, 1)]
    ),
    "selectors": lambda count: _job(nodeSelector=_resources(range(count))),
    "tolerations": lambda count: _job(tolerations=[{"key": f"k{n}"} for n in range(count)]),
    "affinity terms": lambda count: _job_with_terms([[_among("zone", n)] for n in range(count)]),
    "affinity expressions": lambda count: _job_with_terms([[_among(f"k{n}", n) for n in range(count)]]),
    "affinity values": lambda count: _job_with_terms([[_among(_PRODUCT, *range(count))]]),
    # A pod set has three times the values of the other parts.
    "pod sets": lambda count: _job_set(count // 3),
    # An update holds the object twice, and so nearly as many values as a review may.
    "edited variables": lambda count: _job(
        containers=[{**_container(0), "env": [{"name": "A"}] * 20 * count}]
    ),
    "refused words": lambda count: _job(containers=[{**_container(0), "command": ["su"] * 40 * count}]),
    "edits in a forged stamp": _forged_edits,
}


def _patched(workload: Object, answer: Object) -> Object:
    """queuegate only adds and replaces on a create."""
    patched = copy.deepcopy(workload)
    for operation in json.loads(base64.b64decode(answer["patch"])) if "patch" in answer else []:
        *steps, last = [step.replace("~1", "/") for step in operation["path"].split("/")[1:]]
        parent = patched
        for step in steps:
            parent = parent[int(step) if isinstance(parent, list) else step]
        if last == "-":
            parent.append(operation["value"])
        else:
            parent[last] = operation["value"]
    return patched


def seconds_of_reviews(rig: Rig, workload: Object) -> list[float]:
    """Of both phases of its create, and of an update that changes nothing."""
    review = https.review(workload)
    seconds: list[float] = []

    def ask(phase: str, **fields: object) -> Object:
        body = json.dumps({**review, "request": {**review["request"], **fields}}, separators=(",", ":"))
        replies = []
        with closing(https.connect(rig.gate.replicas[0].port, rig.gate.ca_file)) as connection:
            seconds.append(seconds_of(lambda: replies.append(https.call(connection, f"/{phase}", body))))
        require(replies[0].status == 200, f"/{phase} answered {replies[0].status}")
        return replies[0].json()["response"]

    stored = _patched(workload, ask("mutate", object=workload))
    ask("validate", object=stored)
    for phase in PHASES:
        ask(phase, operation="UPDATE", object=stored, oldObject=stored)
    return seconds


def flood(rig: Rig, workload: Object, senders: int) -> None:
    body = json.dumps(https.review(workload), separators=(",", ":"))

    def status_of(sender: int) -> int:
        with closing(https.connect(rig.gate.replicas[0].port, rig.gate.ca_file)) as connection:
            return https.call(connection, f"/{PHASES[sender % len(PHASES)]}", body).status

    with ThreadPoolExecutor(senders) as pool:
        statuses = set(pool.map(status_of, range(senders)))
    require(statuses - {429} == {200}, f"a flood was answered with {statuses}")


def measure(sizes: Sizes) -> list[Row]:
    with running_gate(f"{POLICY.read_text()}---{_RULES}") as rig:
        slowest = [
            max(max(seconds_of_reviews(rig, make(count))) for make in SHAPES.values())
            for count in (sizes.parts // 4, sizes.parts)
        ]
        memory = peak_mebibytes(rig.pid)
        flood(rig, _job(containers=[{}] * sizes.parts), sizes.senders)
        flooded = peak_mebibytes(rig.pid)
    name = f"A workload of {sizes.parts:,} parts"
    return [
        Row(f"{name}: the slowest review", 1000 * slowest[1], "ms"),
        Row(f"{name}: against a quarter as many", slowest[1] / slowest[0], "×"),
        Row(f"{name}: peak memory", memory, "MiB"),
        # The chart's memory limit.
        Row(f"{name}: peak memory with {sizes.senders} at once", flooded, "MiB", must=512),
    ]
