"""Each way in which queuegate can find a cluster and log in to it."""

import base64
import json
import os
import socket

import pytest
from testbed import Replica, wait_for

# Refused at its first run, so that it has to be run again.
PLUGIN = """#!/bin/sh
if [ -e "$0.ran" ]; then cat "$0.answer"; else echo '{"status": {"token": "long-expired"}}'; fi
touch "$0.ran"
"""
# Its token has always expired. Once there is a file `hang`, it writes its process id there and hangs.
HANGING_PLUGIN = """#!/bin/sh
cd "$(dirname "$0")"
if [ -e hang ]; then echo $$ > hang; exec sleep 600; fi
echo '{"status": {"token": "%s", "expirationTimestamp": "2020-01-01T00:00:00Z"}}'
"""


def encoded(path):
    return base64.b64encode(path.read_bytes()).decode()


@pytest.fixture
def own(cluster):
    return cluster.add_namespace("own-", gated=False)


@pytest.fixture
def serve(cluster, own, tmp_path):
    """Starts `serve` with no policy and no --namespace. `server` holds changes to the kubeconfig's cluster."""
    started = []

    def spawn(user, server=(), namespace=own, more=()):
        kubeconfig = cluster.write_kubeconfig(tmp_path / "kubeconfig", user, namespace=namespace)
        config = json.loads(kubeconfig.read_text())
        config["clusters"][0]["cluster"].update(server)
        kubeconfig.write_text(json.dumps(config))
        flags = [
            "--kubeconfig",
            kubeconfig,
            "--tls-cert",
            cluster.certs / "tls.crt",
            "--tls-key",
            cluster.certs / "tls.key",
            *more,
        ]
        started.append(Replica(flags, tmp_path / "log"))
        started[-1].spawn()
        return started[-1]

    yield spawn
    for replica in started:
        replica.kill()


@pytest.fixture
def logins(cluster, tmp_path):
    token = cluster.tokens["alice"]
    certificate, key = cluster.certs / "tls.crt", cluster.certs / "tls.key"
    cluster.add(
        {
            "apiVersion": "rbac.authorization.k8s.io/v1",
            "kind": "ClusterRoleBinding",
            "metadata": {"name": "certificate-holder"},
            "roleRef": {"kind": "ClusterRole", "name": "cluster-admin"},
            "subjects": [{"kind": "User", "name": "queuegate"}],
        }
    )
    (tmp_path / "token").write_text(token + "\n")

    def plugin(name, status):
        (tmp_path / name).write_text(PLUGIN)
        (tmp_path / name).chmod(0o700)
        (tmp_path / f"{name}.answer").write_text(json.dumps({"kind": "ExecCredential", "status": status}))
        return {"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": f"./{name}"}}

    return {
        "token": {"token": token},
        "token file": {"tokenFile": "token"},
        "certificate files": {
            "client-certificate": os.path.relpath(certificate, tmp_path),
            "client-key": str(key),
        },
        "certificate data": {
            "client-certificate-data": encoded(certificate),
            "client-key-data": encoded(key),
        },
        "exec token": plugin("token-plugin", {"token": token}),
        "exec certificate": plugin(
            "certificate-plugin",
            {"clientCertificateData": certificate.read_text(), "clientKeyData": key.read_text()},
        ),
    }


def test_each_sort_of_credential_logs_in_and_is_never_logged(cluster, own, serve, logins):
    secrets = [cluster.tokens["alice"], (cluster.certs / "tls.key").read_text().splitlines()[1]]
    for sort, user in logins.items():
        replica = serve(user)
        replica.wait_until(replica.ready, f"a login with {sort}")
        holder = cluster.admin.get("Lease", "queuegate", own)["spec"]["holderIdentity"]
        assert holder == f"127.0.0.1:{replica.port}", sort
        assert replica.stop() == 0, sort
        assert not any(secret in replica.log() for secret in secrets), sort


def test_the_api_servers_certificate_is_verified(cluster, serve):
    user = {"token": cluster.tokens["alice"]}
    for server, complaint in [
        ({"certificate-authority": ""}, "is not trusted for 127.0.0.1"),
        ({"tls-server-name": "elsewhere.test"}, "is not trusted for elsewhere.test: hostname mismatch"),
    ]:
        replica = serve(user, server)
        replica.wait_until(lambda: complaint in replica.log(), complaint)  # noqa: B023
        assert not replica.ready()
        assert replica.stop() == 0

    for server in [
        {"tls-server-name": "localhost"},
        {"certificate-authority": "", "insecure-skip-tls-verify": True},
    ]:
        replica = serve(user, server)
        replica.wait_ready()
        assert replica.stop() == 0


def test_the_log_says_what_keeps_queuegate_from_its_lease(cluster, serve):
    replica = serve({"token": cluster.tokens["alice"]}, namespace="absent")
    wait_for(lambda: "create the namespace absent" in replica.log(), "advice on the namespace")
    assert not replica.ready()
    replica.kill()

    replica = serve({"token": cluster.tokens["dave"]})
    wait_for(lambda: "create and update on leases" in replica.log(), "advice on RBAC")
    assert not replica.ready()


def test_sigterm_ends_a_call_that_hangs(cluster, serve):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        replica = serve({"token": "unused"}, {"server": f"https://127.0.0.1:{silent.getsockname()[1]}"})
        with silent.accept()[0]:
            assert replica.stop() == 0
    assert "cannot reach" not in replica.log()


@pytest.mark.parametrize("leads", [False, True])
def test_sigterm_ends_a_plugin_that_hangs(cluster, serve, tmp_path, leads):
    plugin, hang = tmp_path / "plugin", tmp_path / "hang"
    plugin.write_text(HANGING_PLUGIN % cluster.tokens["alice"])
    plugin.chmod(0o700)
    if not leads:
        hang.touch()
    replica = serve({"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "./plugin"}})
    if leads:
        replica.wait_ready()
        hang.touch()
    pid = wait_for(hang.read_text, "the plugin to hang")
    assert replica.stop() == 0
    # That would be the end of its 30 s.
    assert "was stopped" not in replica.log()
    assert hang.read_text() == pid
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid), 0)


def test_the_advertised_address_is_the_one_towards_the_api_server(cluster, own, serve):
    without_scheme = {"server": f"127.0.0.1:{cluster.port}"}
    replica = serve({"token": cluster.tokens["alice"]}, without_scheme, more=["--advertise", "0.0.0.0:0"])
    replica.wait_ready()
    holder = cluster.admin.get("Lease", "queuegate", own)["spec"]["holderIdentity"]
    assert holder == f"127.0.0.1:{replica.port}"
