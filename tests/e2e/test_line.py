"""The line behind limits, budgets and pauses. With no nodes, a released workload stays released."""

import pytest
from serving import leader_first
from testbed import QUEUE_LABEL, job, pod, template, wait_for
from testbed.definitions import definition
from testbed.kueue import GATED_BY, Kueue, cluster_queue, local_queue, resource_flavor
from testbed.line import HELD, held_reasons, is_held, wait_for_reason, wait_for_release
from testbed.policies import budget, flavor, queue, rule, settings

ONE_AT_A_TIME = "limits: [{max: {jobs: 1}, whenExceeded: wait}]"
POLICY = (
    queue("${namespace}", ONE_AT_A_TIME)
    + queue("each", "limits: [{per: user, max: {jobs: 1}, whenExceeded: wait}]")
    + queue("low", "priority: 20")
    + queue("high", "priority: 150")
    + queue("cpus", "reserveAfter: 1s, limits: [{max: {cpu: 8}, whenExceeded: wait}]")
    + queue("paid", "budget: cpu-hours")
    + queue(
        "either",
        "flavors: [fast, slow], limits: [{flavor: fast, max: {jobs: 1}, whenExceeded: wait},"
        " {flavor: slow, max: {jobs: 1}, whenExceeded: wait}]",
    )
    + rule("one-of-both", f"match: {{queues: [low, high]}}, {ONE_AT_A_TIME}")
    + flavor("fast", "nodeLabels: {speed: fast}")
    + flavor("slow", "nodeLabels: {speed: slow}")
    + budget("cpu-hours", "cpu: 1", "whenExceeded: wait, windows: [{amount: 10}]")
)


def job_set(name, namespace, queue_name):
    return {
        "apiVersion": "jobset.x-k8s.io/v1alpha2",
        "kind": "JobSet",
        "metadata": {"name": name, "namespace": namespace, "labels": {QUEUE_LABEL: queue_name}},
        "spec": {"replicatedJobs": [{"name": "a", "template": {"spec": {"template": template(cpu=1)}}}]},
    }


BUILDERS = {"Job": job, "Pod": pod, "JobSet": job_set}


def is_stopped(item):
    return bool(item["spec"].get("suspend") or item["spec"].get("schedulingGates"))


