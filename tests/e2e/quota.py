"""A small site, and ways to see its ledger from outside."""

import pytest
from testbed import job, wait_for

USER = "queuegate.io/user"
A100 = {"example.com/gpu": "a100"}
SITE = """
apiVersion: queuegate.io/v1
kind: Flavor
metadata: {name: plain}
spec:
  maxPerPod: {nvidia.com/gpu: 0}
---
apiVersion: queuegate.io/v1
kind: Flavor
metadata: {name: a100}
spec:
  nodeLabels: {example.com/gpu: a100}
  tolerations: [{key: nvidia.com/gpu, operator: Exists}]
---
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: main}
spec:
  flavors: [plain, a100]
  defaults: {wallTime: 10m}
  require:
    wallTime: {max: 1h}
  limits:
    - {per: namespace, max: {nvidia.com/gpu: 12, cpu: 4}}
---
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: personal}
spec:
  flavors: [plain, a100]
  limits:
    - {per: user, max: {nvidia.com/gpu: 4}}
---
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: router}
spec:
  routeTo: [main]
"""


def add_gpu_node(cluster):
    cluster.add_node("gpu", gpus=1024, labels=A100)


class AtTheSite:
    """The tests of a subclass share one gate with SITE, and a GPU node."""

    @pytest.fixture(scope="class")
    @staticmethod
    def cluster(class_cluster):
        add_gpu_node(class_cluster)
        class_cluster.serve(SITE)
        return class_cluster


def wait_for_room(api, namespace, queue, gpus, timeout=30):
    """Waits until the user could have exactly this many more GPUs, and one more is refused for good."""

    def answer(count):
        refusal = api.refusal(job("probe", namespace, queue, gpus=count), dry_run=True, retries=0)
        return refusal.code if refusal else 201

    wait_for(
        lambda: (answer(gpus), answer(gpus + 1)) == (201, 403),
        f"room for just {gpus} GPUs in {queue}",
        timeout,
    )


def user_of(item):
    return item["metadata"]["annotations"][USER]
