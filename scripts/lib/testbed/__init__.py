"""A real Kubernetes control plane on loopback with queuegate in front of it.

The demo, the tests and the benchmarks share it. Only the kubelet and a Service's load balancing
are played here.
"""

from .api import Api, ApiError, Object
from .cluster import Cluster, has_condition
from .gate import Gate
from .manifests import GPU, QUEUE_LABEL, container, cron_job, holder, job, node, pod, template
from .paths import CHART, ROOT, queuegate_binary
from .process import Kubectl, Process, free_port, run
from .replica import Replica
from .waiting import wait_for

__all__ = [
    "CHART",
    "GPU",
    "QUEUE_LABEL",
    "ROOT",
    "Api",
    "ApiError",
    "Cluster",
    "Gate",
    "Kubectl",
    "Object",
    "Process",
    "Replica",
    "container",
    "cron_job",
    "free_port",
    "has_condition",
    "holder",
    "job",
    "node",
    "pod",
    "queuegate_binary",
    "run",
    "template",
    "wait_for",
]
