"""The sample sites in policies/, with the real scheduler."""

import pytest
from testbed import QUEUE_LABEL, ROOT, holder, job, pod, wait_for

DAY = 86400
ARCH = "kubernetes.io/arch"
MODEL = "example.com/cpu-model"
HOST = "kubernetes.io/hostname"
ROUTING = (ROOT / "policies/routing/site.yaml").read_text()


def affinity(*terms):
    required = {"nodeSelectorTerms": [{"matchExpressions": [term]} for term in terms]}
    return {"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": required}}}


def one_of(key, *values):
    return {"key": key, "operator": "In", "values": list(values)}


def queue_of(item):
    return item["metadata"]["labels"][QUEUE_LABEL]


class TestRouting:
    @pytest.fixture(scope="class")
    @staticmethod
    def namespace(class_cluster):
        class_cluster.serve(ROUTING)
        return class_cluster.add_namespace()

    @pytest.mark.parametrize(
        ("shape", "queue"),
        [
            ({"wall_time": DAY}, "short"),
            ({"wall_time": DAY + 1}, "long"),
            ({"node_selector": {ARCH: "amd64"}}, "short-64"),
            ({"node_selector": {ARCH: "amd64"}, "wall_time": DAY + 1}, "long-64"),
            ({"pod_spec": affinity(one_of(ARCH, "amd64"))}, "short-64"),
        ],
    )
    def test_a_job_is_routed_by_wall_time_and_feature(self, class_cluster, namespace, shape, queue):
        routed = class_cluster.api("bob").create(job("job", namespace, **shape), dry_run=True)
        assert queue_of(routed) == queue
        assert routed["metadata"]["annotations"]["queuegate.io/routed-from"] == "routing"
        assert routed["spec"]["activeDeadlineSeconds"] == shape.get("wall_time", 600)

    def test_short_takes_routed_jobs_only(self, class_cluster, namespace):
        assert "queue-route-only" in class_cluster.api("bob").refusal(job("job", namespace, "short")).message

    def test_research_is_for_one_group(self, class_cluster, namespace):
        manifest = job("job", namespace, "research")
        assert class_cluster.api("alice").refusal(manifest, dry_run=True) is None
        assert "access-denied" in class_cluster.api("bob").refusal(manifest).message


def test_the_63rd_short_job_spills_to_the_next_queue_that_suits(cluster, namespace):
    cluster.serve(ROUTING)
    bob = cluster.api("bob")
    assert [queue_of(bob.create(job("job-", namespace))) for _ in range(63)] == ["short"] * 62 + ["short-64"]


def test_routing_works_where_features_are_boolean_labels(cluster, namespace):
    cluster.serve(
        ROUTING.replace(f'{ARCH}: "386"', 'x86: "true"').replace(f"{ARCH}: amd64", 'x86-64: "true"')
    )
    bob = cluster.api("bob")
    assert queue_of(bob.create(job("any", namespace))) == "short"
    assert queue_of(bob.create(job("selector", namespace, node_selector={"x86-64": "true"}))) == "short-64"
    assert (
        queue_of(bob.create(job("affinity", namespace, pod_spec=affinity(one_of("x86-64", "true")))))
        == "short-64"
    )


def test_the_scheduler_binds_the_partitions_pods_to_its_nodes_and_no_others(cluster, namespace):
    # The Milan node is by far the emptier, so the scheduler would put everything there.
    cluster.add_node("milan", cpu=256, labels={MODEL: "milan", "rack": "1"})
    cluster.add_node("other", cpu=16, labels={"rack": "1"})
    cluster.serve(ROOT / "policies/partition")
    alice = cluster.api("alice")

    alice.create(job("inside", namespace, "milan", cpu=1, parallelism=3))
    alice.create(job("plain", namespace, cpu=1, parallelism=3))
    alice.create(job("by-rack", namespace, cpu=1, node_selector={"rack": "1"}))
    alice.create(
        job("two-terms", namespace, cpu=1, pod_spec=affinity(one_of("rack", "1"), one_of(HOST, "milan")))
    )
    alice.create(pod("bare", namespace, cpu=1))
    alice.create(holder("Deployment", "service", namespace, cpu=1))
    alice.create(job("by-host", namespace, cpu=1, node_selector={HOST: "milan"}))
    assert alice.refusal(job("by-label", namespace, node_selector={MODEL: "milan"})).code == 403

    for running in cluster.running_pods(namespace, 10):
        assert (running["spec"]["nodeName"] == "milan") == running["metadata"]["name"].startswith("inside-")
    [stuck] = wait_for(
        lambda: [
            item["status"]["conditions"][0]
            for item in alice.items("Pod", namespace, labels="job-name=by-host")
            if "conditions" in item["status"]
        ],
        "the scheduler's verdict",
    )
    assert stuck["reason"] == "Unschedulable"


def test_bobs_three_cpus_are_part_of_the_partitions_five(cluster, namespace):
    cluster.serve(ROOT / "policies/partition")
    alice, bob = cluster.api("alice"), cluster.api("bob")
    bob.create(job("three", namespace, "milan", cpu=3))
    assert "over-limit" in bob.refusal(job("fourth", namespace, "milan", cpu=1)).message
    assert "over-limit" in alice.refusal(job("three-more", namespace, "milan", cpu=3)).message
    alice.create(job("two", namespace, "milan", cpu=2))


def test_a_job_that_breaks_three_constraints_hears_of_all_three(cluster, namespace):
    cluster.serve(ROOT / "policies/constraints")
    manifest = job("job", namespace, cpu=3, memory="15Gi", gpus=1, wall_time=3600)
    message = cluster.kubectl("alice")("create", stdin=manifest, check=False).stderr
    assert message.count("requirement: ") == 3
    assert all(word in message for word in ("cpu", "15Gi", "backoffLimit")), message


def test_warn_mode_stamps_and_warns_but_refuses_and_edits_nothing(cluster, namespace):
    cluster.serve(ROUTING.replace("defaultQueue: routing", "defaultQueue: routing\n  mode: warn"))
    bob = cluster.api("bob")
    bob.create(job("refusable", namespace, "research"))
    assert "access-denied" in " ".join(bob.warnings)
    created = bob.create(job("routable", namespace))
    assert created["metadata"]["annotations"]["queuegate.io/user"] == "bob"
    assert "activeDeadlineSeconds" not in created["spec"]
    assert "nodeSelector" not in created["spec"]["template"]["spec"]
