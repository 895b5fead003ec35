"""Spend on a real cluster. One GPU costs 1 a second, so that spend reads as seconds of running."""

import json
import re
import time
from datetime import datetime

import pytest
from serving import leader_first
from testbed import job, wait_for
from testbed.policies import budget, queue

AMOUNT = 1000
POLICY = queue("main", "budget: pool") + budget(
    "pool", "nvidia.com/gpu: 3600", f"per: user, windows: [{{amount: {AMOUNT}}}]"
)
TICKS = 3600 * 10**15
QUICK = ["--handover", "1s"]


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
    return spent


@pytest.fixture(autouse=True)
def gpu_node(cluster):
    cluster.add_node("gpu", gpus=8)


def test_only_running_time_is_spent_and_it_outlives_the_job_and_a_kill(
    cluster, namespace, queuegate, tmp_path
):
    gate = cluster.serve(POLICY, flags=QUICK)
    alice = cluster.api("alice")
    alice.create(job("idle", namespace, "main", gpus=1, wall_time=100, spec={"suspend": True}))
    started = start_running(cluster, gate, namespace)
    gate.kill()
    gate.start()
    spent = delete_and_settle(cluster, gate, namespace, started)
    cluster.admin.delete("Job", "idle", namespace)
    gate.kill()
    gate.start()

    message = assert_left(alice, namespace, AMOUNT - spent)
    assert re.search(rf"\b{AMOUNT - spent:g}\b", message)
    assert_left(cluster.api("bob"), namespace, AMOUNT)

    (tmp_path / "state.yaml").write_text(
        cluster.kubectl("admin")("get", "configmaps", "-n", gate.namespace, "-oyaml").stdout
    )
    for wall_time, status in [(AMOUNT - spent, 0), (AMOUNT - spent + 1, 1)]:
        probe = job("probe", namespace, "main", gpus=1, wall_time=int(wall_time))
        checked = queuegate(
            "check", "--policy", gate.policy, "--state", "state.yaml", "--as", "alice", "-", stdin=probe
        )
        assert checked.returncode == status, checked.stdout + checked.stderr


def test_spend_is_counted_once_through_changes_of_leader(cluster, namespace):
    gate = cluster.serve(POLICY, replicas=2, flags=QUICK)
    first, second = leader_first(gate.replicas)
    started = start_running(cluster, gate, namespace)
    first.stop()
    first.start()
    wait_for(lambda: second.metric("queuegate_ledger_ready"), "the second replica to serve")
    second.kill()
    wait_for(lambda: first.metric("queuegate_ledger_ready"), "the first replica to serve again")

    spent = delete_and_settle(cluster, gate, namespace, started)
    assert_left(cluster.api("alice"), namespace, AMOUNT - spent)


def test_a_job_that_ended_while_queuegate_was_down_is_charged_to_its_own_end(cluster, namespace):
    gate = cluster.serve(POLICY, flags=["--handover", "3s"])
    started = start_running(cluster, gate, namespace)
    gate.kill()
    cluster.finish_job("run", namespace)
    ended = time_in_status(cluster, namespace, "completionTime")
    gate.start()

    assert abs(settled_spend(cluster, gate) - (ended - started)) <= 1


def test_a_checkpoint_that_cannot_be_read_is_reported_and_never_overwritten(cluster, namespace):
    gate = cluster.serve(POLICY)
    alice = cluster.api("alice")
    spent = delete_and_settle(cluster, gate, namespace, start_running(cluster, gate, namespace))
    (good,) = checkpoints(cluster, gate)
    name = good["metadata"]["name"]

    for damage, complaint in [
        ({"accounts": "[{"}, "is damaged"),
        ({"version": "2"}, "from a newer queuegate"),
    ]:
        gate.stop()
        bad = cluster.admin.patch("ConfigMap", name, gate.namespace, {"data": damage})
        gate.start()
        refusal = alice.refusal(job("new", namespace, "main", gpus=1, wall_time=1))
        assert name in refusal.message
        assert complaint in refusal.message
        assert complaint in gate.log()
        assert gate.replicas[0].metric("queuegate_unreadable_checkpoints") == 1
        assert_left(cluster.api("bob"), namespace, AMOUNT)
        gate.restart()
        assert cluster.admin.get("ConfigMap", name, gate.namespace) == bad

        cluster.admin.patch("ConfigMap", name, gate.namespace, {"data": good["data"]})
        wait_for(
            lambda: not gate.replicas[0].metric("queuegate_unreadable_checkpoints"), "the repair to be seen"
        )
        assert_left(alice, namespace, AMOUNT - spent)
