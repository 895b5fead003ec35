"""Counts of tests, read from the test runners' own reports."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self
from xml.etree import ElementTree


@dataclass(frozen=True)
class Tally:
    passed: int = 0
    failed: int = 0

    @classmethod
    def of(cls, succeeded: bool) -> Self:
        return cls(passed=1) if succeeded else cls(failed=1)

    def __add__(self, other: Self) -> "Tally":
        return Tally(self.passed + other.passed, self.failed + other.failed)

    def __str__(self) -> str:
        return f"{self.passed} passed, {self.failed} failed"

    def given_exit_status(self, status: int) -> "Tally":
        """A run can fail outside any test: a crash, a leak, or no tests at all."""
        return Tally(self.passed, max(self.failed, int(status != 0 or self.passed == 0)))


def _elements(report: Path, tag: str) -> list[ElementTree.Element]:
    try:
        return list(ElementTree.parse(report).iter(tag))
    except (OSError, ElementTree.ParseError):
        return []


def read_catch2(report: Path) -> Tally:
    """A skipped test counts as failed."""
    return sum(
        (
            Tally(int(cases.attrib["successes"]), int(cases.attrib["failures"]) + int(cases.attrib["skips"]))
            for cases in _elements(report, "OverallResultsCases")
        ),
        Tally(),
    )


def read_junit(report: Path) -> Tally:
    """A skipped test counts as failed."""
    return sum(
        (
            Tally.of(not any(child.tag in ("failure", "error", "skipped") for child in case))
            for case in _elements(report, "testcase")
        ),
        Tally(),
    )
