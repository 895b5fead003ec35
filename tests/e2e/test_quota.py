"""One replica's ledger stays exact through races, failed creates, restarts and policy edits."""

import collections
from concurrent.futures import ThreadPoolExecutor

import pytest
from quota import SITE, add_gpu_node, wait_for_room
from testbed import job, wait_for


@pytest.fixture
def gate(cluster):
    return cluster.serve(SITE, flags=["--handover", "1s"])


@pytest.fixture
def alice(cluster, gate):
    return cluster.api("alice")


def test_of_200_jobs_sent_at_once_exactly_the_quota_is_stored(alice, namespace):
    with ThreadPoolExecutor(50) as clients:
        refusals = list(
            clients.map(lambda n: alice.refusal(job(f"job-{n}", namespace, "main", gpus=1)), range(200))
        )
    codes = collections.Counter(refusal.code if refusal else 201 for refusal in refusals)
    assert codes == {201: 12, 403: 188}
    assert all("over-limit" in refusal.message for refusal in refusals if refusal)
    assert len(alice.items("Job", namespace)) == 12


def test_finishing_or_deleting_a_job_frees_its_quota(cluster, alice, namespace):
    add_gpu_node(cluster)
    alice.create(job("finished", namespace, "main", gpus=8))
    alice.create(job("deleted", namespace, "main", gpus=4))
    cluster.running_pods(namespace, 2)
    wait_for_room(alice, namespace, "main", 0)
    cluster.finish_job("finished", namespace)
    wait_for_room(alice, namespace, "main", 8)
    alice.delete("Job", "deleted", namespace)
    wait_for_room(alice, namespace, "main", 12)


def test_a_dry_run_reserves_nothing(alice, namespace):
    alice.create(job("dry", namespace, "main", gpus=12), dry_run=True)
    assert alice.refusal(job("real", namespace, "main", gpus=12), retries=0) is None


def test_creating_a_name_that_exists_is_not_charged_twice(alice, namespace):
    alice.create(job("twice", namespace, "main", gpus=6))
    assert alice.refusal(job("twice", namespace, "main", gpus=6)).code == 409
    assert alice.refusal(job("other", namespace, "main", gpus=6), retries=0) is None


def test_a_create_that_fails_after_it_was_allowed_leaks_nothing(cluster, alice, namespace):
    # ResourceQuota is asked after every webhook.
    cluster.kubectl("admin")("create", "quota", "none", "-n", namespace, "--hard=count/jobs.batch=0")
    wait_for(
        lambda: "exceeded quota" in str(alice.refusal(job("probe", namespace, "main"), dry_run=True)),
        "the ResourceQuota",
    )
    assert "exceeded quota" in alice.refusal(job("lost", namespace, "main", gpus=12)).message
    alice.delete("ResourceQuota", "none", namespace)

    meanwhile = alice.refusal(job("next", namespace, "main", gpus=1), retries=0)
    assert (meanwhile.code, bool(meanwhile.retry_after)) == (429, True)
    wait_for_room(alice, namespace, "main", 12, timeout=90)


def test_the_usage_is_right_after_queuegate_and_then_the_api_server_are_killed(
    cluster, gate, alice, namespace
):
    for name, gpus in (("one", 1), ("two", 2), ("four", 4)):
        alice.create(job(name, namespace, "main", gpus=gpus))
    wait_for(lambda: len(alice.items("Pod", namespace)) == 3, "their pods")

    gate.kill()
    alice.delete("Job", "one", namespace)
    wait_for(lambda: not alice.items("Pod", namespace, labels="job-name=one"), "its pod to go")
    gate.start()
    assert alice.refusal(job("seven", namespace, "main", gpus=7)).code == 403
    assert alice.refusal(job("six", namespace, "main", gpus=6), dry_run=True) is None

    cluster.restart_api_server()
    alice.delete("Job", "two", namespace)
    wait_for_room(alice, namespace, "main", 8, timeout=120)
    alice.create(job("eight", namespace, "main", gpus=8))
    wait_for_room(alice, namespace, "main", 0)


def test_jobs_older_than_queuegate_count_even_past_the_first_page(cluster, namespace):
    def create(number):
        gpus = 1 if number % 100 == 0 else None
        cluster.admin.create(
            job(f"old-{number:03}", namespace, "main", gpus=gpus, spec={"managedBy": "example.com/nobody"})
        )

    with ThreadPoolExecutor(8) as clients:
        list(clients.map(create, range(501)))
    cluster.serve(SITE)
    assert cluster.admin.refusal(job("seven", namespace, "main", gpus=7), retries=0).code == 403
    assert cluster.admin.refusal(job("six", namespace, "main", gpus=6), retries=0) is None


def test_a_policy_edit_takes_effect_and_a_broken_one_does_not(gate, alice, namespace):
    alice.create(job("running", namespace, "main", gpus=5))
    gate.set_policy(SITE.replace("gpu: 12", "gpu: 7"))
    wait_for_room(alice, namespace, "main", 2)

    gate.set_policy(SITE.replace("limits:", "limts:"))
    wait_for(lambda: "limts" in gate.log(), "the error to be logged")
    wait_for_room(alice, namespace, "main", 2)


def test_sigterm_is_a_clean_stop(gate):
    assert gate.replicas[0].status("/healthz")[0] == 200
    assert gate.stop() == [0]
