"""Beside Kueue, whose controller is played by testbed.kueue."""

import pytest
import yaml
from testbed import GPU, QUEUE_LABEL, has_condition, job, wait_for
from testbed.kueue import GATED_BY, Kueue, cluster_queue, cohort, local_queue, priority_class, resource_flavor
from testbed.policies import queue, settings

PRODUCT = "nvidia.com/gpu.product"
A100 = {PRODUCT: "NVIDIA-A100-SXM4-40GB"}
QUOTAS = {"plain": {"cpu": 16, "memory": "64Gi", GPU: 0}, "a100": {"cpu": 100, "memory": "1Ti", GPU: 4}}
NEEDS_DISK = {"name": "fetch", "image": "busybox", "resources": {"requests": {"ephemeral-storage": "1Gi"}}}
# Kueue's own webhook suspends a Job as it is created.
SUSPENDED = {"suspend": True}


def add_site(kueue, namespace):
    kueue.add(
        resource_flavor("plain"),
        resource_flavor("a100", A100),
        cluster_queue("gpus", QUOTAS),
        local_queue("user-queue", namespace, "gpus"),
    )


def answer(api, item):
    """The refusal or the warnings that a dry run gets."""
    refusal = api.refusal(item, dry_run=True)
    return f"refused: {refusal.message}" if refusal else "\n".join(["allowed", *api.warnings])


def wait_for_answer(api, item, *parts):
    return wait_for(lambda: all(part in answer(api, item) for part in parts), f"an answer with {parts}")


class TestWithNoPolicy:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def site(cls, class_cluster):
        cls.namespace = class_cluster.add_namespace(labels={"department": "physics"})
        cls.kueue = Kueue(class_cluster)
        cls.alice = class_cluster.api("alice")
        add_site(cls.kueue, cls.namespace)
        cls.kueue.add(priority_class("urgent"))
        class_cluster.serve(None)

    def job(self, queue="user-queue", name="train-", **shape):
        return job(name, self.namespace, queue, **{"cpu": 1, **shape})

    def add_queue(self, name, *groups, **spec):
        self.kueue.add(cluster_queue(name, *groups, **spec), local_queue(name, self.namespace, name))

    @pytest.mark.parametrize(
        ("shape", "parts"),
        [
            ({"queue": None}, ["queue-missing", "user-queue"]),
            ({"queue": "user-qeueu"}, ["queue-unknown", "user-queue"]),
            (
                {"gpus": 1, "parallelism": 5},
                ["never-fits", "5 nvidia.com/gpu", "the 4 that ClusterQueue gpus"],
            ),
            ({"gpus": 1, "node_selector": {PRODUCT: "NVIDIA-A100-SMX4-40GB"}}, ["no-flavor", A100[PRODUCT]]),
            ({"labels": {"kueue.x-k8s.io/priority-class": "urgnet"}}, ["WorkloadPriorityClass", "urgent"]),
            (
                {"pod_spec": {"initContainers": [NEEDS_DISK]}},
                ["never-fits", "ephemeral-storage"],
            ),
        ],
        ids=["no-queue", "misspelt-queue", "over-quota", "misspelt-product", "misspelt-class", "uncovered"],
    )
    def test_what_kueue_would_accept_in_silence_is_refused(self, class_cluster, shape, parts):
        result = class_cluster.kubectl("alice")("create", stdin=self.job(**shape), check=False)
        assert result.returncode == 1
        assert [part for part in parts if part not in result.stderr] == [], result.stderr

    def test_a_misspelt_product_without_gpus_is_warned_of_since_kueue_would_admit_it(self):
        said = answer(self.alice, self.job(node_selector={PRODUCT: "NVIDIA-A100-SMX4-40GB"}))
        assert said.startswith("allowed")
        assert "no-flavor" in said
        assert A100[PRODUCT] in said

    def test_the_choice_of_flavor_stays_kueues_unless_just_one_suits(self):
        either = self.alice.create(self.job(), dry_run=True)
        only_one = self.alice.create(self.job(gpus=4), dry_run=True)
        assert "nodeSelector" not in either["spec"]["template"]["spec"]
        assert only_one["spec"]["template"]["spec"]["nodeSelector"] == A100

    def test_a_full_queue_warns_with_the_usage(self):
        self.add_queue("full", QUOTAS)
        self.kueue.report_usage("full", "a100", {GPU: 3})
        wait_for_answer(self.alice, self.job("full", gpus=2), "allowed", "queued", "3 of 4")
        assert answer(self.alice, self.job("full", gpus=1)) == "allowed"

    def test_borrowing_follows_the_cohort_as_it_changes(self):
        self.add_queue("borrower", {"a100": {"cpu": 100, GPU: 0}}, cohortName="shared")
        self.add_queue(
            "lender", {"a100": {"cpu": 0, GPU: {"nominalQuota": 8, "lendingLimit": 6}}}, cohortName="shared"
        )
        wait_for_answer(self.alice, self.job("borrower", gpus=6), "allowed")
        assert "never-fits" in answer(self.alice, self.job("borrower", gpus=7))
        self.kueue.add(cohort("shared", {"a100": {GPU: 1}}))
        wait_for_answer(self.alice, self.job("borrower", gpus=7), "allowed")

    def test_a_namespace_selector_is_tested_on_the_namespaces_labels(self):
        for department in ("physics", "biology"):
            self.add_queue(department, QUOTAS, namespaceSelector={"matchLabels": {"department": department}})
        assert answer(self.alice, self.job("physics")) == "allowed"
        assert "access-denied" in answer(self.alice, self.job("biology"))

    def test_a_stopped_queue_warns(self):
        self.add_queue("stopped", QUOTAS, stopPolicy="Hold")
        wait_for_answer(self.alice, self.job("stopped"), "allowed", "queue-paused", "Hold")

    def test_a_queue_in_the_same_file_as_its_job_works(self, class_cluster):
        items = []
        for index in range(10):
            name = f"fresh-{index}"
            items += [
                cluster_queue(name, QUOTAS),
                local_queue(name, self.namespace, name),
                self.job(name, spec=SUSPENDED),
            ]
        assert class_cluster.kubectl("admin")("create", stdin=items).stdout.count("job.batch/") == 10

    def test_an_unlabelled_job_gets_the_local_queue_named_default(self, class_cluster):
        namespace = class_cluster.add_namespace()
        self.kueue.add(local_queue("default", namespace, "gpus"))
        created = self.alice.create(job("train", namespace, cpu=1), dry_run=True)
        assert created["metadata"]["labels"][QUEUE_LABEL] == "default"

    def test_a_strange_object_does_not_stop_later_ones_from_being_seen(self):
        strange = cluster_queue("strange", {"a100": {GPU: "plenty"}}, cohortName="loop")
        self.kueue.add(strange, cohort("loop", parentName="loop"), resource_flavor("odd", nodeTaints="none"))
        self.add_queue("later", QUOTAS)
        assert answer(self.alice, self.job("later")) == "allowed"

    def test_kueue_admits_evicts_and_admits_again(self, class_cluster):
        class_cluster.add_node("gpu", gpus=8, labels=A100)
        self.alice.create(self.job(name="cycle", spec=SUSPENDED))
        self.kueue.admit("cycle", self.namespace, A100)
        class_cluster.running_pods(self.namespace, labels="job-name=cycle")
        self.kueue.suspend("cycle", self.namespace)
        wait_for(
            lambda: not self.alice.items("Pod", self.namespace, labels="job-name=cycle"), "the pods to go"
        )
        wait_for(
            lambda: has_condition(self.alice.get("Job", "cycle", self.namespace), "Suspended"),
            "the Job to stop",
        )
        assert "nodeSelector" not in self.kueue.restore("cycle", self.namespace)["spec"]["template"]["spec"]
        self.kueue.admit("cycle", self.namespace, A100)
        class_cluster.finish_job("cycle", self.namespace)

    def test_check_agrees_on_the_exported_objects(self, class_cluster, queuegate, tmp_path):
        kinds = "resourceflavors,clusterqueues,cohorts,localqueues,workloadpriorityclasses"
        exported = yaml.safe_load(class_cluster.kubectl("admin")("get", kinds, "-A", "-o", "yaml").stdout)
        exported["items"] = [item for item in exported["items"] if item["metadata"]["name"] != "strange"]
        (tmp_path / "kueue.yaml").write_text(yaml.safe_dump(exported))
        for item in (self.job(None), self.job("nowhere"), self.job(gpus=4), self.job(gpus=5)):
            offline = queuegate("check", "--policy", "kueue.yaml", "-", stdin=yaml.safe_dump(item))
            assert offline.returncode == int(answer(self.alice, item).startswith("refused")), offline.stderr


