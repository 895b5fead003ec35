"""`queuegate check` with no cluster."""

import json
import os
import pty
import subprocess

import pytest
import yaml
from testbed import GPU, QUEUE_LABEL, ROOT, cron_job, job, node, queuegate_binary
from testbed.policies import flavor, queue

POLICY = (
    flavor("cpu", "maxPerPod: {nvidia.com/gpu: 0}")
    + flavor("a100", "nodeLabels: {nvidia.com/gpu.product: A100}")
    + queue(
        "${namespace}-user-queue", "flavors: [cpu, a100], limits: [{max: {nvidia.com/gpu: 8, memory: 1Ti}}]"
    )
    + queue("line", "limits: [{max: {jobs: 2}, whenExceeded: wait}]")
    + queue("staff", 'access: {groups: [staff, "system:serviceaccounts:ci"]}')
    + queue("nodes", "waitForNodes: true")
)
QUEUE = "team-user-queue"
MISREAD = ROOT / "tests/data/misread-jobs.yaml"
CONFIG_MAP = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}}


@pytest.fixture
def check(queuegate, tmp_path):
    (tmp_path / "site.yaml").write_text(POLICY)

    def invoke(*arguments, documents=None, state=None):
        if state is not None:
            (tmp_path / "state.json").write_text(json.dumps({"kind": "List", "items": state}))
            arguments += ("--state", "state.json")
        if documents is not None:
            arguments += ("-",)
        stdin = documents if isinstance(documents, str) else yaml.safe_dump_all(documents or [])
        return queuegate("check", "--policy", "site.yaml", "-n", "team", *arguments, stdin=stdin)

    return invoke


@pytest.fixture
def results(check):
    def invoke(*arguments, **inputs):
        done = check("-o", "json", *arguments, **inputs)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)["results"]

    return invoke


def verdicts(results):
    return [result["verdict"] for result in results]


def codes(result):
    return [finding["code"] for finding in result["findings"]]


def test_jobs_that_other_tools_misread(results):
    by_name = {result["name"]: result for result in results(MISREAD)}
    assert by_name["fraction"]["total"] == {"cpu": "500m", "memory": "1536Mi"}
    assert by_name["limits-only"]["total"] == {"cpu": "1", "memory": "4Gi", GPU: "2"}
    assert by_name["sidecar"]["total"] == {"cpu": "300m"}
    assert by_name["pod-level"]["total"] == {"cpu": "1"}
    assert (by_name["few-completions"]["pods"], by_name["few-completions"]["total"]) == (2, {GPU: "2"})
    assert by_name["merged"]["total"] == {GPU: "8"}
    assert codes(by_name["huge"]) == ["never-fits"]
    assert [edit for edit in by_name["has-selector"]["patch"] if "nodeSelector" in edit["path"]] == [
        {"op": "add", "path": "/spec/template/spec/nodeSelector/nvidia.com~1gpu.product", "value": "A100"}
    ]
    assert codes(by_name["bare-true"]) == ["invalid"]
    assert "quote" in by_name["bare-true"]["findings"][0]["fix"]
    assert by_name["label-on-template"]["queue"] == QUEUE
    assert [name for name, result in by_name.items() if result["verdict"] != "allow"] == ["huge", "bare-true"]


def test_text_gives_the_line_the_reason_the_fix_and_the_counts(check, tmp_path):
    (tmp_path / "job.yaml").write_text(
        yaml.safe_dump_all([job("train-"), job("b", "", QUEUE, gpus=1), CONFIG_MAP])
    )
    done = check("job.yaml")
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.splitlines() == [
        "job.yaml:3: Job train-: refused",
        "  queue-missing: the Job has no queue",
        f"    fix: add the label {QUEUE_LABEL}: line, nodes, staff or {QUEUE}",
        "job.yaml:14: Job b: allowed in queue team-user-queue on a100 (1 pod, nvidia.com/gpu 1)",
        "2 checked, 1 refused, 1 skipped",
    ]


def test_yaml_has_the_edits_but_no_defaults_and_checks_again_unchanged(check, results):
    edited = check("--as", "alice", "-o", "yaml", documents=[job("a", "", QUEUE, gpus=1), CONFIG_MAP]).stdout
    first, second = yaml.safe_load_all(edited)
    assert first["spec"]["template"]["spec"]["nodeSelector"] == {"nvidia.com/gpu.product": "A100"}
    assert first["metadata"]["annotations"]["queuegate.io/user"] == "alice"
    assert "backoffLimit" not in first["spec"]
    assert second == CONFIG_MAP
    assert [result["patch"] for result in results("--as", "alice", documents=edited)] == [[], []]


def test_yaml_leaves_a_refused_manifest_alone_and_explains_on_stderr(check):
    done = check("-o", "yaml", documents=[job("a")])
    assert (done.returncode, yaml.safe_load(done.stdout)) == (1, job("a"))
    assert "queue-missing" in done.stderr


def test_workloads_are_judged_alone_unless_together(results):
    jobs = [job("train-", "", QUEUE, gpus=gpus) for gpus in (4, 3, 2, 1)]
    assert verdicts(results(documents=jobs)) == ["allow"] * 4
    assert verdicts(results("--together", documents=jobs)) == ["allow", "allow", "deny", "allow"]


def test_together_fills_a_line(results):
    jobs = [job("train-", "", "line")] * 3
    assert verdicts(results("--together", documents=jobs)) == ["allow", "allow", "hold"]


