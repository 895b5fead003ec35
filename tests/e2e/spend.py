"""A budget, and ways to see its spend. One GPU costs 1 a second, so that spend reads as seconds of running."""

import json
import time
from datetime import datetime

from testbed import job, wait_for
from testbed.policies import budget, queue

AMOUNT = 1000
POLICY = queue("main", "budget: pool") + budget(
    "pool", "nvidia.com/gpu: 3600", f"per: user, windows: [{{amount: {AMOUNT}}}]"
)
TICKS = 3600 * 10**15


def checkpoints(cluster, gate):
    return cluster.admin.items("ConfigMap", gate.namespace, labels="queuegate.io/state=spend")


def recorded(cluster, gate):
    """Alice's spend and rate as they are stored, or None."""
    for checkpoint in checkpoints(cluster, gate):
        for account in json.loads(checkpoint["data"]["accounts"]):
            if account["subject"] == "alice":
                return int(account["windows"][0]["spent"]) / TICKS, int(account["rate"]) / TICKS
    return None


def settled_spend(cluster, gate):
    return wait_for(
        lambda: (found := recorded(cluster, gate)) and found[1] == 0 and found, "the end of the run"
    )[0]


def assert_left(api, namespace, left):
    """A Job that costs exactly what is left passes, and one that costs more is refused."""
    assert api.refusal(job("probe", namespace, "main", gpus=1, wall_time=int(left)), dry_run=True) is None
    refusal = api.refusal(job("probe", namespace, "main", gpus=1, wall_time=int(left) + 1), dry_run=True)
    assert refusal.code == 403
    assert "over-budget" in refusal.message
    return refusal.message


def time_in_status(cluster, namespace, field):
    text = wait_for(lambda: cluster.admin.get("Job", "run", namespace)["status"].get(field), field)
    return datetime.fromisoformat(text).timestamp()


def start_running(cluster, gate, namespace):
    """Returns the Job's start, once a checkpoint has its rate and it has run for two seconds."""
    cluster.api("alice").create(job("run", namespace, "main", gpus=1, wall_time=600))
    wait_for(lambda: (recorded(cluster, gate) or (0, 0))[1] == 1, "a checkpoint of the start")
    started = time_in_status(cluster, namespace, "startTime")
    wait_for(lambda: time.time() > started + 2, "the Job to have run")
    return started


def delete_and_settle(cluster, gate, namespace, started):
    """The spend must be the time from the start to the deletion: no less, and nothing twice."""
    # Both ends are whole seconds, and either may be seen a moment before or after the Job records it.
    at_least = int(time.time()) - started - 1
    cluster.admin.delete("Job", "run", namespace)
    spent = settled_spend(cluster, gate)
    assert at_least <= spent <= time.time() - started + 1
    # Until the garbage collector deletes it, the pod has no deadline and may cost the whole budget.
    wait_for(lambda: not cluster.admin.items("Pod", namespace, labels="job-name=run"), "the Job's pod to go")
    return spent
