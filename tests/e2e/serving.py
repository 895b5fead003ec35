"""What the tests of `serve` itself share."""

import threading
from contextlib import closing, contextmanager

from testbed import https, job, wait_for
from testbed.policies import queue

POLICY = queue("main", "limits: [{max: {nvidia.com/gpu: 4}}]")
TWO_LIMITS = "limits: [{max: {nvidia.com/gpu: 4}}, {per: user, max: {nvidia.com/gpu: 2}, whenExceeded: wait}]"


def ask(gate, replica, path, body=None, *, token="", client_certs=None):
    with closing(https.connect(replica.port, gate.ca_file, client_certs)) as connection:
        return https.call(connection, path, body, token=token)


def leader_first(replicas):
    wait_for(lambda: any(replica.metric("queuegate_ledger_ready") for replica in replicas), "a leader")
    return sorted(replicas, key=lambda replica: -replica.metric("queuegate_ledger_ready"))


@contextmanager
def steady_creates(cluster, namespace, clients=3):
    """Sends dry runs all the while, and fails if one does. Yields a function that waits for some more."""
    api, outcomes, done = cluster.api("alice"), [], threading.Event()

    def submit():
        while not done.wait(0.02):
            outcomes.append(api.refusal(job("steady-", namespace, "main"), dry_run=True))

    def wait_for_more():
        goal = len(outcomes) + 4 * clients
        wait_for(lambda: len(outcomes) >= goal, "more creates")

    threads = [threading.Thread(target=submit) for _ in range(clients)]
    for thread in threads:
        thread.start()
    try:
        wait_for_more()
        yield wait_for_more
        wait_for_more()
    finally:
        done.set()
        for thread in threads:
            thread.join()
    assert [str(outcome) for outcome in outcomes if outcome] == []
