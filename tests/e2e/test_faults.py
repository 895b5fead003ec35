"""Faults between queuegate and the API server. Jobs come and go behind each, and the ledger must find out."""

import itertools
import threading
from dataclasses import dataclass

import pytest
from fault_proxy import FaultProxy
from quota import wait_for_room
from testbed import GPU, Cluster, Gate, free_port, job, wait_for
from testbed.line import HELD, wait_for_reason, wait_for_release
from testbed.policies import budget, queue, rule

QUOTA = 100
WATCH_SECONDS = 3
QUICK = ["--watch-timeout", f"{WATCH_SECONDS}s"]
POLICY = f"""
apiVersion: queuegate.io/v1
kind: Queue
metadata: {{name: main}}
spec:
  limits: [{{max: {{nvidia.com/gpu: {QUOTA}}}}}]
"""


@dataclass
class Scene:
    cluster: Cluster
    proxy: FaultProxy
    gate: Gate
    gated: str
    # The Jobs of this namespace count, but no review tells queuegate of them.
    ungated: str

    def metric(self, name):
        return self.gate.replicas[0].metric(f"queuegate_{name}")

    def change_the_jobs(self):
        admin = self.cluster.admin
        for earlier in admin.items("Job", self.ungated)[:1]:
            admin.delete("Job", earlier["metadata"]["name"], self.ungated)
        for gpus in (2, 3):
            admin.create(job("unseen-", self.ungated, "main", gpus=gpus, spec={"suspend": True}))

    def expect_staleness(self):
        wait_for(lambda: self.metric("ledger_stale"), "the ledger to say that it is stale")
        self.expect_retry()

    def expect_retry(self):
        refusal = self.cluster.api("alice").refusal(job("guess", self.gated, "main", gpus=1), retries=0)
        assert refusal.code == 429
        assert refusal.retry_after

    def expect_the_recount(self):
        self.proxy.meddle = lambda request: None
        containers = [
            item["spec"]["template"]["spec"]["containers"][0] for item in self.cluster.admin.items("Job")
        ]
        used = sum(int(container["resources"]["limits"][GPU]) for container in containers)
        wait_for_room(self.cluster.api("alice"), self.gated, "main", QUOTA - used)
        wait_for(lambda: not self.metric("ledger_stale"), "the ledger to be synced")


@pytest.fixture(scope="class")
def scene(class_cluster):
    with FaultProxy(class_cluster) as proxy:
        gate = class_cluster.serve(POLICY, api_url=proxy.url, flags=QUICK)
        made = Scene(
            class_cluster,
            proxy,
            gate,
            class_cluster.add_namespace(),
            class_cluster.add_namespace(gated=False),
        )
        made.change_the_jobs()
        made.expect_the_recount()
        yield made
        gate.kill()


