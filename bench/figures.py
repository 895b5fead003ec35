"""What a measure reports, as a table and as a plot."""

import os
import platform
import re
from dataclasses import dataclass
from html import escape
from pathlib import Path

_WIDTH, _LABEL_WIDTH, _LONGEST_BAR, _GROUP_HEIGHT = 720, 90, 520, 78


@dataclass(frozen=True)
class Row:
    measure: str
    value: float
    unit: str
    peer: str = ""
    peer_value: float = 0
    # With a peer, how many times less than the peer's it must be; without, the most that it may be.
    must: float | None = None
    goal: float | None = None

    @property
    def advantage(self) -> float:
        return self.peer_value / self.value

    def meets(self, bound: float | None) -> bool:
        return bound is None or (self.advantage >= bound if self.peer else self.value <= bound)


def _amount(value: float, unit: str) -> str:
    digits = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2
    return f"{value:,.{digits}f}{'' if unit == '×' else ' '}{unit}"


def _target(row: Row, bound: float | None) -> str:
    if bound is None:
        return ""
    wanted = f"{bound:g}× less" if row.peer else f"{bound:g}{'' if row.unit == '×' else ' '}{row.unit}"
    return f"{wanted}: {'met' if row.meets(bound) else '**missed**'}"


def table(rows: list[Row]) -> str:
    lines = ["| Measure | queuegate | Peer | Peer ÷ queuegate | Must | Goal |", "|---|--:|--:|--:|---|---|"]
    for row in rows:
        peer = (
            [f"{row.peer} {_amount(row.peer_value, row.unit)}", f"{row.advantage:.1f}×"]
            if row.peer
            else ["", ""]
        )
        cells = [
            row.measure,
            _amount(row.value, row.unit),
            *peer,
            _target(row, row.must),
            _target(row, row.goal),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _bar(top: int, name: str, value: float, row: Row, colour: str) -> str:
    width = _LONGEST_BAR * value / max(row.value, row.peer_value)
    return (
        f'<text x="{_LABEL_WIDTH - 8}" y="{top + 13}" text-anchor="end">{escape(name)}</text>'
        f'<rect x="{_LABEL_WIDTH}" y="{top}" width="{width:.1f}" height="18" fill="{colour}"/>'
        f'<text x="{_LABEL_WIDTH + width + 6:.1f}" y="{top + 13}">{_amount(value, row.unit)}</text>'
    )


def plot(rows: list[Row]) -> str:
    """A pair of bars for each row that has a peer and a target, each pair on a scale of its own."""
    compared = [row for row in rows if row.peer and row.must]
    height = _GROUP_HEIGHT * len(compared) + 10
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" font-family="sans-serif" font-size="13" fill="#1f2328">',
        "<title>queuegate beside its peers; shorter is better</title>",
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for index, row in enumerate(compared):
        top = index * _GROUP_HEIGHT
        title = escape(row.measure.replace("`", ""))
        lines += [
            f'<text x="10" y="{top + 22}" font-weight="bold">{title}</text>',
            _bar(top + 32, "queuegate", row.value, row, "#0969da"),
            _bar(top + 54, row.peer, row.peer_value, row, "#8c959f"),
        ]
    return "\n".join([*lines, "</svg>\n"])


def machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    cores = os.process_cpu_count()
    return f"{cores} cores of {model[1] if model else platform.machine()}, {memory:.0f} GiB"
