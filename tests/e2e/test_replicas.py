"""Two processes behind one Service, and one exact ledger."""

import http.client
import json
import re
import signal
import ssl
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from fault_proxy import FaultProxy
from quota import SITE, add_gpu_node, wait_for_room
from testbed import ApiError, job, pod, wait_for

CLIENTS = 50
QUOTA = 12
QUICK = ["--handover", "1s"]


def leader_and_follower(gate):
    wait_for(lambda: any(replica.metric("queuegate_ledger_ready") for replica in gate.replicas), "a leader")
    return sorted(gate.replicas, key=lambda replica: -replica.metric("queuegate_leader"))


def race(api, namespace, after_each=lambda code: None):
    """200 one-GPU Jobs from 50 clients, which retry as kubectl does. Counts the status codes."""

    def create(index):
        refusal = api.refusal(job(f"race-{index}", namespace, "main", gpus=1))
        code = refusal.code if refusal else 201
        after_each(code)
        return code

    with ThreadPoolExecutor(CLIENTS) as clients:
        return Counter(clients.map(create, range(200)))


def test_a_race_over_two_replicas_stores_exactly_the_quota(cluster, namespace):
    gate = cluster.serve(SITE, replicas=2)
    _, follower = leader_and_follower(gate)

    assert race(cluster.api("alice"), namespace) == {201: QUOTA, 403: 200 - QUOTA}
    assert len(cluster.admin.items("Job", namespace)) == QUOTA
    assert follower.metric("queuegate_forwarded_reviews_total") > 0


def test_killing_the_leader_in_a_race_fails_only_requests_in_flight(cluster, namespace):
    gate = cluster.serve(SITE, replicas=2)
    leader, follower = leader_and_follower(gate)
    alice = cluster.api("alice")
    # Half of the quota is for the race to fill before the kill, and the rest is freed after it.
    alice.create(job("blocker", namespace, "main", gpus=QUOTA // 2))
    first = threading.Lock()

    def kill_after_the_first_create(code):
        if code == 201 and first.acquire(blocking=False):
            leader.kill()
            cluster.admin.delete("Job", "blocker", namespace)

    codes = race(alice, namespace, kill_after_the_first_create)

    assert len(cluster.admin.items("Job", namespace)) == QUOTA
    assert codes[201] == QUOTA
    assert codes[500] <= CLIENTS
    assert set(codes) <= {201, 403, 500}, codes
    assert follower.metric("queuegate_leader") == 1


def test_a_rolling_restart_under_load_fails_no_create(cluster, namespace):
    gate = cluster.serve(SITE, replicas=2)
    alice = cluster.api("alice")
    done = threading.Event()
    outcomes = []

    def submit():
        while not done.wait(0.05):
            outcomes.append(alice.refusal(job("load-", namespace, "main", spec={"suspend": True})))

    def more_creates():
        enough = len(outcomes) + 20
        wait_for(lambda: len(outcomes) >= enough, "more creates")

    with ThreadPoolExecutor(4) as clients:
        running = [clients.submit(submit) for _ in range(4)]
        try:
            for replica in leader_and_follower(gate):
                more_creates()
                assert replica.stop() == 0
                replica.start()
            more_creates()
        finally:
            done.set()
    for client in running:
        client.result()

    assert [str(refusal) for refusal in outcomes if refusal] == []
    assert len(cluster.admin.items("Job", namespace)) == len(outcomes)
    assert gate.log().count("gave the Lease up") == 2


def freeze(replica):
    """Returns once every thread has stopped: until then, one could still answer."""
    replica.send_signal(signal.SIGSTOP)
    threads = Path(f"/proc/{replica.pid}/task")
    wait_for(
        lambda: all("stopped" in status.read_text() for status in threads.glob("*/status")), "the freeze"
    )


def freeze_with_review(gate, replica, item):
    """Freezes the replica with a create waiting at its /validate, and returns that connection."""
    request = {
        "uid": "thawed",
        "kind": {"group": "batch", "version": "v1", "kind": "Job"},
        "resource": {"group": "batch", "version": "v1", "resource": "jobs"},
        "operation": "CREATE",
        "name": item["metadata"]["name"],
        "namespace": item["metadata"]["namespace"],
        "userInfo": {"username": "alice"},
        "object": item,
        "dryRun": False,
    }
    connection = http.client.HTTPSConnection(
        "127.0.0.1", replica.port, context=ssl.create_default_context(cafile=gate.ca_file), timeout=60
    )
    connection.connect()
    freeze(replica)
    review = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}
    connection.request("POST", "/validate", json.dumps(review), {"Content-Type": "application/json"})
    return connection


def test_a_leader_that_was_frozen_past_its_lease_grants_nothing(cluster, namespace):
    gate = cluster.serve(SITE, replicas=2, flags=[*QUICK, "--lease-duration", "2s"], start=False)
    frozen, successor = gate.replicas
    frozen.start()
    successor.start()
    # The API server reaches only the successor, so that no connection of its own freezes too.
    frozen.in_service = False
    late = cluster.api("alice").create(job("late", namespace, "main", gpus=1), dry_run=True)

    # Its ledger is empty, and the review is waiting for it when it thaws.
    waiting = freeze_with_review(gate, frozen, late)
    wait_for(lambda: successor.metric("queuegate_ledger_ready"), "the successor to serve")
    cluster.admin.create(job("all", namespace, "main", gpus=QUOTA))
    frozen.send_signal(signal.SIGCONT)

    answer = json.load(waiting.getresponse())["response"]
    assert not answer["allowed"]
    assert answer["status"]["code"] in (403, 429)
    wait_for(lambda: "lost the Lease" in frozen.log(), "the thawed replica to step down")
    assert frozen.metric("queuegate_reservations") == 0


def test_a_sole_replica_is_back_within_kubectls_retries_after_a_kill(cluster, namespace):
    gate = cluster.serve(SITE)
    replica = gate.replicas[0]
    kubectl = cluster.kubectl("alice")
    kubectl("create", stdin=job("before", namespace, "main", gpus=5))
    replica.kill()
    replica.spawn()
    replica.wait_until(lambda: replica.status("/healthz")[0] == 200, "queuegate to listen")

    kubectl("create", stdin=job("after", namespace, "main", gpus=5))
    wait_for_room(cluster.api("alice"), namespace, "main", 2)


def test_a_standby_takes_over_without_a_list_but_not_before_it_has_caught_up(cluster, namespace):
    # One more than a page, so that neither kind is small enough to be listed again.
    count = 501
    stored = cluster.add_namespace(gated=False)
    idle_job = job("stored-", stored, "main", spec={"managedBy": "example.com/nobody"})
    idle_pod = pod("stored-", stored, pod_spec={"schedulerName": "nobody"})
    with ThreadPoolExecutor(4) as clients:
        list(clients.map(cluster.admin.create, [idle_job, idle_pod] * count))
    alice = cluster.api("alice")

    with FaultProxy(cluster) as proxy:
        gate = cluster.serve(SITE, replicas=2, flags=QUICK, api_url=proxy.url)
        strictest = {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "restricted"}}}
        cluster.admin.patch("Namespace", gate.namespace, "", strictest)
        first, second = leader_and_follower(gate)
        pages = re.findall(r"^/apis/batch/v1/jobs\?limit=(\d+)", "\n".join(proxy.paths), re.MULTILINE)
        assert {"500", "1000"} <= set(pages)
        assert [replica.metric("queuegate_workloads") for replica in (first, second)] == [count, 0]

        lists = proxy.lists("jobs"), proxy.lists("pods")
        assert first.stop() == 0
        wait_for_room(alice, namespace, "main", QUOTA)
        assert second.metric("queuegate_workloads") == count
        assert (proxy.lists("jobs"), proxy.lists("pods")) == lists
        assert cluster.admin.items("Job", gate.namespace) + cluster.admin.items("Pod", gate.namespace) == []

        # The next standby's watch is open but behind, and no list can help it.
        first.start()
        proxy.job_events_flow.clear()
        proxy.meddle = lambda request: 503 if request.is_about_jobs and request.is_list else None
        alice.create(job("unseen", namespace, "main", gpus=5, spec={"suspend": True}))
        proxy.paths.clear()
        assert second.stop() == 0
        wait_for(lambda: any("jobs/queuegate-probe?propagation" in path for path in proxy.paths), "the probe")
        assert alice.refusal(job("guess", namespace, "main", gpus=QUOTA), retries=1).code == 429
        proxy.meddle = lambda request: None
        proxy.job_events_flow.set()
        wait_for_room(alice, namespace, "main", QUOTA - 5)
        gate.kill()