class TestFaults:
    def test_a_cut_watch_misses_nothing(self, scene):
        scene.proxy.stall_watches()
        scene.change_the_jobs()
        scene.proxy.cut_watches()
        scene.expect_the_recount()

    def test_an_expired_version_is_listed_again(self, scene):
        lists = scene.proxy.lists("jobs")
        scene.proxy.stall_watches()
        scene.change_the_jobs()
        scene.proxy.expire_watches()
        scene.expect_the_recount()
        assert scene.proxy.lists("jobs") > lists

    def test_a_stalled_watch_is_noticed(self, scene):
        scene.proxy.stall_watches()
        scene.proxy.meddle = lambda request: 503 if request.is_about_jobs else None
        scene.change_the_jobs()
        wait_for(
            lambda: scene.metric("sync_age_seconds") > WATCH_SECONDS + 3, "the sync age to show the stall"
        )
        scene.expect_staleness()
        wait_for(lambda: "did not answer in time" in scene.gate.log(), "the stall to be logged")
        scene.expect_the_recount()

    @pytest.mark.parametrize("status", [410, 500, 503])
    def test_nothing_is_granted_while_the_jobs_cannot_be_read(self, scene, status):
        scene.proxy.meddle = lambda request: status if request.is_about_jobs else None
        scene.proxy.cut_watches()
        scene.change_the_jobs()
        scene.expect_staleness()
        scene.expect_the_recount()

    def test_a_watch_that_gets_a_429_is_resumed_without_a_list(self, scene):
        lists = scene.proxy.lists("jobs"), scene.proxy.lists("pods")
        # The watches end by their own timeout, since a cut just after a watch began is a fault of its own.
        scene.proxy.meddle = lambda request: 429 if request.is_watch else None
        scene.expect_staleness()
        scene.change_the_jobs()
        scene.expect_the_recount()
        assert (scene.proxy.lists("jobs"), scene.proxy.lists("pods")) == lists

    def test_nothing_is_granted_during_a_slow_list(self, scene):
        listing, resume = threading.Event(), threading.Event()

        def delay_lists(request):
            if request.is_about_jobs and not request.is_watch:
                listing.set()
                resume.wait(60)

        scene.proxy.meddle = delay_lists
        scene.proxy.expire_watches()
        assert listing.wait(60)
        scene.change_the_jobs()
        scene.expect_staleness()
        resume.set()
        scene.expect_the_recount()

    def test_nothing_is_granted_while_the_lease_cannot_be_renewed(self, scene):
        scene.proxy.meddle = lambda request: 500 if "/leases" in request.path else None
        scene.change_the_jobs()
        wait_for(lambda: not scene.metric("leader"), "the replica to stop leading")
        scene.expect_retry()
        scene.expect_the_recount()


def test_an_expired_token_is_replaced_from_its_file(cluster, namespace):
    with FaultProxy(cluster) as proxy:
        gate = cluster.serve(POLICY, api_url=proxy.url, start=False)
        token_file = gate.folder / "token"
        expired = cluster.service_account_token("queuegate", gate.namespace)
        token_file.write_text(expired)
        cluster.write_kubeconfig(gate.kubeconfig, {"tokenFile": "token"}, server=proxy.url)
        gate.start()
        scene = Scene(cluster, proxy, gate, namespace, cluster.add_namespace(gated=False))

        def refuse_the_old_token(request):
            return 401 if request.headers["Authorization"] == f"Bearer {expired}" else None

        proxy.meddle = refuse_the_old_token
        proxy.cut_watches()
        scene.change_the_jobs()
        scene.expect_staleness()
        # Before the file changes: a 401 that a new token mends at once is not logged.
        wait_for(lambda: '"401: a fault of the proxy"' in gate.log(), "the refusal to be logged")
        token_file.write_text(cluster.service_account_token("queuegate", gate.namespace))
        wait_for(lambda: not scene.metric("ledger_stale"), "the new token to be used")
        scene.expect_the_recount()
        assert expired not in gate.log()
        gate.kill()


def limit_range(namespace, cpu):
    return {
        "apiVersion": "v1",
        "kind": "LimitRange",
        "metadata": {"name": "defaults", "namespace": namespace},
        "spec": {"limits": [{"type": "Container", "default": {"cpu": cpu}}]},
    }


def test_a_list_finishes_though_a_limit_range_is_edited_all_the_while(cluster, namespace):
    busy = cluster.add_namespace()
    alice = cluster.api("alice")
    sizes = itertools.count(1)
    editing, done = threading.Event(), threading.Event()

    def edit():
        while not done.wait(0.5):
            cluster.admin.apply(limit_range(busy, next(sizes)))
            editing.set()

    def slow_lists(request):
        if request.is_list and "/jobs?" in request.path:
            done.wait(3)

    with FaultProxy(cluster) as proxy:
        gate = cluster.serve(POLICY, api_url=proxy.url)
        alice.create(job("all", namespace, "main", gpus=QUOTA))
        editor = threading.Thread(target=edit)
        editor.start()
        try:
            assert editing.wait(60)
            proxy.meddle = slow_lists
            proxy.stall_watches()
            # Only a list that finishes can show that the Job is gone.
            cluster.admin.delete("Job", "all", namespace)
            proxy.expire_watches()
            wait_for_room(alice, namespace, "main", QUOTA)
        finally:
            done.set()
            editor.join()
        gate.kill()


