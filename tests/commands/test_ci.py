"""The output formats for CI, and the recipes of docs/ci.md."""

import json
import os
import re
import shutil
from urllib.parse import unquote
from xml.etree import ElementTree

import junitparser
import pytest
import yaml
from testbed import ROOT, job, queuegate_binary, run

POLICY = """\
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: batch}
spec: {require: {wallTime: {max: 1h}}}
---
apiVersion: queuegate.io/v1
kind: Rule
metadata: {name: advice}
spec: {mode: warn, require: {retries: {max: 1}}}
"""
AWKWARD_FILE = "a b,c:d%e&<f>#é.yaml"
AWKWARD_NAME = '<b>&"\n::error::x%0A{0}[a](b)\x1b[0m]]>\uffff'


def timed_job(name, wall_time, retries=0):
    return job(name, "", "batch", wall_time=wall_time, spec={"backoffLimit": retries})


MANIFESTS = yaml.safe_dump_all(
    [
        timed_job("good", 60),
        timed_job("long", 7200),
        timed_job("warned", 60, retries=5),
        {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}},
        timed_job(AWKWARD_NAME, 60),
    ]
)


def line_of(text):
    return next(number for number, line in enumerate(MANIFESTS.splitlines(), 1) if text in line)


EXPECTED = [
    ("error", "requirement", line_of("7200")),
    ("warning", "requirement", line_of("backoffLimit: 5")),
    ("error", "invalid", line_of("<b>")),
]


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    (tmp_path / "policy").mkdir()
    (tmp_path / "policy/site.yaml").write_text(POLICY)
    monkeypatch.setenv("PATH", f"{queuegate_binary().parent}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def output(queuegate, tmp_path):
    def invoke(form, *arguments):
        (tmp_path / AWKWARD_FILE).write_text(MANIFESTS)
        done = queuegate("check", "--policy", "policy", "-o", form, *arguments, AWKWARD_FILE)
        assert done.returncode == 1, done.stderr
        assert "\x1b" not in done.stdout
        return done.stdout

    return invoke


def test_sarif(output):
    log = json.loads(output("sarif"))
    (only,) = log["runs"]
    places = [result["locations"][0]["physicalLocation"] for result in only["results"]]
    assert (log["version"], only["tool"]["driver"]["name"]) == ("2.1.0", "queuegate")
    assert [
        (result["level"], result["ruleId"], place["region"]["startLine"])
        for result, place in zip(only["results"], places, strict=True)
    ] == EXPECTED
    assert {result["ruleId"] for result in only["results"]} <= {
        rule["id"] for rule in only["tool"]["driver"]["rules"]
    }
    assert "{{0}}[a] (b)" in only["results"][2]["message"]["text"]
    (uri,) = {place["artifactLocation"]["uri"] for place in places}
    assert re.fullmatch(r"([\w.~/-]|%[0-9A-F]{2})+", uri, re.ASCII)
    assert unquote(uri) == AWKWARD_FILE


def test_sarif_with_no_findings_has_an_empty_list(queuegate):
    done = queuegate(
        "check", "--policy", "policy", "-o", "sarif", "-", stdin=json.dumps(timed_job("good", 60))
    )
    assert json.loads(done.stdout)["runs"][0]["results"] == []


@pytest.mark.parametrize(
    ("flags", "passed"), [([], [True, False, True, False, False]), (["--strict"], [True, *[False] * 4])]
)
def test_junit(output, flags, passed):
    text = output("junit", *flags).encode()
    (suite,) = junitparser.JUnitXml.fromstring(text)
    cases = list(suite)
    assert [case.is_passed for case in cases] == passed
    assert [case.is_skipped for case in cases] == [False, False, False, True, False]
    assert {case.classname for case in cases} == {AWKWARD_FILE}
    assert cases[4].name.startswith('Job <b>&"')
    assert f"{AWKWARD_FILE}:{line_of('7200')}" in cases[1].result[0].text
    stated = ElementTree.fromstring(text)[0].attrib
    assert (stated["tests"], stated["failures"], stated["skipped"]) == (
        "5",
        str(passed.count(False) - 1),
        "1",
    )


def test_github(output):
    *commands, summary = output("github").splitlines()
    found = [
        re.fullmatch(r"::(\w+) file=([^,:]*),line=(\d+),title=([^,:]*)::(.*)", line) for line in commands
    ]
    assert [(match[1], match[4], int(match[3])) for match in found] == EXPECTED
    assert {unquote(match[2]) for match in found} == {AWKWARD_FILE}
    assert "x%0A" in unquote(found[2][5])
    assert "\nfix: " in unquote(found[0][5])
    assert summary == "4 checked, 2 refused, 1 skipped"


@pytest.mark.parametrize("form", ["text", "json", "yaml", "sarif", "junit", "github"])
def test_no_format_prints_a_control_character(queuegate, tmp_path, form):
    controls = "\x7f\x85\x9b\u2028\u2029\uffff"
    file = f"job{controls}\udcff.yaml"
    (tmp_path / file).write_text(yaml.safe_dump(job(f"name{controls}", "", f"queue{controls}")))
    done = queuegate("check", "--policy", "policy", "-o", form, file)
    assert done.returncode == 1, done.stderr
    assert "u009b" in done.stdout.lower()
    assert not set(controls) & set(done.stdout + done.stderr)


def recipe(marker):
    """The one block of docs/ci.md that has this text."""
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)
    (block,) = [block for block in blocks if marker in block]
    return block


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def shell(script, folder):
    return run("bash", "-e", "-c", script, cwd=folder, check=False)


