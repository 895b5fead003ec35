"""`serve` says at once why it cannot start."""

import json
import socket

import pytest
from testbed import Process, free_port, queuegate_binary, wait_for
from testbed.control_plane import make_certificates
from testbed.replica import http_get

FILES = ["--tls-cert", "tls.crt", "--tls-key", "tls.key"]


@pytest.fixture
def silent_port():
    """A port that is taken, and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


@pytest.fixture
def defaults(tmp_path, silent_port):
    make_certificates(tmp_path)
    config = {
        "current-context": "c",
        "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}],
        "clusters": [{"name": "c", "cluster": {"server": f"https://127.0.0.1:{silent_port}"}}],
        "users": [{"name": "u", "user": {"token": "unused"}}],
    }
    (tmp_path / "kubeconfig").write_text(json.dumps(config))
    return {
        "--kubeconfig": tmp_path / "kubeconfig",
        "--listen": "127.0.0.1:0",
        "--status-listen": "127.0.0.1:0",
    }


def command_line(defaults, flags):
    return ["serve", *flags, *(f"{flag}={value}" for flag, value in defaults.items() if flag not in flags)]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "give either --tls-cert and --tls-key, or --tls-secret"),
        ([*FILES, "--tls-secret", "tls"], "give either"),
        (["--tls-cert", "tls.crt"], "--tls-key is missing"),
        (["--tls-secret", "tls", "--service", "gate"], "--webhook-configuration is missing"),
        (
            ["--tls-secret", "tls", "--service", "a,b", "--webhook-configuration", "c"],
            '"a,b" is not a Kubernetes',
        ),
        (["--tls-cert", "absent.crt", "--tls-key", "tls.key"], "absent.crt"),
        (["--tls-cert", "tls.crt", "--tls-key", "ca.key"], "ca.key: not the key of the certificate tls.crt"),
        ([*FILES, "--client-ca", "tls.key"], "tls.key: not a certificate"),
        ([*FILES, "--client-ca", ""], "--client-ca"),
        ([*FILES, "--listen", "8443"], '--listen: "8443" is not HOST:PORT'),
        ([*FILES, "--advertise", "pod"], '--advertise: "pod" is not HOST:PORT'),
        ([*FILES, "--handover", "soon"], '--handover: "soon" is not a duration'),
        ([*FILES, "--lease-duration", "2h"], "--lease-duration: 2h is not between 1s and 1h"),
        ([*FILES, "--watch-timeout", "0s"], "--watch-timeout: 0s is not between 1s and 1h"),
        ([*FILES, "--tolerate-unreadable", "JobSet"], '"JobSet" is not a custom kind with its group'),
        ([*FILES, "--policy", "absent.yaml"], "absent.yaml"),
        ([*FILES, "--log-level", "loud"], "--log-level"),
    ],
)
def test_a_bad_flag_is_named(queuegate, defaults, flags, message):
    result = queuegate(*command_line(defaults, flags))
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_port_in_use_is_named(queuegate, defaults, silent_port):
    result = queuegate(*command_line(defaults, [*FILES, "--listen", f"127.0.0.1:{silent_port}"]))
    assert result.returncode == 2
    assert f"cannot listen on 127.0.0.1:{silent_port}: Address already in use" in result.stderr


def test_the_log_level_drops_the_lower_levels(tmp_path, defaults):
    port = free_port()
    flags = ["--tls-cert", tmp_path / "tls.crt", "--tls-key", tmp_path / "tls.key", "--log-level", "warning"]
    flags += ["--status-listen", f"127.0.0.1:{port}"]
    server = Process([queuegate_binary(), *command_line(defaults, flags)], tmp_path / "log")
    server.spawn()
    try:
        wait_for(lambda: http_get("127.0.0.1", port, "/healthz")[0] == 200, "the status port")
        (tmp_path / "tls.key").unlink()
        wait_for(lambda: "certificate not reloaded" in server.log(), "a warning")
        assert server.stop() == 0
    finally:
        server.kill()
    assert "info" not in {json.loads(line)["level"] for line in server.log().splitlines()}


def test_without_its_cluster_it_is_alive_but_not_ready_and_still_stops_cleanly(tmp_path, defaults):
    flags = ["--tls-cert", tmp_path / "tls.crt", "--tls-key", tmp_path / "tls.key"]
    server = Process([queuegate_binary(), *command_line(defaults, flags)], tmp_path / "log")
    server.spawn()
    try:
        line = wait_for(
            lambda: [line for line in server.log().splitlines() if "listening" in line], "its ports"
        )
        port = int(json.loads(line[0])["status_address"].rpartition(":")[2])
        assert http_get("127.0.0.1", port, "/healthz")[0] == 200
        assert http_get("127.0.0.1", port, "/readyz")[0] == 503
        assert server.stop() == 0
    finally:
        server.kill()
