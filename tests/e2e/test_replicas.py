"""Two processes behind one Service, and one exact ledger."""

import http.client
import json
import signal
import ssl
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from quota import SITE, wait_for_room
from testbed import job, wait_for

CLIENTS = 50
QUOTA = 12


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
    gate = cluster.serve(SITE, replicas=2, flags=["--handover", "1s"], start=False)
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
    wait_for(lambda: not frozen.metric("queuegate_leader"), "the thawed replica to step down")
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