class TestOneGate:
    @pytest.fixture(scope="class")
    @classmethod
    def cluster(cls, class_cluster):
        class_cluster.add(definition("jobset.x-k8s.io/v1alpha2", "JobSet"))
        class_cluster.serve(POLICY)
        return class_cluster

    @pytest.mark.parametrize("kind", BUILDERS)
    def test_a_workload_waits_its_turn_and_says_why(self, cluster, namespace, kind):
        kubectl, build = cluster.kubectl("alice"), BUILDERS[kind]
        assert "held" not in kubectl("create", stdin=build("first", namespace, namespace)).stderr
        assert not is_stopped(wait_for_release(cluster, "first", namespace, kind))

        warning = kubectl("create", stdin=build("second", namespace, namespace)).stderr
        assert "held" in warning
        assert "1 of 1 jobs" in warning
        wait_for_reason(cluster, "second", namespace)
        assert "has 1 of its limit of 1 in use" in kubectl("describe", kind, "second", "-n", namespace).stdout
        assert is_stopped(cluster.admin.get(kind, "second", namespace))

        cluster.admin.delete(kind, "first", namespace)
        assert not is_stopped(wait_for_release(cluster, "second", namespace, kind))

    @pytest.mark.parametrize("kind", BUILDERS)
    def test_nobody_jumps_the_line_by_hand(self, cluster, namespace, kind):
        alice = cluster.api("alice")
        for name in ("first", "second", "third"):
            created = alice.create(BUILDERS[kind](name, namespace, namespace))
        resume = {"spec": {"schedulingGates": None} if kind == "Pod" else {"suspend": False}}
        unstamp = {"metadata": {"annotations": {HELD: None}}}
        backdate = {"metadata": {"annotations": {HELD: "2001-01-01T00:00:00.000000Z"}}}
        for patch in (resume, unstamp, backdate, resume | unstamp):
            stored = alice.patch(kind, "third", namespace, patch)
            assert is_stopped(stored)
            assert stored["metadata"]["annotations"][HELD] == created["metadata"]["annotations"][HELD]

        alice.delete(kind, "first", namespace)
        wait_for_release(cluster, "second", namespace, kind)
        assert is_held(cluster, "third", namespace, kind)

    def test_a_job_that_was_created_suspended_joins_the_line_when_it_is_resumed(self, cluster, namespace):
        alice = cluster.api("alice")
        alice.create(job("parked", namespace, namespace, spec={"suspend": True}))
        alice.create(job("first", namespace, namespace))
        alice.create(job("second", namespace, namespace))
        assert alice.patch("Job", "parked", namespace, {"spec": {"suspend": False}})["spec"]["suspend"]
        for ending, starting in (("first", "second"), ("second", "parked")):
            assert is_held(cluster, "parked", namespace)
            alice.delete("Job", ending, namespace)
            assert not wait_for_release(cluster, starting, namespace)["spec"]["suspend"]

    def test_each_user_runs_one_job_at_a_time(self, cluster, namespace):
        for user, name in (("alice", "hers-1"), ("alice", "hers-2"), ("bob", "his")):
            cluster.api(user).create(job(name, namespace, "each"))
        wait_for_release(cluster, "hers-1", namespace)
        wait_for_release(cluster, "his", namespace)
        assert "user alice" in wait_for_reason(cluster, "hers-2", namespace)
        cluster.admin.delete("Job", "hers-1", namespace)
        wait_for_release(cluster, "hers-2", namespace)

    def test_a_later_job_of_a_higher_queue_starts_first(self, cluster, namespace):
        alice = cluster.api("alice")
        alice.create(job("running", namespace, "low"))
        wait_for_release(cluster, "running", namespace)
        alice.create(job("earlier", namespace, "low"))
        alice.create(job("later", namespace, "high"))
        alice.delete("Job", "running", namespace)
        wait_for_release(cluster, "later", namespace)
        assert is_held(cluster, "earlier", namespace)

    def test_a_reservation_lets_only_backfill_pass_and_events_follow_the_reason(self, cluster, namespace):
        alice = cluster.api("alice")
        alice.create(job("running", namespace, "cpus", cpu=4, wall_time=3600))
        alice.create(job("large", namespace, "cpus", cpu=8))
        wait_for_reason(cluster, "large", namespace, "being kept for it")
        told = held_reasons(cluster, "large", namespace)

        alice.create(job("long", namespace, "cpus", cpu=1, wall_time=7200))
        assert "ahead in line" in "".join(alice.warnings)
        alice.create(job("short", namespace, "cpus", cpu=1, wall_time=600))
        wait_for_release(cluster, "short", namespace)
        assert "ahead in line" in wait_for_reason(cluster, "long", namespace)

        alice.delete("Job", "running", namespace)
        alice.delete("Job", "short", namespace)
        wait_for_release(cluster, "large", namespace)
        assert is_held(cluster, "long", namespace)
        assert held_reasons(cluster, "large", namespace) == told

    def test_a_job_waits_for_its_budget(self, cluster, namespace):
        alice = cluster.api("alice")
        for name in ("first", "second"):
            alice.create(job(name, namespace, "paid", cpu=1, wall_time=6 * 3600))
        assert "it may cost 6, and budget cpu-hours has" in wait_for_reason(cluster, "second", namespace)
        alice.delete("Job", "first", namespace)
        wait_for_release(cluster, "second", namespace)

    def test_a_release_moves_a_job_to_the_flavor_that_has_room(self, cluster, namespace):
        alice = cluster.api("alice")
        for name in ("on-fast", "on-slow"):
            alice.create(job(name, namespace, "either"))
            wait_for_release(cluster, name, namespace)
        alice.create(pod("stays", namespace, "either"))
        created = alice.create(job("moves", namespace, "either"))
        assert created["spec"]["template"]["spec"]["nodeSelector"] == {"speed": "fast"}

        alice.delete("Job", "on-slow", namespace)
        moved = wait_for_release(cluster, "moves", namespace)
        assert moved["spec"]["template"]["spec"]["nodeSelector"] == {"speed": "slow"}
        assert moved["metadata"]["annotations"]["queuegate.io/flavors"] == "slow"
        assert is_held(cluster, "stays", namespace, "Pod")


def test_a_paused_queue_starts_nothing_until_the_policy_is_edited(cluster, namespace):
    gate = cluster.serve(queue("main", "pauseScheduling: true"))
    assert "paused" in cluster.kubectl("alice")("create", stdin=job("train", namespace, "main")).stderr
    assert "scheduling is paused" in wait_for_reason(cluster, "train", namespace)
    assert cluster.admin.items("Pod", namespace) == []
    gate.set_policy(queue("main"))
    wait_for(lambda: cluster.admin.items("Pod", namespace), "its pod")


