"""`queuegate check --server` against a running gate."""

import json

import pytest
import yaml
from testbed import job
from testbed.policies import queue

POLICY = queue("gpu", "defaults: {wallTime: 1h}, limits: [{max: {nvidia.com/gpu: 4}}]")


@pytest.fixture
def gate(cluster):
    return cluster.serve(POLICY)


@pytest.fixture
def remote(cluster, gate, namespace, queuegate):
    def invoke(*arguments, user="alice", trusted=True):
        trust = ["--server-ca", gate.ca_file] if trusted else []
        login = ["--kubeconfig", cluster.kubeconfig(user)]
        return queuegate(
            "check", "--server", gate.url, *trust, *login, "-n", namespace, *arguments, "my jobs.yaml"
        )

    return invoke


def test_the_server_answers_as_check_does_and_knows_the_usage(
    cluster, namespace, queuegate, remote, tmp_path
):
    (tmp_path / "site.yaml").write_text(POLICY)
    (tmp_path / "my jobs.yaml").write_text(
        yaml.safe_dump_all([job("a", "", "gpu", gpus=3), job("b", "", "gpu", gpus=5)])
    )
    for form in ("text", "json", "yaml", "sarif", "junit", "github"):
        local = queuegate(
            "check", "--policy", "site.yaml", "-n", namespace, "--as", "alice", "-o", form, "my jobs.yaml"
        )
        answer = remote("-o", form)
        assert answer.returncode == local.returncode == 1, answer.stderr
        if form != "json":
            assert answer.stdout == local.stdout

    cluster.api("bob").create(job("running", namespace, "gpu", gpus=2))
    assert json.loads(remote("-o", "json").stdout)["results"][0]["findings"][0]["code"] == "over-limit"

    for failed, cause in ((remote(user="dave"), "403"), (remote(trusted=False), "--server-ca")):
        assert (failed.returncode, failed.stdout) == (2, "")
        assert cause in failed.stderr
