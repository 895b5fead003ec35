"""waitForNodes, with the real kube-scheduler."""

from testbed import job, pod, starvation, wait_for
from testbed.line import is_held, wait_for_reason, wait_for_release
from testbed.policies import queue

POLICY = queue("main", "waitForNodes: true, reserveAfter: 1s") + queue("open")


def on(node):
    return {"kubernetes.io/hostname": node}


def node_of(cluster, namespace, job_name):
    return cluster.running_pods(namespace, labels=f"job-name={job_name}")[0]["spec"]["nodeName"]


def avoided_nodes(item):
    required = item["spec"].get("affinity", {}).get("nodeAffinity", {})
    terms = required.get("requiredDuringSchedulingIgnoredDuringExecution", {}).get("nodeSelectorTerms", [])
    return [name for term in terms for field in term.get("matchFields", []) for name in field["values"]]


def test_room_counts_only_on_nodes_that_the_pod_could_be_bound_to(cluster, namespace):
    taint = {"key": "special", "effect": "NoSchedule"}
    cluster.add_node("tainted", taints=[taint])
    for name in ("cordoned", "unready", "busy"):
        cluster.add_node(name, cpu=8)
    cluster.add_node("crowded", pods=1)
    admin, alice = cluster.admin, cluster.api("alice")
    admin.patch("Node", "cordoned", "", {"spec": {"unschedulable": True}})

    def set_ready(status):
        conditions = [{"type": "Ready", "status": status}]
        admin.patch("Node", "unready", "", {"status": {"conditions": conditions}}, subresource="status")

    set_ready("False")
    outside = cluster.add_namespace(gated=False)
    admin.create(pod("hog", outside, cpu=6, node_selector=on("busy")))
    admin.create(pod("lodger", outside, node_selector=on("crowded")))
    cluster.running_pods(outside, 2)
    cluster.serve(POLICY)

    remedies = {
        "tainted": lambda: admin.patch("Node", "tainted", "", {"spec": {"taints": None}}),
        "cordoned": lambda: admin.patch("Node", "cordoned", "", {"spec": {"unschedulable": None}}),
        "unready": lambda: set_ready("True"),
        "busy": lambda: admin.delete("Pod", "hog", outside),
        "crowded": lambda: admin.delete("Pod", "lodger", outside),
    }
    for name in remedies:
        alice.create(job(name, namespace, "main", cpu=4, node_selector=on(name)))
    alice.create(job("tolerant", namespace, "main", cpu=4, pod_spec={"tolerations": [taint]}))
    assert node_of(cluster, namespace, "tolerant") == "tainted"
    extra = cluster.kubectl("alice")(
        "create", "--dry-run=server", stdin=job("x", namespace, "main", cpu=4, node_selector=on("busy"))
    )
    assert "no room for its pod (cpu 4) on the 1 node that suits it" in extra.stderr

    for name, remedy in remedies.items():
        assert is_held(cluster, name, namespace)
        remedy()
        assert node_of(cluster, namespace, name) == name


def test_new_pods_keep_off_a_kept_node_which_is_replaced_when_it_goes(cluster, namespace):
    for name in ("soon", "late", "last"):
        cluster.add_node(name, cpu=8)
    cluster.serve(POLICY)
    alice = cluster.api("alice")
    for name, hours in (("soon", 1), ("late", 2), ("last", 3)):
        alice.create(job(name, namespace, "open", cpu=4, wall_time=hours * 3600, node_selector=on(name)))
    cluster.running_pods(namespace, 3)
    alice.create(job("large", namespace, "main", cpu=8))
    wait_for_reason(cluster, "large", namespace, "being kept for it")

    alice.create(job("steered", namespace, "open", cpu=1, run_seconds=600))
    assert avoided_nodes(cluster.running_pods(namespace, labels="job-name=steered")[0]) == ["soon"]
    alice.create(pod("released", namespace, "main", cpu=1))
    assert avoided_nodes(wait_for_release(cluster, "released", namespace, "Pod")) == ["soon"]
    alice.create(job("long", namespace, "main", cpu=1, wall_time=7200, node_selector=on("soon")))
    alice.create(job("backfill", namespace, "main", cpu=1, wall_time=600, node_selector=on("soon")))
    assert node_of(cluster, namespace, "backfill") == "soon"
    assert is_held(cluster, "long", namespace)

    cluster.admin.delete("Node", "soon")
    probe = pod("probe", namespace, "open", cpu=1)
    wait_for(
        lambda: avoided_nodes(alice.create(probe, dry_run=True)) not in ([], ["soon"]), "another kept node"
    )
    for name in ("late", "steered"):
        alice.delete("Job", name, namespace)
    alice.delete("Pod", "released", namespace)
    assert node_of(cluster, namespace, "large") == "late"
    wait_for(lambda: avoided_nodes(alice.create(probe, dry_run=True)) == [], "no node to be kept")


def test_a_released_pod_that_stays_unbound_does_not_block_the_line(cluster, namespace):
    cluster.add_node("only", cpu=8)
    cluster.serve(POLICY)
    alice = cluster.api("alice")
    volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "missing"}}]
    alice.create(job("stuck", namespace, "main", cpu=8, pod_spec={"volumes": volumes}))
    wait_for_release(cluster, "stuck", namespace)
    alice.create(job("next", namespace, "main", cpu=8))
    assert "no room" in wait_for_reason(cluster, "next", namespace)
    assert node_of(cluster, namespace, "next") == "only"


def test_a_large_job_starts_in_a_stream_of_small_ones(cluster, namespace):
    scene = starvation.Scene(cluster, namespace)
    cluster.serve(starvation.POLICY)
    assert scene.play(warm_up=0, patience=120).waited, "the large Job did not start while the stream went on"
    assert wait_for_reason(cluster, "large", namespace, "no room for its pod (memory 100Gi)")
