"""An edit of the policy releases no workload past a limit, and forgets no usage and no spend."""

import time
from datetime import UTC, datetime, timedelta

import pytest
from quota import wait_for_room
from spend import AMOUNT, assert_left, delete_and_settle, settled_spend, start_running
from testbed import job
from testbed.line import MARKER_QUEUE, released_jobs, wait_for_release
from testbed.policies import budget, flavor, queue, settings


def released(cluster, namespace):
    return [item["metadata"]["name"] for item in released_jobs(cluster, namespace)]


def create_jobs(cluster, namespace, names, **shape):
    for name in names:
        cluster.api("alice").create(job(name, namespace, "main", **shape))


def one_flavor(name, speed):
    limit = f"{{flavor: {name}, max: {{jobs: 2}}, whenExceeded: wait}}"
    return (
        flavor(name, f"nodeLabels: {{speed: {speed}}}")
        + queue("main", f"flavors: [{name}], limits: [{limit}]")
        + MARKER_QUEUE
    )


def gpu_seconds(name="pool", fields="", window=""):
    """The policy of spend.py, with more fields for the Budget and its window. Each ends in a comma."""
    return (
        queue("main", f"budget: {name}")
        + budget(
            name, "nvidia.com/gpu: 3600", f"{fields} per: user, windows: [{{{window} amount: {AMOUNT}}}]"
        )
        + MARKER_QUEUE
    )


def from_now(**delay):
    return (datetime.now(UTC) + timedelta(**delay)).strftime("%Y-%m-%dT%H:%M:%SZ")


def test_a_renamed_flavor_keeps_its_jobs_under_its_limit(cluster, namespace):
    gate = cluster.serve(one_flavor("old", "fast"))
    create_jobs(cluster, namespace, "abcde")
    wait_for_release(cluster, "b", namespace)

    gate.set_policy(one_flavor("new", "fast"))
    assert released(cluster, namespace) == ["a", "b"]
    cluster.admin.delete("Job", "a", namespace)
    wait_for_release(cluster, "c", namespace)
    assert released(cluster, namespace) == ["b", "c"]


def test_a_held_job_whose_flavor_is_gone_moves_to_another_under_its_limit(cluster, namespace):
    gate = cluster.serve(one_flavor("old", "fast"))
    create_jobs(cluster, namespace, "abcde")
    wait_for_release(cluster, "b", namespace)

    gate.set_policy(one_flavor("other", "slow"))
    wait_for_release(cluster, "d", namespace)
    selectors = [
        item["spec"]["template"]["spec"]["nodeSelector"] for item in released_jobs(cluster, namespace)
    ]
    assert [selector["speed"] for selector in selectors] == ["fast", "fast", "slow", "slow"]


def test_a_removed_queue_drains_under_its_removed_budget(cluster, namespace):
    gate = cluster.serve(gpu_seconds(fields="whenExceeded: wait,"))
    create_jobs(cluster, namespace, "abc", gpus=1, wall_time=600)
    wait_for_release(cluster, "a", namespace)

    gate.set_policy(MARKER_QUEUE)
    assert released(cluster, namespace) == ["a"]
    gate.restart()
    assert released(cluster, namespace) == ["a"]
    cluster.admin.delete("Job", "a", namespace)
    wait_for_release(cluster, "b", namespace)
    assert released(cluster, namespace) == ["b"]


def test_spend_survives_a_moved_start_and_a_changed_window(cluster, namespace):
    gate = cluster.serve(gpu_seconds(fields=f"start: {from_now(days=-3)},"))
    spent = delete_and_settle(cluster, gate, namespace, start_running(cluster, gate, namespace))

    for window in ("", "duration: 30d,", "duration: 20d,"):
        gate.set_policy(gpu_seconds(fields=f"start: {from_now(days=-2)},", window=window))
        assert_left(cluster.api("alice"), namespace, AMOUNT - spent)
    gate.restart()
    assert_left(cluster.api("alice"), namespace, AMOUNT - spent)


def test_a_budget_refuses_a_job_before_its_start(cluster, namespace):
    cluster.serve(gpu_seconds(fields=f"start: {from_now(days=1)},"))
    refusal = cluster.api("alice").refusal(job("early", namespace, "main", gpus=1, wall_time=60))
    assert "over-budget" in str(refusal)


def test_a_budget_that_waits_holds_a_job_until_its_start(cluster, namespace):
    gate = cluster.serve(gpu_seconds(fields=f"start: {from_now(days=1)}, whenExceeded: wait,"))
    create_jobs(cluster, namespace, ["early"], gpus=1, wall_time=60)
    assert released(cluster, namespace) == []

    start = from_now(seconds=3)
    gate.set_policy(gpu_seconds(fields=f"start: {start}, whenExceeded: wait,"))
    wait_for_release(cluster, "early", namespace)
    assert time.time() >= datetime.fromisoformat(start).timestamp()


def test_a_restart_does_not_charge_a_renamed_budget_for_earlier_jobs(cluster, namespace):
    cluster.add_node("gpu", gpus=8)
    gate = cluster.serve(gpu_seconds("old"))
    start_running(cluster, gate, namespace)
    cluster.finish_job("run", namespace)
    assert settled_spend(cluster, gate) > 0

    gate.set_policy(gpu_seconds("new"))
    assert_left(cluster.api("alice"), namespace, AMOUNT)
    gate.restart()
    assert_left(cluster.api("alice"), namespace, AMOUNT)


@pytest.mark.parametrize("default_queue", ["main", "router"])
def test_jobs_that_took_the_default_queue_in_warn_mode_count_once_it_is_enforced(
    cluster, namespace, default_queue
):
    queues = queue("main", "limits: [{max: {nvidia.com/gpu: 8}}]") + queue("router", "routeTo: [main]")
    gate = cluster.serve(queues + settings(f"defaultQueue: {default_queue}, mode: warn"))
    cluster.api("alice").create(job("unlabelled", namespace, gpus=6))

    gate.set_policy(queues + settings(f"defaultQueue: {default_queue}"))
    wait_for_room(cluster.api("alice"), namespace, "main", 2, timeout=10)
