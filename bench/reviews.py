"""CPU and latency of one review over TLS, beside OPA."""

import base64
import copy
import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from figures import Row
from rig import (
    BENCH,
    CONNECTIONS,
    PHASES,
    REVIEW,
    Loads,
    Rig,
    Sizes,
    bare_gate,
    by_turns,
    load,
    manifest,
    require,
    resident_mebibytes,
    running_gate,
)
from testbed import GPU, QUEUE_LABEL, ROOT, Object, Process, free_port, https


def _container(job: Object) -> Object:
    return job["spec"]["template"]["spec"]["containers"][0]


_MISTAKES: dict[str, Callable[[Object], object]] = {
    "no queue": lambda job: job["metadata"]["labels"].pop(QUEUE_LABEL),
    "an unknown queue": lambda job: job["metadata"]["labels"].update({QUEUE_LABEL: "other"}),
    "a foreign image": lambda job: _container(job).update(image="busybox"),
    "too large a pod": lambda job: _container(job)["resources"]["limits"].update({GPU: "9"}),
    "too long a wall time": lambda job: job["spec"].update(activeDeadlineSeconds=10**6),
    "too many pods": lambda job: job["spec"].update(parallelism=300_000, completions=300_000),
}


@contextmanager
def _opa(rig: Rig, port: int) -> Iterator[Process]:
    certs = rig.gate.certs
    flags = [
        f"--addr=127.0.0.1:{port}",
        f"--tls-cert-file={certs}/tls.crt",
        f"--tls-private-key-file={certs}/tls.key",
    ]
    command = ["opa", "run", "--server", "--skip-version-check", "--log-level=error", *flags, BENCH / "rego"]
    opa = Process(command, rig.gate.folder / "opa.log")

    def answers() -> bool:
        try:
            return rig.ask(port, "/v0/data/webhook/validate", rig.reviews["validate"])["allowed"]
        except OSError:
            return False

    opa.spawn()
    try:
        opa.wait_until(answers, "OPA to allow the Job")
        yield opa
    finally:
        opa.kill()


def _require_same_meaning(rig: Rig, opa_port: int) -> None:
    for port, prefix in ((rig.gate.replicas[0].port, ""), (opa_port, "/v0/data/webhook")):
        patch = base64.b64decode(rig.ask(port, f"{prefix}/mutate", rig.reviews["mutate"])["patch"])
        edited = {operation["path"] for operation in json.loads(patch)}
        wanted = {"/metadata/annotations", "/spec/activeDeadlineSeconds", "/spec/template/spec/nodeSelector"}
        require(wanted <= edited, f"{prefix}/mutate edits only {edited}")
        for name, make_mistake in _MISTAKES.items():
            review = copy.deepcopy(rig.reviews["validate"])
            make_mistake(review["request"]["object"])
            require(
                not rig.ask(port, f"{prefix}/validate", review)["allowed"], f"{prefix}/validate allows {name}"
            )


def _memory_after_large_reviews(rig: Rig) -> float:
    review = copy.deepcopy(rig.reviews["mutate"])
    variables = [{"name": f"V{index}", "value": "x" * 30} for index in range(100_000)]
    _container(review["request"]["object"])["env"] = variables
    with ExitStack() as stack:
        port = rig.gate.replicas[0].port
        connections = [
            stack.enter_context(closing(https.connect(port, rig.gate.ca_file))) for _ in range(CONNECTIONS)
        ]
        for connection in 2 * connections:
            answer = https.call(connection, "/mutate", review).json()["response"]
            require(answer.get("patch"), "a large review got no edits")
        return resident_mebibytes(rig.pid)


def _cpu_under_university(sizes: Sizes) -> float:
    """The Job is charged to a grant and held, under fair share, shared limits and a Reservation."""
    with bare_gate(ROOT / "policies" / "university") as rig:
        lab = rig.cluster.add_namespace("lab-climate")
        job = manifest()
        job["metadata"] |= {"namespace": lab, "labels": {"uni.example/project": "climate-models"}}
        stored = rig.cluster.api("carla", [lab]).create(job, dry_run=True)
        user = {"username": "carla", "groups": [lab, "system:authenticated"]}
        request = {**REVIEW["request"], "namespace": lab, "userInfo": user}
        submitted = {**REVIEW["request"]["object"]["metadata"], **job["metadata"]}
        reviews = {
            "mutate": {**REVIEW, "request": {**request, "object": {**job, "metadata": submitted}}},
            "validate": {
                **REVIEW,
                "request": {**request, "name": stored["metadata"]["name"], "object": stored},
            },
        }
        [loads] = by_turns(sizes, Rig(rig.cluster, rig.gate, reviews).load_gate)
    return max(loads[phase].cpu for phase in PHASES)


def measure(sizes: Sizes) -> list[Row]:
    port = free_port()
    with running_gate() as rig, _opa(rig, port) as opa:
        _require_same_meaning(rig, port)
        url = f"https://127.0.0.1:{port}/v0/data/webhook"

        def load_opa() -> Loads:
            return {phase: load(opa.pid, f"{url}/{phase}", rig.reviews[phase]) for phase in PHASES}

        ours, theirs = by_turns(sizes, rig.load_gate, load_opa)
        kept = _memory_after_large_reviews(rig)
    slower = [max(side[phase].cpu for phase in PHASES) for side in (ours, theirs)]
    rows = [Row("CPU per review, the slower phase", slower[0], "µs", "OPA", slower[1], must=8, goal=10)]
    for phase in PHASES:
        own, peer = ours[phase], theirs[phase]
        rows += [
            Row(f"`/{phase}`: CPU", own.cpu, "µs", "OPA", peer.cpu),
            Row(f"`/{phase}`: median latency under load", own.p50 / 1000, "ms", "OPA", peer.p50 / 1000),
            Row(f"`/{phase}`: 99th percentile", own.p99 / 1000, "ms", "OPA", peer.p99 / 1000),
        ]
    return [
        *rows,
        Row(f"Memory after {2 * CONNECTIONS} reviews of 6 MB", kept, "MiB", must=48),
        Row(
            "CPU per review under `policies/university`, the slower phase", _cpu_under_university(sizes), "µs"
        ),
    ]
