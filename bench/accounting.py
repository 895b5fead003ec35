"""The size of the stored usage, and `queuegate history` over a million runs."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from devtools.build import build_program
from figures import Row
from rig import QUICK, Sizes, require
from testbed import queuegate_binary, run, wait_for
from testbed.cluster import Cluster
from testbed.postgres import Postgres


def measure_usage(_: Sizes) -> list[Row]:
    sizes = json.loads(run(build_program("usage_bench")).stdout)
    site = "Usage of 1,000 namespaces of 10 users over two years"
    return [
        Row(f"{site}, with the copies", sizes["stored"] / 2**20, "MiB"),
        Row("With ten minutes of old versions", (sizes["stored"] + sizes["old"]) / 2**20, "MiB", must=100),
        Row("The largest of those objects", sizes["largest"] / 2**10, "KiB", must=512),
    ]


def _history(url: str, *flags: str) -> tuple[float, float]:
    """The seconds that the command takes, and its peak memory in MiB."""
    start = time.perf_counter()
    command = [str(queuegate_binary()), "history", "--history", url, "-o", "csv", *flags]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    require(status == 0, "queuegate history failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def measure_history(sizes: Sizes) -> list[Row]:
    count = 10_000 if sizes == QUICK else 1_000_000
    with Postgres() as database, tempfile.TemporaryDirectory() as folder:
        with Cluster(Path(folder)) as cluster:
            replica = cluster.serve(None, flags=["--history", database.url]).replicas[0]
            wait_for(lambda: replica.metric("queuegate_history_up"), "queuegate to make its tables")
        database.add_runs(count, namespaces=1000)
        seconds, memory = _history(database.url, "-A", "--from", "2025-01", "--to", "2026-01")
        one_month, _ = _history(database.url, "-n", "old-7", "--from", "2025-06", "--to", "2025-07")
    return [
        Row(f"`history -o csv` of {count:,} runs", seconds, "s"),
        Row("Its peak memory", memory, "MiB", must=100),
        Row("One month of one of their 1,000 namespaces", 1000 * one_month, "ms", must=500),
    ]
