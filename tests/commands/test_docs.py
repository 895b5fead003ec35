"""Holds the docs to the tree."""

import re
import shlex

import pytest
from testbed import ROOT, run

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")])


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_code_is_explained():
    names = re.search(
        r"code_names = .*?;", (ROOT / "src/base/diagnostics/finding.cpp").read_text(), re.DOTALL
    )[0]
    explained = re.findall(r"^\| `([a-z-]+)` \|", (ROOT / "docs/codes.md").read_text(), re.MULTILINE)
    assert explained == re.findall(r'"([a-z-]+)"', names)


def first_block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]


def test_the_readmes_check_prints_what_it_shows(queuegate, tmp_path):
    create, check, *shown = first_block("README.md", "console").splitlines()
    (tmp_path / "policies").symlink_to(ROOT / "policies")
    run("bash", "-c", create.removeprefix("$ "), cwd=tmp_path)
    assert queuegate(*shlex.split(check.removeprefix("$ build/queuegate"))).stdout.splitlines() == shown


def test_the_researchers_job_is_allowed_at_the_gpu_service(queuegate):
    flags = ("--policy", ROOT / "policies/gpu-service", "-n", "team", "--strict")
    done = queuegate("check", *flags, "-", stdin=first_block("docs/researchers.md", "yaml"))
    assert done.returncode == 0, done.stdout + done.stderr
