"""Faults between queuegate and the API server. Jobs come and go behind each, and the ledger must find out."""

import re
import threading
from dataclasses import dataclass

import pytest
from fault_proxy import FaultProxy
from quota import wait_for_room
from testbed import GPU, Cluster, Gate, job, wait_for

QUOTA = 100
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
    # Its Jobs count, but no review tells queuegate of them.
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
        wait_for(lambda: not self.metric("ledger_stale"), "the ledger to be current")


@pytest.fixture(scope="class")
def scene(class_cluster):
    with FaultProxy(class_cluster) as proxy:
        gate = class_cluster.serve(POLICY, api_url=proxy.url)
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
        lists = scene.proxy.job_lists()
        scene.proxy.stall_watches()
        scene.change_the_jobs()
        scene.proxy.expire_watches()
        scene.expect_the_recount()
        assert scene.proxy.job_lists() > lists

    def test_a_stalled_watch_is_noticed(self, scene):
        scene.proxy.meddle = lambda request: 503 if request.is_about_jobs else None
        scene.proxy.stall_watches()
        scene.change_the_jobs()
        wait_for(lambda: scene.metric("sync_age_seconds") > 13, "the sync age to show the stall")
        scene.expect_staleness()
        wait_for(lambda: "did not answer in time" in scene.gate.log(), "the stall to be logged")
        scene.expect_the_recount()

    @pytest.mark.parametrize("status", [410, 429, 500, 503])
    def test_nothing_is_granted_while_the_jobs_cannot_be_read(self, scene, status):
        scene.proxy.meddle = lambda request: status if request.is_about_jobs else None
        scene.proxy.cut_watches()
        scene.change_the_jobs()
        scene.expect_staleness()
        scene.expect_the_recount()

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
        scene.expect_staleness()
        scene.expect_the_recount()


def test_a_list_in_growing_pages_misses_nothing(cluster, namespace):
    count = 501
    for _ in range(count):
        cluster.admin.create(job("stored-", namespace, "main", spec={"managedBy": "example.com/nobody"}))
    with FaultProxy(cluster) as proxy:
        gate = cluster.serve(POLICY, api_url=proxy.url)
        pages = re.findall(r"^/apis/batch/v1/jobs\?limit=(\d+)", "\n".join(proxy.paths), re.MULTILINE)
        assert pages[:2] == ["500", "1000"]
        assert gate.replicas[0].metric("queuegate_workloads") == count
        gate.kill()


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