def test_a_leader_that_is_cut_off_stops_leading_and_leaves_the_service(cluster, namespace):
    gate = cluster.serve(SITE, replicas=2, flags=QUICK, start=False)
    cut_off, successor = gate.replicas
    alice = cluster.api("alice")
    mended = threading.Event()
    with FaultProxy(cluster) as proxy:
        token = cluster.service_account_token("queuegate", gate.namespace)
        detour = cluster.write_kubeconfig(gate.folder / "detour", {"token": token}, server=proxy.url)
        cut_off.command[cut_off.command.index(gate.kubeconfig)] = detour
        cut_off.start()
        successor.start()
        alice.create(job("before", namespace, "main", gpus=2))

        proxy.meddle = lambda request: mended.wait(120) and 503
        proxy.stall_watches()
        wait_for(lambda: successor.metric("queuegate_leader"), "the successor to lead")
        assert cut_off.metric("queuegate_leader") == 0
        wait_for(lambda: not cut_off.ready(), "the old leader to fail its readiness probe")
        cut_off.in_service = False
        for _ in range(5):
            alice.create(job("during-", namespace, "main", gpus=1))

        proxy.meddle = lambda request: None
        mended.set()
        cut_off.wait_ready()
        assert successor.stop() == 0
        wait_for_room(alice, namespace, "main", QUOTA - 7)
        gate.kill()


def test_a_pod_cannot_leave_its_job_during_a_failover(cluster, namespace):
    add_gpu_node(cluster)
    gate = cluster.serve(SITE, replicas=2, flags=QUICK)
    leader, follower = leader_and_follower(gate)
    alice = cluster.api("alice")
    alice.create(job("all", namespace, "main", gpus=QUOTA))
    [running] = cluster.running_pods(namespace)
    path = alice.path("Pod", running["metadata"]["name"], namespace)
    orphaning = {"metadata": {"labels": {"controller-uid": None, "batch.kubernetes.io/controller-uid": None}}}
    codes = set()

    def try_until_the_follower_grants():
        grants = follower.metric("queuegate_ledger_ready")
        with pytest.raises(ApiError) as refusal:
            alice.request("PATCH", path, orphaning, content_type="application/merge-patch+json", retries=0)
        # A 500 is a call that went to the dead process.
        if "failed calling webhook" not in refusal.value.message:
            codes.add(refusal.value.code)
        return grants

    leader.kill()
    wait_for(try_until_the_follower_grants, "the failover")
    assert codes - {429} == {403}
    assert len(cluster.admin.items("Pod", namespace)) == 1
