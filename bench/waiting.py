"""The dispatch pass, and a large Job in a stream of small ones."""

import json
import statistics
import tempfile
from pathlib import Path

from devtools.build import build_program
from figures import Row
from rig import QUICK, Sizes, require
from testbed import Cluster, run, starvation


def measure_pass(sizes: Sizes) -> list[Row]:
    nodes = 50 if sizes == QUICK else 1000
    output = run(build_program("schedule_bench"), str(nodes), str(4 * nodes)).stdout
    base, fair, fourfold, fair_fourfold = map(json.loads, output.splitlines())
    require(base["kept_nodes"], "no node was kept")
    return [
        Row(f"One pass over {base['held']:,} held Jobs and {nodes:,} nodes", base["pass_ms"], "ms", must=100),
        Row("Of that, with the ledger locked", base["ledger_locked_ms"], "ms"),
        Row("A pass with four times as many of each", fourfold["pass_ms"] / base["pass_ms"], "×"),
        Row(
            "One pass with fair share among 1,000 users and 20 Reservations", fair["pass_ms"], "ms", must=127
        ),
        Row(
            "Such a pass with four times as many Jobs and nodes",
            fair_fourfold["pass_ms"] / fair["pass_ms"],
            "×",
        ),
        Row("The places and estimates of that line, on another thread", fair["forecast_ms"], "ms"),
    ]


def _play(policy: str | None, warm_up: float, patience: float) -> starvation.Outcome:
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        scene = starvation.Scene(cluster, cluster.add_namespace())
        if policy:
            cluster.serve(policy)
        return scene.play(warm_up, patience)


def measure_starvation(sizes: Sizes) -> list[Row]:
    warm_up, patience = (0, 40) if sizes == QUICK else (15, 90)
    gated, alone = _play(starvation.POLICY, warm_up, patience), _play(None, warm_up, patience)
    require(gated.waited, f"with queuegate the large Job had not started after {patience} s")
    peer = "kube-scheduler alone" + ("" if alone.waited else ", not started after")

    def idle(outcome: starvation.Outcome) -> float:
        return 100 * (1 - statistics.fmean(outcome.memory_used))

    return [
        Row("A 100Gi Job waits in a stream of 8Gi Jobs", gated.waited or patience, "s", must=25),
        Row(f"The same with {peer}", alone.waited or patience, "s"),
        Row("Node memory idle while it waits, on average", idle(gated), "%", must=20),
        Row("Node memory idle while it waits, at most", 100 * (1 - min(gated.memory_used)), "%"),
        Row("Node memory idle with kube-scheduler alone, on average", idle(alone), "%"),
    ]
