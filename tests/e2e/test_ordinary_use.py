"""What people and controllers do every day keeps working, also while queuegate is down."""

import pytest
import yaml
from quota import SITE, AtTheSite, add_gpu_node, user_of, wait_for_room
from testbed import QUEUE_LABEL, cron_job, holder, job, pod, wait_for

# Refuses every workload of these tests.
STRICTER = SITE.replace("gpu: 12", "gpu: 1").replace("{max: 1h}", "{max: 1h}\n    image: {equals: other}")
OWN = {
    "node_selector": {"kubernetes.io/hostname": "gpu"},
    "pod_spec": {"tolerations": [{"key": "mine", "operator": "Exists"}]},
}


class TestOrdinaryUse(AtTheSite):
    @pytest.fixture
    def kubectl(self, cluster, namespace):
        return lambda *arguments, **options: cluster.kubectl("alice")("-n", namespace, *arguments, **options)

    @pytest.mark.parametrize("side", ["--server-side=false", "--server-side=true"])
    @pytest.mark.parametrize(
        "manifest",
        [
            job("job", queue="main", gpus=8, **OWN),
            job("routed", queue="router", gpus=8),
            pod("pod", queue="main", gpus=8, node_selector=OWN["node_selector"]),
            holder("Deployment", "deployment", queue="main", gpus=8, **OWN),
        ],
        ids=lambda manifest: manifest["metadata"]["name"],
    )
    def test_applying_twice_changes_nothing(self, cluster, kubectl, namespace, manifest, side):
        kubectl("apply", side, stdin=manifest)
        cluster.running_pods(namespace)
        first = cluster.admin.get(manifest["kind"], manifest["metadata"]["name"], namespace)
        kubectl("apply", side, stdin=manifest)
        second = cluster.admin.get(manifest["kind"], manifest["metadata"]["name"], namespace)
        assert (second["spec"], second["metadata"]["labels"]) == (first["spec"], first["metadata"]["labels"])
        wait_for_room(cluster.admin, namespace, "main", 4)

    def test_labelling_a_deployment_rolls_nothing_out(self, cluster, namespace):
        created = cluster.api("alice").create(holder("Deployment", "service", namespace, "main"))
        cluster.kubectl("bob")("label", "deployment/service", "seen=yes", "-n", namespace)
        labelled = cluster.admin.get("Deployment", "service", namespace)
        assert labelled["spec"]["template"] == created["spec"]["template"]
        assert user_of(labelled["spec"]["template"]) == "alice"

    def test_a_deployment_rolls_out_and_back(self, cluster, kubectl, namespace):
        kubectl("create", stdin=holder("Deployment", "service", queue="main", gpus=1))
        for change in (
            ["set", "image", "deployment/service", "main=next"],
            ["rollout", "undo", "deployment/service"],
        ):
            kubectl(*change)
            kubectl("rollout", "status", "deployment/service", "--timeout=60s")
        assert len(cluster.admin.items("ReplicaSet", namespace)) == 2

    def test_an_exported_job_can_be_submitted_again(self, cluster, kubectl, namespace):
        kubectl("create", stdin=job("first", queue="router", gpus=4))
        exported = yaml.safe_load(kubectl("get", "job/first", "-o", "yaml").stdout)
        # The API server itself refuses an export that keeps these.
        del exported["spec"]["selector"], exported["spec"]["template"]["metadata"]["labels"]
        exported["metadata"] |= {"name": "again", "resourceVersion": "", "uid": ""}
        cluster.kubectl("bob")("create", stdin=exported)
        again = cluster.admin.get("Job", "again", namespace)
        assert (user_of(again), again["metadata"]["labels"][QUEUE_LABEL]) == ("bob", "main")
        assert again["spec"]["template"]["spec"] == exported["spec"]["template"]["spec"]
        wait_for_room(cluster.admin, namespace, "main", 4)

    def test_a_job_made_from_a_cron_job_is_its_creators(self, cluster, kubectl, namespace):
        cluster.api("bob").create(cron_job("nightly", namespace, "main", gpus=4))
        kubectl("create", "job", "now", "--from=cronjob/nightly")
        assert user_of(cluster.running_pods(namespace)[0]) == "alice"
        wait_for_room(cluster.admin, namespace, "main", 8)

    def test_a_job_is_suspended_and_resumed(self, cluster, namespace):
        alice = cluster.api("alice")
        alice.create(job("paused", namespace, "main", gpus=12))
        cluster.running_pods(namespace)
        alice.patch("Job", "paused", namespace, {"spec": {"suspend": True}})
        wait_for(lambda: not alice.items("Pod", namespace), "its pod to go")
        alice.patch("Job", "paused", namespace, {"spec": {"suspend": False}})
        assert cluster.running_pods(namespace)


def test_what_a_newer_policy_would_refuse_can_still_be_edited_and_deleted(cluster, namespace):
    add_gpu_node(cluster)
    gate = cluster.serve(SITE)
    alice, kubectl = cluster.api("alice"), cluster.kubectl("alice")
    manifests = [
        job("job", namespace, "main", gpus=2),
        pod("pod", namespace, "main", gpus=2),
        cron_job("cron", namespace, "main", gpus=2),
        holder("Deployment", "service", namespace, "main", gpus=2),
    ]
    for manifest in manifests:
        manifest["metadata"]["finalizers"] = ["example.com/keep"]
        alice.create(manifest)
    cluster.running_pods(namespace, 3)
    gate.set_policy(STRICTER)
    assert alice.refusal(job("new", namespace, "main", gpus=2)).code == 403

    kubectl("annotate", "note=unrelated", stdin=manifests)
    alice.patch("Job", "job", namespace, {"spec": {"ttlSecondsAfterFinished": 60}})
    kubectl("delete", "--wait=false", "--cascade=foreground", stdin=manifests)
    for manifest in manifests:
        target = (manifest["kind"], manifest["metadata"]["name"], namespace)
        alice.patch(*target, [{"op": "remove", "path": "/metadata/finalizers/0"}])
    wait_for(
        lambda: not any(alice.items(kind, namespace) for kind in ("Job", "Pod", "CronJob", "Deployment")),
        "all to go",
    )


def test_in_an_outage_only_new_submissions_stop(cluster, namespace):
    add_gpu_node(cluster)
    gate = cluster.serve(SITE, flags=["--handover", "1s"])
    alice = cluster.api("alice")
    alice.create(
        job("two-steps", namespace, "main", gpus=4, spec={"completions": 2, "ttlSecondsAfterFinished": 600})
    )
    for name in ("background", "foreground", "orphan"):
        alice.create(job(name, namespace, "main", gpus=2))
    cluster.running_pods(namespace, 4)
    gate.kill()

    for manifest in (job("new", namespace, "main"), pod("new", namespace, "main")):
        assert "failed calling webhook" in alice.refusal(manifest).message
    assert alice.refusal(job("new", gate.namespace, spec={"suspend": True})) is None

    cluster.finish_job("two-steps", namespace)
    assert alice.get("Job", "two-steps", namespace)["status"]["succeeded"] == 2
    for name in ("background", "foreground", "orphan"):
        cluster.kubectl("alice")("delete", "job", name, f"--cascade={name}", "-n", namespace, "--timeout=60s")
    wait_for(
        lambda: not alice.items("Pod", namespace, labels="job-name in (background,foreground)"),
        "their pods to go",
    )

    gate.start()
    wait_for_room(alice, namespace, "main", 10)
