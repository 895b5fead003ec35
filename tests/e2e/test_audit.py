"""`queuegate audit` on a live cluster, and `check --state` on what kubectl dumps."""

import json

from testbed import cron_job, holder, job, wait_for

LIVE = """\
apiVersion: queuegate.io/v1
kind: Flavor
metadata: {name: a100}
spec: {nodeLabels: {gpu: a100}}
---
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: gpu}
spec:
  flavors: [a100]
  defaults: {wallTime: 1h}
  limits: [{per: user, max: {nvidia.com/gpu: 4}}]
"""


def test_audit_and_state_of_a_gated_cluster(cluster, namespace, queuegate, tmp_path):
    cluster.serve(LIVE)
    alice = cluster.api("alice")
    for item in (
        job("first", namespace, "gpu", gpus=2),
        job("second", namespace, "gpu", gpus=2),
        cron_job("nightly", namespace, "gpu"),
        holder("Deployment", "web", namespace, "gpu"),
    ):
        alice.create(item)
    wait_for(lambda: len(alice.items("Pod", namespace)) == 3, "the pods")
    (tmp_path / "live.yaml").write_text(LIVE)
    (tmp_path / "draft.yaml").write_text(LIVE.replace("gpu: 4", "gpu: 3"))

    def audit(policy):
        done = queuegate(
            "audit", "--policy", policy, "--kubeconfig", cluster.kubeconfig("alice"), "-o", "json"
        )
        return done.returncode, json.loads(done.stdout)

    assert audit("live.yaml") == (0, {"checked": 5, "refused": 0, "held": 0, "edited": 0, "causes": []})
    status, report = audit("draft.yaml")
    assert (status, [(cause["cause"], len(cause["workloads"])) for cause in report["causes"]]) == (
        1,
        [("over-limit", 1)],
    )

    (tmp_path / "state.yaml").write_text(
        cluster.kubectl("alice")("get", "jobs,pods", "-A", "-o", "yaml").stdout
    )
    third = json.dumps(job("third", namespace, "gpu", gpus=1))
    for user, status in (("alice", 1), ("bob", 0)):
        done = queuegate(
            "check", "--policy", "live.yaml", "--state", "state.yaml", "--as", user, "-", stdin=third
        )
        assert done.returncode == status, done.stdout + done.stderr


def test_audit_without_the_right_to_list_jobs_cannot_run(cluster, queuegate, tmp_path):
    (tmp_path / "live.yaml").write_text(LIVE)
    done = queuegate("audit", "--policy", "live.yaml", "--kubeconfig", cluster.kubeconfig("dave"))
    assert (done.returncode, done.stdout) == (2, "")
    assert "cannot list jobs" in done.stderr
