"""Loading and deciding with many queues and rules."""

import yaml
from figures import Row
from rig import PHASES, POLICY, Sizes, by_turns, median_seconds, peak_mebibytes, running_gate
from testbed import GPU, Object, queuegate_binary, run

_SITE_WIDE_RULES = 5


def _document(kind: str, name: str, spec: Object) -> Object:
    return {"apiVersion": "queuegate.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def _queue(index: int) -> Object:
    limits = [{"max": {GPU: 64}}, {"per": "user", "max": {GPU: 8}}]
    spec = {"namespaces": [f"team-{index}"], "flavors": ["default-flavor", "gpu-a100"], "limits": limits}
    return _document("Queue", f"queue-{index}", spec)


def _rule(index: int) -> Object:
    match = {"namespaces": [f"team-{index}-*"]} if index % 2 else {"queues": [f"queue-{index}"]}
    spec = {
        "require": {"retries": {"max": 6 + index}},
        **({} if index < _SITE_WIDE_RULES else {"match": match}),
    }
    return _document("Rule", f"rule-{index}", spec)


def measure(sizes: Sizes) -> list[Row]:
    documents = [make(index) for make in (_queue, _rule) for index in range(sizes.queues)]
    with running_gate(f"{POLICY.read_text()}---\n{yaml.dump_all(documents, Dumper=yaml.CSafeDumper)}") as rig:
        [loads] = by_turns(sizes, rig.load_gate)
        memory = peak_mebibytes(rig.pid)
        lint = median_seconds(lambda: run(queuegate_binary(), "lint", rig.gate.policy), 3)
    name = f"{sizes.queues:,} queues and {sizes.queues:,} rules"
    return [
        Row(f"{name}: CPU per review, the slower phase", max(loads[phase].cpu for phase in PHASES), "µs"),
        Row(f"{name}: peak memory", memory, "MiB"),
        Row(f"{name}: load and lint", 1000 * lint, "ms"),
    ]
