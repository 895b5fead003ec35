"""Where the project's files are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
CHART = ROOT / "charts" / "queuegate"


def queuegate_binary() -> Path:
    path = Path(os.environ.get("QUEUEGATE_BIN") or ROOT / "build" / "queuegate").absolute()
    if not path.is_file():
        raise FileNotFoundError(f"{path} does not exist: run scripts/build, or set QUEUEGATE_BIN")
    return path