@pytest.mark.parametrize(("seconds", "status"), [(60, 0), (7200, 1)])
def test_the_helm_recipe(tmp_path, seconds, status):
    template = yaml.safe_dump(timed_job("train", "SECONDS")).replace("SECONDS", "{{ .Values.seconds }}")
    write(
        tmp_path,
        {
            "chart/Chart.yaml": "{apiVersion: v2, name: train, version: 1.0.0}",
            "chart/values.yaml": f"seconds: {seconds}",
            "chart/templates/job.yaml": template,
        },
    )
    done = shell(recipe("helm template"), tmp_path)
    line = template.splitlines().index("  activeDeadlineSeconds: {{ .Values.seconds }}") + 1
    assert done.returncode == status, done.stderr
    assert done.stdout.startswith(f"train/templates/job.yaml:{line if status else 1}: Job train: ")


@pytest.mark.parametrize(("queue", "status"), [("batch", 0), ("bach", 1)])
def test_the_kustomize_recipe(tmp_path, queue, status):
    labels = [{"pairs": {"kueue.x-k8s.io/queue-name": queue}}]
    write(
        tmp_path,
        {
            "base/job.yaml": yaml.safe_dump(job("train", wall_time=60)),
            "base/kustomization.yaml": "resources: [job.yaml]",
            "overlays/team/kustomization.yaml": yaml.safe_dump(
                {"resources": ["../../base"], "labels": labels}
            ),
        },
    )
    done = shell(recipe("kubectl kustomize"), tmp_path)
    assert done.returncode == status, done.stderr
    assert f"1 checked, {status} refused" in done.stdout


def test_the_scripts_of_the_github_and_gitlab_recipes(tmp_path):
    write(tmp_path, {"jobs/long.yaml": yaml.safe_dump(timed_job("long", 7200))})
    (workflow,) = yaml.safe_load(recipe("runs-on"))["jobs"].values()
    assert shell(workflow["steps"][-1]["run"], tmp_path).stdout.startswith("::error file=jobs/long.yaml,")
    (pipeline,) = yaml.safe_load(recipe("artifacts:")).values()
    assert shell(pipeline["script"][-1], tmp_path).returncode == 1
    assert (
        junitparser.JUnitXml.fromfile(str(tmp_path / pipeline["artifacts"]["reports"]["junit"])).failures == 1
    )


def commit_all(folder):
    shell("git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm t", folder)
    return run("git", "rev-parse", "HEAD", cwd=folder).stdout.strip()


@pytest.mark.parametrize(("seconds", "status"), [(60, 0), (7200, 1)])
def test_the_pre_commit_recipe(tmp_path, tmp_path_factory, monkeypatch, seconds, status):
    hooks = tmp_path_factory.mktemp("hooks")
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    config = yaml.safe_load(recipe("queuegate-check"))
    config["repos"][0] |= {"repo": str(hooks), "rev": commit_all(hooks)}
    write(
        tmp_path,
        {
            ".pre-commit-config.yaml": yaml.safe_dump(config),
            "jobs/a.yaml": yaml.safe_dump(timed_job("a", seconds)),
        },
    )
    commit_all(tmp_path)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("cache")))
    done = shell("pre-commit run --all-files --verbose", tmp_path)
    assert done.returncode == status, done.stdout
    assert f"1 checked, {status} refused" in done.stdout