def test_state_counts_unfinished_workloads_only(results):
    finished = job("old", "team", QUEUE, gpus=8) | {
        "status": {"conditions": [{"type": "Complete", "status": "True"}]}
    }
    state = [finished, job("running", "team", QUEUE, gpus=6)]
    small, large = results(documents=[job("a", "", QUEUE, gpus=2), job("b", "", QUEUE, gpus=3)], state=state)
    assert (small["verdict"], codes(large)) == ("allow", ["over-limit"])


def test_state_gives_limit_range_defaults(results):
    limit_range = {
        "apiVersion": "v1",
        "kind": "LimitRange",
        "metadata": {"name": "defaults", "namespace": "team"},
        "spec": {"limits": [{"type": "Container", "defaultRequest": {"memory": "2Gi"}}]},
    }
    assert results(documents=[job("a", "", QUEUE)], state=[limit_range])[0]["total"] == {"memory": "2Gi"}


def test_state_gives_the_nodes(results):
    jobs = [job("train-", "", "nodes", gpus=3)] * 2
    assert verdicts(results("--together", documents=jobs, state=[node("a", gpus=4)])) == ["allow", "hold"]


@pytest.mark.parametrize(
    ("who", "verdict"),
    [
        (["--as", "bob"], "deny"),
        (["--as", "bob", "--as-group", "other", "--as-group", "staff"], "allow"),
        (["--as", "system:serviceaccount:ci:deployer"], "allow"),
    ],
)
def test_the_user_and_groups(results, who, verdict):
    assert verdicts(results(*who, documents=[job("a", "", "staff")])) == [verdict]


def test_a_manifests_own_namespace_wins(results):
    (result,) = results(documents=[cron_job("a", "other", "other-user-queue")])
    assert (result["namespace"], result["verdict"]) == ("other", "allow")


def test_strict_fails_on_a_warning_and_on_no_workload(check):
    held = [job("train-", "", "line")] * 3
    assert check("--together", documents=held).returncode == 0
    assert check("--together", "--strict", documents=held).returncode == 1
    assert check(documents=[CONFIG_MAP]).returncode == 0
    assert check("--strict", documents=[CONFIG_MAP]).returncode == 1


def test_a_folder_is_read_in_order_without_hidden_or_other_files(results, tmp_path):
    for name in ("b/z.yml", "b/.hidden.yaml", "a.json", "c.txt"):
        path = tmp_path / "jobs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(job("a", "", QUEUE)))
    (tmp_path / "jobs/b/loop").symlink_to("..")
    assert [result["file"] for result in results("jobs")] == ["jobs/a.json", "jobs/b/z.yml"]


def test_a_long_stream_keeps_its_order_and_lines(results):
    one = yaml.safe_dump(job("NAME", "", QUEUE), explicit_start=True)
    found = results(documents="".join(one.replace("NAME", f"job-{index}") for index in range(600)))
    assert [(r["name"], r["line"]) for r in found] == [
        (f"job-{i}", 2 + i * one.count("\n")) for i in range(600)
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_files_give_the_same_results(results, tmp_path, encoding):
    path = tmp_path / "jobs.yaml"
    path.write_text(MISREAD.read_text())
    clean = results("jobs.yaml")
    path.write_text(MISREAD.read_text(), encoding=encoding, newline="\r\n")
    assert results("jobs.yaml") == clean


@pytest.mark.parametrize(
    ("arguments", "documents", "cause"),
    [
        (["missing.yaml"], None, "cannot read missing.yaml: No such file"),
        ([], "# nothing\n---\n", "no documents in <stdin>"),
        ([], "kind: Job\n\tname: x\n", "<stdin>:2"),
        ([], "kind: Job\n", "has no apiVersion"),
        (["--policy", "missing"], [CONFIG_MAP], "cannot read missing"),
        (["--policy", str(MISREAD)], [CONFIG_MAP], "the policy does not load"),
        (["--state", "-"], [CONFIG_MAP], "only once"),
        (["-o", "xml"], [CONFIG_MAP], "text, json, yaml, sarif, junit or github"),
        (["-n", "Team"], [CONFIG_MAP], "not a valid namespace"),
        (["--togeter"], [CONFIG_MAP], "did you mean --together?"),
        (["--server", "https://127.0.0.1:1"], [CONFIG_MAP], "--policy cannot go with --server"),
        ([], None, "FILE is required"),
    ],
)
def test_what_cannot_run_exits_2_with_its_cause_on_stderr(check, arguments, documents, cause):
    done = check(*arguments, documents=documents)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_a_policy_is_required(queuegate):
    done = queuegate("check", MISREAD)
    assert done.returncode == 2
    assert "--policy" in done.stderr


def test_a_token_is_never_sent_in_the_clear(queuegate):
    done = queuegate("check", "--server", "http://127.0.0.1:1", MISREAD)
    assert done.returncode == 2
    assert "https://" in done.stderr


@pytest.mark.parametrize(("no_colour", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(tmp_path, no_colour, coloured):
    (tmp_path / "site.yaml").write_text(POLICY)
    (tmp_path / "job.json").write_text(json.dumps(job("a")))
    screen, terminal = pty.openpty()
    subprocess.run(
        [queuegate_binary(), "check", "--policy", "site.yaml", "job.json"],
        cwd=tmp_path,
        stdout=terminal,
        env=os.environ | {"TERM": "xterm", "NO_COLOR": no_colour},
        check=False,
    )
    shown = os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert b"refused" in shown
    assert (b"\x1b[" in shown) == coloured
