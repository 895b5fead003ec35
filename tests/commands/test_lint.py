"""`queuegate lint`."""

import pytest
from testbed import ROOT

QUEUE = "apiVersion: queuegate.io/v1\nkind: Queue\nmetadata: {name: q}\nspec:\n"


def test_the_shipped_sites_are_clean(queuegate):
    for paths in ([ROOT / "policies"], [path for path in (ROOT / "policies").iterdir() if path.is_dir()]):
        result = queuegate("lint", "--strict", *paths)
        assert (result.returncode, result.stdout) == (0, "no problems found\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_error_has_its_place_and_its_fix(queuegate, tmp_path, encoding):
    text = QUEUE + "  flavours: [a]\n  limits:\n    - max: {memory: 4GB}\n"
    (tmp_path / "site.yaml").write_text(text, encoding=encoding, newline="\r\n")
    result = queuegate("lint", "site.yaml")
    assert result.returncode == 1
    assert result.stdout.splitlines() == [
        'site.yaml:5:3: error: unknown field "flavours" in spec',
        "  fix: did you mean flavors?",
        'site.yaml:7:13: error: "4GB" in spec.limits[0].max.memory is not a quantity',
        "  fix: did you mean 4G?",
        "2 errors, 0 warnings",
    ]


def test_a_warning_fails_only_when_strict(queuegate):
    text = QUEUE + "  priority: 5\n"
    result = queuegate("lint", "-", stdin=text)
    assert result.returncode == 0
    assert "warning: the priority" in result.stdout
    assert queuegate("lint", "--strict", "-", stdin=text).returncode == 1


def test_a_folder_tree_is_one_policy_without_its_tests_and_dot_names(queuegate, tmp_path):
    files = {
        "queues/q.yaml": QUEUE + "  flavors: [f]\n",
        "flavors/f.json": '{"apiVersion": "queuegate.io/v1", "kind": "Flavor", "metadata": {"name": "f"}}',
        "tests/job.yaml": "kind: Job\n",
        "..data/q.yaml": QUEUE,
        "notes.txt": "not: [yaml",
    }
    for name, text in files.items():
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).write_text(text)
    assert queuegate("lint", "site").stdout == "no problems found\n"


@pytest.mark.parametrize(
    ("path", "cause"), [("missing.yaml", "cannot read missing.yaml"), (".", "no policy documents")]
)
def test_nothing_to_read_is_a_failure_to_run(queuegate, path, cause):
    result = queuegate("lint", path)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
