"""A change of a workload, or of its surroundings, passes no limit and bends no spend."""

import time
from collections import Counter

import pytest
from fault_proxy import FaultProxy
from spend import POLICY as BUDGET_POLICY
from spend import checkpoints, delete_and_settle, settled_spend, start_running, time_in_status
from testbed import QUEUE_LABEL, has_condition, job, template, wait_for
from testbed.definitions import definition
from testbed.kubelet import LINGER
from testbed.line import MARKER_QUEUE, released_jobs, wait_for_release
from testbed.policies import document, flavor, queue, rule

POLICY = (
    queue("gpus", "limits: [{per: namespace, max: {nvidia.com/gpu: 4}}]")
    + queue("cpus", "limits: [{per: namespace, max: {cpu: 8}}]")
    + queue("small", "limits: [{per: namespace, max: {cpu: 2}}]")
    + queue("teams", "limits: [{per: label, label: team, max: {jobs: 1}}]")
    + queue("open")
    + queue("paused", "pauseScheduling: true")
    + queue("nodes", "waitForNodes: true")
    + queue(
        "either",
        "flavors: [fast, slow], limits: [{flavor: fast, max: {jobs: 2}, whenExceeded: wait},"
        " {flavor: slow, max: {jobs: 2}, whenExceeded: wait}]",
    )
    + flavor("fast", "nodeLabels: {speed: fast}")
    + flavor("slow", "nodeLabels: {speed: slow}")
    + rule(
        "licences", "when: {labels: {licence: {exists: true}}}, limits: [{per: namespace, max: {pods: 1}}]"
    )
    + document(
        "WorkloadKind",
        "simulation",
        "group: example.com, version: v1, kind: Simulation, resource: simulations,"
        " podSets: [{template: /spec/template, counts: [/spec/copies]}]",
    )
    + MARKER_QUEUE
)
LINGERING = {"pod_annotations": {LINGER: ""}}
LICENSED = {"labels": {"licence": "solver"}}


def simulation(namespace, queue_name, **spec):
    """A custom kind with no suspend flag, whose CRD accepts any content."""
    return {
        "apiVersion": "example.com/v1",
        "kind": "Simulation",
        "metadata": {"name": "run", "namespace": namespace, "labels": {QUEUE_LABEL: queue_name}},
        "spec": {"template": template(gpus=1), **spec},
    }


def unfinished_pods(cluster, namespace):
    return cluster.admin.items("Pod", namespace, fields="status.phase!=Failed,status.phase!=Succeeded")


def probe(cluster, namespace, queue_name, **shape):
    """Why such a Job would be refused now, or None."""
    return cluster.api("alice").refusal(job("probe", namespace, queue_name, **shape), dry_run=True)