def test_kueue_may_be_installed_and_removed_while_the_gate_runs(cluster, namespace):
    cluster.serve(queue("ours"))
    alice = cluster.api("alice")
    ours, theirs = (job("train", namespace, name, gpus=1) for name in ("ours", "user-queue"))
    assert answer(alice, ours) == "allowed"

    # An older Kueue: v1beta1, with no Cohort.
    kueue = Kueue(cluster, "v1beta1", ["ResourceFlavor", "ClusterQueue", "LocalQueue"])
    add_site(kueue, namespace)
    wait_for_answer(alice, ours, "refused", "no LocalQueue ours")
    assert answer(alice, theirs) == "allowed"
    classed = job("train", namespace, "user-queue", labels={"kueue.x-k8s.io/priority-class": "any"})
    assert answer(alice, classed) == "allowed"

    kueue.uninstall()
    wait_for_answer(alice, ours, "allowed")
    assert "queue-unknown" in answer(alice, theirs)


ADDITIONS = (
    settings("defaultQueue: router")
    + queue("router", "routeTo: [user-queue], defaults: {wallTime: 1h}")
    + queue(
        "user-queue",
        "require: {wallTime: {max: 2h}},"
        " limits: [{per: user, max: {jobs: 2}}, {per: user, max: {nvidia.com/gpu: 1}, whenExceeded: wait}]",
    )
)


def test_a_policy_adds_routing_constraints_and_limits_to_kueues_queues(cluster, namespace):
    add_site(Kueue(cluster), namespace)
    cluster.serve(ADDITIONS)
    alice = cluster.api("alice")

    def is_left_to_kueue(name):
        return GATED_BY not in alice.get("Job", name, namespace)["metadata"]["annotations"]

    assert "requirement" in answer(alice, job("long", namespace, wall_time=9000))
    for name in ("first", "second"):
        created = alice.create(job(name, namespace, gpus=1, spec=SUSPENDED))
        assert created["metadata"]["labels"][QUEUE_LABEL] == "user-queue"
        wait_for(lambda: is_left_to_kueue("first"), "the first Job's release")
    assert "over-limit" in answer(alice, job("third", namespace, gpus=1))
    assert not is_left_to_kueue("second")
    assert alice.get("Job", "first", namespace)["spec"]["suspend"]

    alice.delete("Job", "first", namespace)
    wait_for(lambda: is_left_to_kueue("second"), "the second Job's release")
