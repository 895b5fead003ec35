"""With no --tls-cert, replicas agree on certificates of their own, and the API server trusts them."""

import base64
import re

import pytest
from serving import POLICY, leader_first
from testbed import ROOT, Replica, chart, job, wait_for
from testbed.control_plane import make_certificates
from testbed.gate import WEBHOOK_KINDS


class Installation:
    """The chart's objects and three replicas, of which the first listens at the Service's address."""

    def __init__(self, cluster, *extra_flags):
        self.admin = cluster.admin
        self.gate = cluster.serve(POLICY, start=False)
        self.namespace = self.gate.namespace
        objects = chart.render(self.namespace, {"policy": POLICY})
        self.configurations = chart.of_kind(objects, *WEBHOOK_KINDS)
        self.secret_name = self.admin.create(chart.of_kind(objects, "Secret")[0])["metadata"]["name"]
        service = cluster.add(chart.of_kind(objects, "Service")[0])
        self.recreate_configurations()
        flags = [
            *extra_flags,
            f"--kubeconfig={self.gate.kubeconfig}",
            f"--policy={self.gate.policy}",
            f"--tls-secret={self.secret_name}",
            f"--service={service['metadata']['name']}",
            f"--webhook-configuration={self.configurations[0]['metadata']['name']}",
        ]
        self.gate.replicas = [Replica(flags, self.gate.folder / f"own-{index}.log") for index in range(3)]
        command = self.gate.replicas[0].command
        address = f"{service['spec']['clusterIP']}:{service['spec']['ports'][0]['port']}"
        command[command.index("--listen") + 1] = address

    def recreate_configurations(self):
        for item in self.configurations:
            self.admin.delete(item["kind"], item["metadata"]["name"])
            self.admin.create(item)

    def secret(self):
        return self.admin.get("Secret", self.secret_name, self.namespace)

    def bundles(self):
        return {
            webhook["clientConfig"].get("caBundle")
            for item in self.configurations
            for webhook in self.admin.get(item["kind"], item["metadata"]["name"])["webhooks"]
        }

    def wait_until_trusted(self, namespace):
        wait_for(lambda: self.bundles() == {self.secret().get("data", {}).get("ca.crt", "")}, "the caBundle")
        too_large = job("large", namespace, "main", gpus=5)
        wait_for(lambda: "never-fits" in str(self.admin.refusal(too_large, dry_run=True)), "a decision")


@pytest.fixture
def installation(cluster):
    started = Installation(cluster)
    started.gate.start()
    return started


def test_replicas_that_start_together_agree_and_a_restart_keeps_the_keys(installation, namespace):
    gate = installation.gate
    installation.wait_until_trusted(namespace)
    secret = installation.secret()
    assert sorted(secret["data"]) == ["ca.crt", "ca.key", "tls.crt", "tls.key"]
    assert gate.log().count("certificates written") == 1

    # The replica behind the Service now has to forward, to a leader whose address is in no certificate.
    front = gate.replicas[0]
    front.stop()
    leader_first(gate.replicas[1:])
    front.start()
    installation.wait_until_trusted(namespace)
    assert front.metric("queuegate_forwarded_reviews_total", result="answered") > 0
    assert installation.secret() == secret

    for name in ("ca.key", "tls.key"):
        assert secret["data"][name] not in gate.log()
        assert base64.b64decode(secret["data"][name]).decode().splitlines()[1] not in gate.log()


def test_a_lost_ca_bundle_is_set_again_and_an_emptied_secret_gets_new_keys(installation, namespace):
    installation.recreate_configurations()
    installation.wait_until_trusted(namespace)

    earlier = installation.bundles()
    installation.admin.patch("Secret", installation.secret_name, installation.namespace, {"data": None})
    installation.wait_until_trusted(namespace)
    assert installation.bundles() != earlier


def test_the_api_server_passes_client_ca_when_it_is_set_up_as_the_docs_say(cluster, namespace, tmp_path):
    clients = make_certificates(tmp_path)
    installation = Installation(cluster, f"--client-ca={clients}/ca.crt")
    installation.gate.start()
    probe = job("probe", namespace, "main")
    front = installation.gate.replicas[0]

    def turned_away():
        refusal = cluster.admin.refusal(probe, dry_run=True)
        return refusal and front.metric("queuegate_rejected_requests_total", reason="unauthorized")

    wait_for(turned_away, "an API server with no certificate to be turned away")

    example = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/security.md").read_text(), re.DOTALL)[0]
    example = example.replace("/etc/kubernetes", str(tmp_path)).replace("webhook-client", "tls")
    example = example.replace("queuegate.queuegate.svc", f"queuegate.{installation.namespace}.svc")
    for name, text in zip(("admission.yaml", "webhooks.kubeconfig"), example.split("---\n"), strict=True):
        (tmp_path / name).write_text(text)
    with cluster.api_server_flags(f"--admission-control-config-file={tmp_path}/admission.yaml"):
        installation.wait_until_trusted(namespace)
