"""A custom kind whose conversion webhook is down, so that the API server cannot list it."""

import json

from quota import wait_for_room
from testbed import QUEUE_LABEL, job, template, wait_for
from testbed.definitions import definition
from testbed.process import free_port

KIND = "Simulation.example.com"
POLICY = """
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: limited}
spec: {limits: [{max: {nvidia.com/gpu: 6}}]}
---
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: open}
---
apiVersion: queuegate.io/v1
kind: WorkloadKind
metadata: {name: simulation}
spec:
  group: example.com
  version: v2
  kind: Simulation
  resource: simulations
  podSets: [{template: /spec/template}]
"""


def set_conversion(cluster, conversion):
    patch = [{"op": "replace", "path": "/spec/conversion", "value": conversion}]
    cluster.admin.patch("CustomResourceDefinition", "simulations.example.com", "", patch)


def store_a_simulation_that_cannot_be_read(cluster, namespace):
    """It holds 4 GPUs and is stored as v1, while queuegate asks for v2."""
    crd = definition("example.com/v1", "Simulation")
    versions = crd["spec"]["versions"]
    versions.append({**versions[0], "name": "v2", "storage": False})
    cluster.add(crd)
    metadata = {"name": "unseen", "namespace": namespace, "labels": {QUEUE_LABEL: "limited"}}
    spec = {"template": template(gpus=4)}
    cluster.admin.create(
        {"apiVersion": "example.com/v1", "kind": "Simulation", "metadata": metadata, "spec": spec}
    )
    nobody = {"url": f"https://127.0.0.1:{free_port()}/convert"}
    set_conversion(
        cluster,
        {"strategy": "Webhook", "webhook": {"clientConfig": nobody, "conversionReviewVersions": ["v1"]}},
    )
    get = ("get", "--raw", "/apis/example.com/v2/simulations?limit=1")
    wait_for(lambda: "conversion" in cluster.kubectl("admin")(*get, check=False).stderr, "the list to fail")


def last_complaint(replica):
    lines = [json.loads(line) for line in replica.log().splitlines()]
    return [line for line in lines if f"cannot count the workloads of kind {KIND}" in line.values()][-1]


def test_it_stops_only_what_limits_count_and_names_the_way_out(cluster, namespace):
    store_a_simulation_that_cannot_be_read(cluster, namespace)
    try:
        replica = cluster.serve(POLICY).replicas[0]
        alice = cluster.api("alice")

        refusal = alice.refusal(job("guess", namespace, "limited", gpus=1), retries=0)
        assert refusal.code == 429
        assert f"cannot read the workloads of kind {KIND}" in refusal.message
        assert replica.metric("queuegate_unreadable_kinds", kind=KIND, effect="blocking") == 1
        assert "conversion webhook" in last_complaint(replica)["cause"]
        alice.create(job("uncounted", namespace, "open"), retries=0)
        assert alice.refusal(job("misspelt", namespace, "opne"), retries=0).code == 403

        way_out = refusal.message.split()[-1]
        assert way_out in last_complaint(replica)["fix"]
        assert replica.stop() == 0
        replica.command.append(way_out)
        replica.start()
        wait_for_room(alice, namespace, "limited", 6)
        assert replica.metric("queuegate_unreadable_kinds", kind=KIND, effect="uncounted") == 1
        assert "limits and budgets may be passed" in last_complaint(replica)["cause"]
    finally:
        set_conversion(cluster, {"strategy": "None"})
    wait_for_room(alice, namespace, "limited", 2)
    wait_for(lambda: not replica.metric("queuegate_unreadable_kinds"), "the metric to clear")
