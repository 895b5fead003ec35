"""Holds the docs to the tree."""

import re

import pytest
from testbed import ROOT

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
    names = re.search(r"code_names = .*?;", (ROOT / "src/base/finding.cpp").read_text(), re.DOTALL)[0]
    explained = re.findall(r"^\| `([a-z-]+)` \|", (ROOT / "docs/codes.md").read_text(), re.MULTILINE)
    assert explained == re.findall(r'"([a-z-]+)"', names)