class TestOneGate:
    @pytest.fixture(scope="class")
    @classmethod
    def cluster(cls, class_cluster):
        class_cluster.add(definition("example.com/v1", "Simulation"))
        class_cluster.add_node("gpu", gpus=64)
        class_cluster.serve(POLICY)
        return class_cluster

    def test_a_resumed_job_makes_no_pods_beside_its_terminating_pods(self, cluster, namespace):
        alice = cluster.api("alice")
        alice.create(job("train", namespace, "gpus", gpus=2, parallelism=2, **LINGERING))
        first_pods = cluster.running_pods(namespace, 2)

        # The Job controller deletes or makes the pods before it writes the condition.
        for suspend in (True, False):
            alice.patch("Job", "train", namespace, {"spec": {"suspend": suspend}})
            wait_for(
                lambda wanted=suspend: (
                    has_condition(alice.get("Job", "train", namespace), "Suspended") == wanted
                ),
                "the Job controller to act",
            )
        assert len(unfinished_pods(cluster, namespace)) == 2

        for pod in first_pods:
            cluster.kubelet.finish(pod, "Failed")
        assert len(cluster.running_pods(namespace, 2)) == 2

    def test_a_deleted_pod_is_not_replaced_until_it_has_ended(self, cluster, namespace):
        alice = cluster.api("alice")
        alice.create(job("train", namespace, "gpus", gpus=2, parallelism=2, **LINGERING))
        alice.delete("Pod", cluster.running_pods(namespace, 2)[0]["metadata"]["name"], namespace)
        status = wait_for(
            lambda: (found := alice.get("Job", "train", namespace)["status"]).get("terminating") and found,
            "the Job controller to act",
        )
        # The Job controller replaces a pod 10 s after it has counted that pod as failed.
        assert not status.get("failed")
        assert not status.get("uncountedTerminatedPods")
        assert len(unfinished_pods(cluster, namespace)) == 2

    @pytest.mark.parametrize(
        ("queue_name", "label", "value"), [("open", "licence", None), ("teams", "team", "other")]
    )
    def test_a_running_job_cannot_leave_a_limit_by_a_label(
        self, cluster, namespace, queue_name, label, value
    ):
        alice = cluster.api("alice")
        alice.create(job("run", namespace, queue_name, labels={label: "first"}))
        cluster.running_pods(namespace)
        change = f"{label}={value}" if value else f"{label}-"
        kubectl = cluster.kubectl("alice")
        relabelled = kubectl("label", "job/run", "-n", namespace, "--overwrite", change, check=False)
        assert "forbidden-change" in relabelled.stderr
        assert "over-limit" in str(probe(cluster, namespace, queue_name, labels={label: "first"}))

    @pytest.mark.parametrize("propagation", ["Orphan", "Background"])
    def test_the_pods_of_a_deleted_job_keep_its_accounts(self, cluster, namespace, propagation):
        alice = cluster.api("alice")
        alice.create(job("run", namespace, "open", **LICENSED, **LINGERING))
        alice.create(job("witness", namespace, "small", cpu=2, spec={"suspend": True}))
        (pod,) = cluster.running_pods(namespace)

        # One watch brings both deletions in order, so the witness's room shows that the first has arrived.
        alice.delete("Job", "run", namespace, propagationPolicy=propagation)
        wait_for(lambda: not alice.find("Job", "run", namespace), "the Job to go")
        alice.delete("Job", "witness", namespace)
        wait_for(lambda: not probe(cluster, namespace, "small", cpu=2), "the deletions to be seen")
        assert "over-limit" in str(probe(cluster, namespace, "open", **LICENSED))

        cluster.kubelet.finish(pod)
        wait_for(lambda: not probe(cluster, namespace, "open", **LICENSED), "the licence to be free")

    def test_running_pods_stay_charged_at_the_default_that_they_got(self, cluster, namespace):
        def set_default(cpu):
            limits = [{"type": "Container", "defaultRequest": {"cpu": cpu}}]
            metadata = {"name": "defaults", "namespace": namespace}
            cluster.admin.apply(
                {"apiVersion": "v1", "kind": "LimitRange", "metadata": metadata, "spec": {"limits": limits}}
            )

        alice = cluster.api("alice")
        set_default("2")
        wait_for(lambda: probe(cluster, namespace, "cpus", parallelism=5), "the default to be seen")
        alice.create(job("run", namespace, "cpus", parallelism=4))
        alice.create(job("witness", namespace, "small", spec={"suspend": True}))
        cluster.running_pods(namespace, 4)

        # The witness has no pods, so its charge falls when the namespace's Jobs are read again.
        set_default("500m")
        wait_for(lambda: not probe(cluster, namespace, "small", cpu=1), "the Jobs to be read again")
        assert "over-limit" in str(probe(cluster, namespace, "cpus", cpu=1))

    def test_a_release_needs_no_webhook_to_move_a_job_to_another_flavor(self, cluster, namespace):
        alice = cluster.api("alice")
        for name in "abcdefg":
            alice.create(job(name, namespace, "either"))
        wait_for_release(cluster, "d", namespace)
        cluster.admin.patch(
            "Namespace", namespace, "", {"metadata": {"labels": {"queuegate.io/enabled": None}}}
        )
        wait_for(lambda: not probe(cluster, namespace, "no-such-queue"), "the webhooks to be off")

        alice.delete("Job", "d", namespace)
        wait_for_release(cluster, "e", namespace)
        specs = [item["spec"]["template"]["spec"] for item in released_jobs(cluster, namespace)]
        assert Counter(spec["nodeSelector"]["speed"] for spec in specs) == {"fast": 2, "slow": 2}

    @pytest.mark.parametrize("queue_name", ["paused", "nodes"])
    def test_a_kind_that_cannot_be_held_is_refused_where_every_workload_waits(
        self, cluster, namespace, queue_name
    ):
        alice = cluster.api("alice")
        assert alice.refusal(simulation(namespace, "open"), dry_run=True) is None
        assert "403" in str(alice.refusal(simulation(namespace, queue_name)))

    @pytest.mark.parametrize(
        "wrong",
        [
            {"copies": "9"},
            {"template": {"spec": {"containers": {"name": "main"}}}},
            {"template": {"spec": {"containers": [{"name": "main", "resources": {"limits": ["9"]}}]}}},
        ],
        ids=["count", "containers", "limits"],
    )
    def test_a_field_of_the_wrong_type_is_refused(self, cluster, namespace, wrong):
        refusal = cluster.api("alice").refusal(simulation(namespace, "gpus", **wrong), dry_run=True)
        assert "invalid:" in str(refusal)


def test_a_job_that_ends_while_jobs_cannot_be_read_is_charged_to_its_own_end(cluster, namespace):
    cluster.add_node("gpu", gpus=8)
    with FaultProxy(cluster) as proxy:
        gate = cluster.serve(BUDGET_POLICY, api_url=proxy.url)
        started = start_running(cluster, gate, namespace)
        proxy.meddle = lambda request: 503 if request.is_about_jobs else None
        proxy.cut_watches()
        cluster.finish_job("run", namespace)
        ended = time_in_status(cluster, namespace, "completionTime")
        wait_for(lambda: time.time() > ended + 3, "the outage to outlast the Job")
        proxy.meddle = lambda request: None

        assert abs(settled_spend(cluster, gate) - (ended - started)) <= 1
        gate.kill()


def run_and_edit_the_checkpoint(cluster, namespace, data):
    """Gives the gate, the Job's start and the edited checkpoint."""
    gate = cluster.serve(BUDGET_POLICY)
    started = start_running(cluster, gate, namespace)
    (good,) = (found for found in checkpoints(cluster, gate) if "alice" in found["data"]["accounts"])
    return (
        gate,
        started,
        cluster.admin.patch("ConfigMap", good["metadata"]["name"], gate.namespace, {"data": data}),
    )


def test_a_running_leader_reports_a_damaged_checkpoint_and_overwrites_it(cluster, namespace):
    gate, started, damaged = run_and_edit_the_checkpoint(
        cluster, namespace, {"time": "never", "accounts": "[]"}
    )
    delete_and_settle(cluster, gate, namespace, started)
    assert f"{damaged['metadata']['name']} is damaged" in gate.log()


def test_a_running_leader_reports_a_newer_checkpoint_and_leaves_it_alone(cluster, namespace):
    gate, _, newer = run_and_edit_the_checkpoint(cluster, namespace, {"version": "2"})
    cluster.admin.delete("Job", "run", namespace)
    wait_for(lambda: "from a newer queuegate" in gate.log(), "the checkpoint to be reported")
    gate.stop()
    assert cluster.admin.get("ConfigMap", newer["metadata"]["name"], gate.namespace) == newer
