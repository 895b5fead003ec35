"""The HTTPS port: its limits, who may use it, and stopping."""

import json
import socket
from contextlib import ExitStack, closing

import pytest
from serving import POLICY, ask, leader_first, steady_creates
from testbed import https, job, run, wait_for
from testbed.control_plane import make_certificates

MIB = 1024 * 1024


def validated(gate, replica, review, **options):
    """The answer of /validate, which must be a well-formed one."""
    answer = ask(gate, replica, "/validate", review, **options)
    assert (answer.status, answer.headers["Content-Type"]) == (200, "application/json")
    assert answer.json()["response"]["uid"] == review["request"]["uid"]
    return answer.json()["response"]


@pytest.fixture(scope="class")
def gate(class_cluster):
    return class_cluster.serve(POLICY, replicas=2)


@pytest.fixture(scope="class")
def good(class_cluster, gate):
    """A review of a Job that has been through /mutate."""
    submitted = job("good", class_cluster.add_namespace(), "main")
    return https.review(class_cluster.api("alice").create(submitted, dry_run=True))


@pytest.fixture(params=[0, 1], ids=["leader", "follower"])
def replica(gate, request):
    return leader_first(gate.replicas)[request.param]


class TestLimits:
    def test_a_malformed_review_is_never_allowed_and_the_next_is_served(self, gate, replica, good):
        text = json.dumps(good)
        malformed = [
            b"",
            b"\xff\xfe",
            "null",
            "{}",
            text[:-1],
            text + "x",
            "[" * 100_000,
            text.replace('"CREATE"', "[" * 300 + "]" * 300),
            {**good, "request": None},
            {**good, "apiVersion": "admission.k8s.io/v2"},
            {**good, "request": {**good["request"], "uid": 7}},
            {**good, "request": {**good["request"], "object": None}},
            {**good, "request": {**good["request"], "object": "text"}},
        ]
        for path in ("/mutate", "/validate"):
            for body in malformed:
                answer = ask(gate, replica, path, body)
                assert answer.status == 400, body
                assert "AdmissionReview" in answer.json()["message"]
        assert validated(gate, replica, good)["allowed"]

    def test_a_review_of_6_mb_is_ordinary(self, gate, replica, good):
        large = json.loads(json.dumps(good))
        large["request"]["object"]["metadata"]["managedFields"] = [{"manager": "x" * 1000}] * 6000
        assert validated(gate, replica, large)["allowed"]

    def test_a_review_with_too_many_values_is_refused(self, gate, replica, good):
        dense = json.loads(json.dumps(good))
        dense["request"]["object"]["spec"]["extra"] = [0] * 750_000
        answer = ask(gate, replica, "/validate", json.dumps(dense))
        assert (answer.status, answer.json()["message"]) == (
            413,
            "the body has more than the limit of 750000 values",
        )
        assert validated(gate, replica, good)["allowed"]

    def test_a_review_past_16_mib_is_refused(self, gate, replica, good):
        before = replica.metric("queuegate_rejected_requests_total", reason="too_large")
        answer = ask(gate, replica, "/validate", json.dumps(good).ljust(16 * MIB + 1))
        assert (answer.status, answer.json()["message"]) == (
            413,
            "the body is larger than the limit of 16 MiB",
        )
        wait_for(
            lambda: replica.metric("queuegate_rejected_requests_total", reason="too_large") == before + 1,
            "it to be counted",
        )

    def test_idle_and_stalled_clients_hold_nobody_up(self, gate, replica, good):
        with ExitStack() as stack:
            idle = [
                stack.enter_context(closing(https.connect(replica.port, gate.ca_file))) for _ in range(200)
            ]
            for _ in range(50):
                stack.enter_context(socket.create_connection(("127.0.0.1", replica.port)))
            for stalled in idle[:50]:
                stalled.send(b"POST /validate HTTP/1.1\r\nContent-Length: 100\r\n\r\n{")
            assert validated(gate, replica, good)["allowed"]
            assert https.call(idle[-1], "/validate", good).json()["response"]["allowed"]
            assert replica.metric("queuegate_open_connections") >= 200

    def test_each_port_serves_its_own_paths_only(self, gate, replica):
        assert ask(gate, replica, "/metrics").status == 404
        assert ask(gate, replica, "/validate").status == 405
        assert replica.status("/validate")[0] == 404
        assert replica.status("/healthz") == (200, "ok\n")


def test_with_a_client_ca_only_its_clients_and_the_replicas_may_send_reviews(cluster, tmp_path):
    clients = make_certificates(tmp_path / "clients")
    strangers = make_certificates(tmp_path / "strangers")
    gate = cluster.serve(POLICY, replicas=2, flags=["--client-ca", clients / "ca.crt"])
    leader, follower = leader_first(gate.replicas)
    too_large = https.review(job("large", "team", "main", gpus=5))

    for replica in (leader, follower):
        for certs in (None, strangers):
            for path in ("/mutate", "/validate"):
                assert ask(gate, replica, path, too_large, client_certs=certs).status == 403
        assert "never-fits" in validated(gate, replica, too_large, client_certs=clients)["status"]["message"]
        assert ask(gate, replica, "/v1/queues", token=cluster.tokens["alice"]).status == 200
    assert follower.metric("queuegate_forwarded_reviews_total", result="answered") == 1

    (clients / "ca.crt").write_bytes((strangers / "ca.crt").read_bytes())
    wait_for(
        lambda: ask(gate, leader, "/mutate", too_large, client_certs=clients).status == 403, "the new CA"
    )
    assert ask(gate, leader, "/mutate", too_large, client_certs=strangers).status == 200


def test_a_renewed_certificate_is_taken_up_with_no_failed_create(cluster, namespace):
    gate = cluster.serve(POLICY, replicas=2)

    def shown(replica):
        with closing(https.connect(replica.port, gate.ca_file)) as connection:
            return connection.sock.getpeercert()["serialNumber"]

    earlier = shown(gate.replicas[0])
    with steady_creates(cluster, namespace):
        make_certificates(gate.certs, f"queuegate.{gate.namespace}.svc")
        wait_for(
            lambda: earlier not in map(shown, gate.replicas), "both replicas to show the new certificate"
        )
    assert "PRIVATE KEY" not in gate.log()


def test_an_expired_certificate_is_logged_until_it_is_replaced(cluster, namespace):
    gate = cluster.serve(POLICY)
    gate.stop()
    signing = ["-CA", "ca.crt", "-CAkey", "ca.key", "-in", "tls.crt", "-out", "tls.crt"]
    dates = ["-not_before", "20200101000000Z", "-not_after", "20200102000000Z"]
    run("openssl", "x509", *signing, *dates, cwd=gate.certs)
    gate.start()

    def refusal():
        return cluster.api("alice").refusal(job("probe", namespace, "main"), dry_run=True)

    assert "certificate has expired" in str(refusal())
    wait_for(lambda: "the serving certificate expired at 2020-01-02T00:00:00Z" in gate.log(), "the error")
    make_certificates(gate.certs, f"queuegate.{gate.namespace}.svc")
    wait_for(lambda: "can serve a valid certificate again" in gate.log(), "the new certificate")
    assert not refusal()


def test_a_rolling_restart_fails_no_create(cluster, namespace):
    gate = cluster.serve(POLICY, replicas=2)
    leader, follower = leader_first(gate.replicas)
    with steady_creates(cluster, namespace) as wait_for_more:
        for replica in (follower, leader, follower):
            assert replica.stop() == 0
            wait_for_more()
            replica.start()