def test_the_order_survives_a_change_of_leader_a_restart_and_the_removal_of_the_queue(cluster, namespace):
    gate = cluster.serve(queue("main", ONE_AT_A_TIME), replicas=2, flags=["--handover", "1s"])
    names = ["e", "d", "c", "b", "a"]
    for name in names:
        cluster.api("alice").create(job(name, namespace, "main"))
    wait_for_release(cluster, names[0], namespace)

    def stop_leader():
        leader_first(gate.replicas)[0].stop()

    for upset in (stop_leader, gate.restart, lambda: gate.set_policy(queue("other")), gate.restart):
        upset()
        cluster.admin.delete("Job", names.pop(0), namespace)
        wait_for_release(cluster, names[0], namespace)
        assert all(is_held(cluster, name, namespace) for name in names[1:])
    assert "queue-unknown" in cluster.api("alice").refusal(job("late", namespace, "main")).message


def test_warn_mode_releases_everything_before_an_uninstall(cluster, namespace):
    policy = queue("paused", "pauseScheduling: true") + queue("full", ONE_AT_A_TIME + ", waitForNodes: true")
    gate = cluster.serve(policy)
    alice = cluster.api("alice")
    for item in (job("a", namespace, "paused"), job("b", namespace, "full"), pod("c", namespace, "full")):
        alice.create(item)
    alice.create(job("parked", namespace, "full", spec={"suspend": True}))
    stamps = r"jsonpath={.items[*].metadata.annotations.queuegate\.io/held}"

    def still_held():
        return cluster.kubectl("alice")("get", "jobs,pods", "-A", "-o", stamps).stdout.split()

    assert len(still_held()) == 3
    gate.set_policy(policy + settings("mode: warn"))
    wait_for(lambda: not still_held(), "every hold to be lifted")
    gate.uninstall()
    stopped = [item for kind in ("Job", "Pod") for item in alice.items(kind, namespace) if is_stopped(item)]
    assert [item["metadata"]["name"] for item in stopped] == ["parked"]


def test_a_release_that_another_policy_refuses_blocks_nobody(cluster, namespace):
    cluster.serve(queue("main", ONE_AT_A_TIME))
    alice = cluster.api("alice")
    for name in ("running", "frozen", "next"):
        alice.create(job(name, namespace, "main"))
    wait_for_release(cluster, "running", namespace)
    api_version, metadata = "admissionregistration.k8s.io/v1", {"name": "freeze"}
    rule = {"apiGroups": ["batch"], "apiVersions": ["v1"], "operations": ["UPDATE"], "resources": ["jobs"]}
    check = {"expression": "object.metadata.name != 'frozen'", "message": "it is frozen"}
    for kind, spec in (
        (
            "ValidatingAdmissionPolicy",
            {"matchConstraints": {"resourceRules": [rule]}, "validations": [check]},
        ),
        ("ValidatingAdmissionPolicyBinding", {"policyName": "freeze", "validationActions": ["Deny"]}),
    ):
        cluster.add({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec})
    relabel = ("label", "job", "frozen", "-n", namespace, "a=b", "--dry-run=server")
    wait_for(lambda: cluster.kubectl("alice")(*relabel, check=False).returncode, "the freeze")

    alice.delete("Job", "running", namespace)
    wait_for_release(cluster, "next", namespace)
    wait_for_reason(cluster, "frozen", namespace, "it is frozen")


def test_under_kueue_the_hold_is_an_admission_gate_and_a_release_is_final(cluster, namespace):
    kueue = Kueue(cluster)
    kueue.add(
        resource_flavor("any"),
        cluster_queue("all", {"any": {"cpu": 100}}),
        local_queue("main", namespace, "all"),
    )
    cluster.serve(queue("main", ONE_AT_A_TIME))
    alice = cluster.api("alice")
    # Kueue's own webhook suspends them.
    for name in ("first", "second"):
        alice.create(job(name, namespace, "main", cpu=1, spec={"suspend": True}))
    first = wait_for_release(cluster, "first", namespace)
    assert GATED_BY not in first["metadata"]["annotations"]
    assert first["spec"]["suspend"]

    kueue.admit("first", namespace, {})
    kueue.suspend("first", namespace)
    wait_for_reason(cluster, "second", namespace)
    ungated = alice.patch("Job", "second", namespace, {"metadata": {"annotations": {GATED_BY: None}}})
    assert ungated["metadata"]["annotations"][GATED_BY] == "queuegate.io/hold"
    assert not is_held(cluster, "first", namespace)

    alice.delete("Job", "first", namespace)
    assert GATED_BY not in wait_for_release(cluster, "second", namespace)["metadata"]["annotations"]
