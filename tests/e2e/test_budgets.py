"""Spend on a real cluster."""

import re

import pytest
from serving import leader_first
from spend import (
    AMOUNT,
    POLICY,
    assert_left,
    checkpoints,
    delete_and_settle,
    settled_spend,
    start_running,
    time_in_status,
)
from testbed import job, wait_for

QUICK = ["--handover", "1s"]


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
    (good,) = (
        checkpoint for checkpoint in checkpoints(cluster, gate) if "alice" in checkpoint["data"]["accounts"]
    )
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