def held_jobs(cluster, namespace):
    return sum(HELD in item["metadata"]["annotations"] for item in cluster.admin.items("Job", namespace))


def break_job_updates(cluster, namespace):
    """Adds a webhook that is down, so that the API server answers 500 to each update of a Job there."""
    webhook = {
        "name": "down.example.com",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "clientConfig": {"url": f"https://127.0.0.1:{free_port()}/validate"},
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
        "rules": [
            {"apiGroups": ["batch"], "apiVersions": ["v1"], "resources": ["jobs"], "operations": ["UPDATE"]}
        ],
    }
    cluster.add(
        {
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": "ValidatingWebhookConfiguration",
            "metadata": {"name": "down"},
            "webhooks": [webhook],
        }
    )
    touch = ("annotate", "jobs", "first", "touched=yes", "-n", namespace, "--dry-run=server")
    wait_for(lambda: "down.example.com" in cluster.kubectl("admin")(*touch, check=False).stderr, "the 500")


def test_releases_that_fail_in_one_namespace_hold_up_no_other(cluster, namespace):
    broken = cluster.add_namespace()
    limit = "limits: [{max: {nvidia.com/gpu: 4}, whenExceeded: wait}]"
    gate = cluster.serve(queue("main", f"{limit}, pauseScheduling: true"))
    alice = cluster.api("alice")
    for name in ["first", *["stuck-"] * 99]:
        alice.create(job(name, broken, "main", gpus=1))
    alice.create(job("elsewhere", namespace, "main", gpus=1))
    break_job_updates(cluster, broken)

    gate.set_policy(queue("main", limit))
    # Trying each of the hundred for as little as a second would take longer than this waits.
    wait_for_release(cluster, "elsewhere", namespace)
    assert held_jobs(cluster, broken) == 100
    wait_for_reason(cluster, "first", broken, "down.example.com")

    cluster.admin.delete("ValidatingWebhookConfiguration", "down")
    wait_for(lambda: held_jobs(cluster, broken) == 97, "the rest of the limit to be used")


def test_an_empty_policy_file_releases_nothing_even_after_a_restart(cluster, namespace):
    policy = (
        queue("paused", "pauseScheduling: true")
        + queue("licensed")
        + rule(
            "licences",
            "match: {queues: [licensed]}, limits: [{max: {nvidia.com/gpu: 1}, whenExceeded: wait}]",
        )
        + queue("paid", "budget: grant")
        + budget("grant", "nvidia.com/gpu: 1", "whenExceeded: wait, windows: [{amount: 1, duration: 100d}]")
    )
    gate = cluster.serve(policy)
    replica = gate.replicas[0]
    alice = cluster.api("alice")
    for name in ("paused", "licensed", "paid"):
        for _ in range(3):
            alice.create(job(f"{name}-", namespace, name, gpus=1, wall_time=3000))
    wait_for(lambda: held_jobs(cluster, namespace) == 7, "one licensed and one paid Job to start")
    wait_for(lambda: cluster.admin.find("ConfigMap", "queuegate-queues", gate.namespace), "the queues")

    gate.set_policy("")
    assert replica.metric("queuegate_policy_valid") == 0
    assert "the file had documents, and now has none" in replica.log()
    alice.create(job("later", namespace, "paused"))

    assert replica.stop() == 0
    replica.spawn()
    replica.wait_until(lambda: "this replica decides nothing" in replica.log(), "the complaint")
    assert not replica.ready()
    assert alice.refusal(job("guess", namespace, "paused"), retries=0).code == 429

    gate.set_policy(policy + queue("open", "limits: [{max: {cpu: 1}, whenExceeded: wait}]"))
    alice.create(job("last", namespace, "open", cpu=1))
    wait_for_release(cluster, "last", namespace)
    assert held_jobs(cluster, namespace) == 8
