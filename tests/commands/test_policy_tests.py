"""`queuegate test`."""

import shutil

import pytest
import yaml
from testbed import ROOT, job
from testbed.policies import queue, rule

POLICY = queue("gpu", "defaults: {wallTime: 1h}, limits: [{per: user, max: {nvidia.com/gpu: 4}}]")
HEAD = """\
apiVersion: queuegate.io/v1
kind: Test
metadata: {name: gpus}
spec:
  user: alice
  file: job.yaml
  cases:
"""
PASSING = """\
    - name: gets the default
      expect: {verdict: allow, queue: gpu, flavors: [], codes: [], fields: {/spec/activeDeadlineSeconds: 3600}}
    - name: is over her limit
      existing: [{count: 2}]
      expect: {verdict: deny, codes: [over-limit]}
    - name: is not stopped by another user
      existing: [{user: bob, count: 2}]
      expect: {verdict: allow}
    - name: needs the label
      patch: {metadata: {labels: null, annotations: {script: "${HOME}"}}}
      expect: {verdict: deny, codes: [queue-missing]}
    - name: is inline
      manifest: {apiVersion: v1, kind: Secret}
      expect: {verdict: skip}
"""


@pytest.fixture
def site(tmp_path):
    def write(cases, name="site", policy=POLICY):
        (tmp_path / name / "tests").mkdir(parents=True)
        (tmp_path / name / "site.yaml").write_text(policy)
        (tmp_path / name / "tests/job.yaml").write_text(yaml.safe_dump(job("a", "", "gpu", gpus=2)))
        (tmp_path / name / "tests/gpus.yaml").write_text(HEAD + cases)

    return write


@pytest.mark.parametrize(
    "path", [".", "site", "site/", "site/tests", "site/tests/gpus.yaml", "site/site.yaml"]
)
def test_passing_cases_are_found_from_any_path_to_the_site(queuegate, site, path):
    site(PASSING)
    done = queuegate("test", path)
    assert (done.returncode, done.stdout) == (0, "site/: 5 of 5 passed\n5 passed, 0 failed\n"), done.stderr


def test_a_failure_shows_expected_against_actual_with_the_line(queuegate, site):
    site(
        "    - name: wrong\n      existing: [{count: 2}]\n      expect:\n        verdict: allow\n        codes: []\n"
    )
    done = queuegate("test", "site")
    assert done.returncode == 1
    assert done.stdout.splitlines()[:3] == [
        "FAIL gpus/wrong",
        '  site/tests/gpus.yaml:11: verdict: expected "allow", got "deny"',
        '  site/tests/gpus.yaml:12: codes: expected [], got ["over-limit"]',
    ]


def test_an_existing_workload_that_is_refused_fails_the_case(queuegate, site):
    site("    - {name: a, existing: [{count: 3}], expect: {verdict: deny}}\n")
    done = queuegate("test", "site")
    assert done.returncode == 1
    assert "an existing workload is itself refused" in done.stdout


def test_state_and_time(queuegate, site, tmp_path):
    expiring = rule("r", "except: [{users: [alice], until: 2030-01-31}], require: {retries: {max: 0}}")
    site(
        "    - {name: a, time: 2030-01-31, expect: {verdict: allow}}\n"
        "    - {name: b, time: 2030-02-01, expect: {verdict: deny, codes: [requirement]}}\n"
        "    - {name: c, time: 2030-01-31, state: state.yaml, expect: {verdict: deny, codes: [over-limit]}}\n",
        policy=POLICY + expiring,
    )
    stored = job("b", "default", "gpu", gpus=3, annotations={"queuegate.io/user": "alice"})
    (tmp_path / "site/tests/state.yaml").write_text(yaml.safe_dump(stored))
    assert queuegate("test", "site").stdout.endswith("3 passed, 0 failed\n")


def test_each_folder_is_its_own_site(queuegate, site):
    site("    - {name: a, expect: {verdict: allow}}\n", "all/one")
    site("    - {name: a, expect: {verdict: deny}}\n", "all/two", POLICY.replace("gpu: 4", "gpu: 1"))
    assert queuegate("test", "all").stdout.endswith("2 passed, 0 failed\n")


def test_finding_no_test_is_a_failure(queuegate, tmp_path):
    (tmp_path / "site.yaml").write_text(POLICY)
    done = queuegate("test", ".")
    assert done.returncode == 1
    assert "no tests" in done.stderr


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("{name: a, expect: {verdict: allow, code: []}}", "did you mean codes?"),
        ("{name: a, expect: {verdict: allow, codes: [overlimit]}}", "did you mean over-limit?"),
        ("{name: a}", "needs expect"),
        ("{name: a, file: gone.yaml, expect: {verdict: allow}}", "cannot read site/tests/gone.yaml"),
        ("{name: a, manifest: {kind: Job}, expect: {verdict: allow}}", "apiVersion and kind"),
        ("{name: a, expect: {verdict: allow, fields: {spec: 1}}}", "JSON Pointers"),
    ],
)
def test_a_mistake_in_a_test_is_never_a_pass(queuegate, site, case, cause):
    site(f"    - {case}\n")
    done = queuegate("test", "site")
    assert done.returncode == 2
    assert "site/tests/gpus.yaml:8" in done.stderr
    assert cause in done.stderr


def test_the_shipped_sites_pass(queuegate):
    done = queuegate("test", ROOT / "policies")
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_authors_guide(queuegate, tmp_path):
    shutil.copytree(ROOT / "policies/gpu-service", tmp_path / "site")
    example = (
        (ROOT / "docs/authors.md").read_text().partition("quota.yaml`:\n\n```yaml\n")[2].partition("```")[0]
    )
    (tmp_path / "site/tests/quota.yaml").write_text(example)
    assert queuegate("test", "site/tests/quota.yaml").stdout.endswith("3 passed, 0 failed\n")
