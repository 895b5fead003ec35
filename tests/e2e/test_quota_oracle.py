"""What queuegate charges for a Job is what ResourceQuota charges for its real Pods."""

import json
import random
import re
from fractions import Fraction

import pytest
from testbed import GPU, job, pod, wait_for
from testbed.policies import queue
from versions import MINOR, POD_LEVEL_RESOURCES

RESOURCES = ("cpu", "memory", "ephemeral-storage", GPU)
POLICY = queue(
    "${namespace}", "limits: [{max: {cpu: 1M, memory: 1Pi, ephemeral-storage: 1Pi, nvidia.com/gpu: 1M}}]"
)
AMOUNTS = {
    "cpu": ["0", "0.0001", "100m", "0.25", "1", "1500m", "2"],
    "memory": ["0", "1e6", "100M", "0.1Gi", "128Mi", "1.5Gi"],
    "ephemeral-storage": ["1Mi", "1G", "2Gi"],
}
SUFFIXES = {"": 1, "m": Fraction(1, 1000)} | {
    letter + binary: (1024 if binary else 1000) ** power
    for power, letter in enumerate("KMGTP", start=1)
    for binary in ("", "i")
}


def value_of(quantity):
    number, suffix = re.fullmatch(r"([\d.]+(?:e\d+)?)(\w*)", quantity).groups()
    return Fraction(number) * SUFFIXES[suffix.replace("k", "K")]


def random_container(chance, name):
    requests, limits = {}, {}
    for resource, amounts in AMOUNTS.items():
        low, high = sorted(chance.choices(amounts, k=2), key=value_of)
        if chance.random() < 0.5:
            requests[resource] = low
        if chance.random() < 0.4:
            limits[resource] = high
    if chance.random() < 0.3:
        limits[GPU] = chance.randint(1, 4)
    return {"name": name, "image": "busybox", "resources": {"requests": requests, "limits": limits}}


def random_pod_spec(chance):
    spec = {
        "containers": [random_container(chance, f"main-{index}") for index in range(chance.randint(1, 3))],
        "initContainers": [
            random_container(chance, f"init-{index}") | chance.choice([{}, {"restartPolicy": "Always"}])
            for index in range(chance.randint(0, 3))
        ],
    }
    if chance.random() < 0.3:
        spec["runtimeClassName"] = "sandbox"
    if chance.random() < 0.3 and MINOR >= POD_LEVEL_RESOURCES:
        whole = chance.choice([{"cpu": "24"}, {"memory": "24Gi"}, {"cpu": "24", "memory": "24Gi"}])
        spec["resources"] = {chance.choice(["requests", "limits"]): whole}
    return spec


def with_zeros(spec):
    """ResourceQuota refuses a container that names no cpu or memory, unless a LimitRange does."""
    for container in spec["containers"] + spec["initContainers"]:
        resources = container["resources"]
        resources["requests"] |= dict.fromkeys(
            {"cpu", "memory"} - {*resources["requests"], *resources["limits"]}, "0"
        )
    return spec


def namespaced(kind, namespace, spec):
    return {
        "apiVersion": "v1",
        "kind": kind,
        "metadata": {"name": "all", "namespace": namespace},
        "spec": spec,
    }


class TestCharges:
    @pytest.fixture(scope="class")
    @classmethod
    def gate(cls, class_cluster):
        class_cluster.add(
            {
                "apiVersion": "node.k8s.io/v1",
                "kind": "RuntimeClass",
                "metadata": {"name": "sandbox"},
                "handler": "sandbox",
                "overhead": {"podFixed": {"cpu": "250m", "memory": "120Mi"}},
            }
        )
        return class_cluster.serve(POLICY)

    @pytest.mark.parametrize(
        ("seed", "defaults"),
        [
            (1, {}),
            (2, {"defaultRequest": {"cpu": "50m", "memory": "64Mi"}}),
            (3, {"default": {"cpu": "3", "memory": "2Gi"}, "defaultRequest": {"cpu": "1"}}),
            (4, {"max": {"ephemeral-storage": "4Gi"}}),
        ],
    )
    def test_random_jobs_are_charged_as_their_pods_are(
        self, class_cluster, gate, queuegate, tmp_path, seed, defaults
    ):
        namespace = class_cluster.add_namespace()
        api = class_cluster.api("alice")
        if defaults:
            api.create(namespaced("LimitRange", namespace, {"limits": [{"type": "Container", **defaults}]}))
            # Its pods ask for nothing but the defaults, which take so many of them past the limit.
            crowd = job("crowd", namespace, namespace, parallelism=10**9)
            wait_for(
                lambda: "never-fits" in str(api.refusal(crowd, dry_run=True)), "the LimitRange to be seen"
            )
        hard = {"pods": "1k", **{f"requests.{resource}": "1P" for resource in RESOURCES}}
        api.create(namespaced("ResourceQuota", namespace, {"hard": hard}))

        def quota_used():
            used = api.get("ResourceQuota", "all", namespace).get("status", {}).get("used", {})
            return {name.removeprefix("requests."): value_of(amount) for name, amount in used.items()}

        # On a busy machine, Kubernetes' quota controller can take over a minute to give its first count.
        wait_for(quota_used, "the ResourceQuota's first count", timeout=240)
        chance = random.Random(seed)
        jobs, charges = [], []
        while len(jobs) < 15:
            spec, pods = random_pod_spec(chance), chance.randint(1, 2)
            spec = spec if "defaultRequest" in defaults else with_zeros(spec)
            if invalid := api.refusal(pod("probe", namespace, namespace, pod_spec=spec), dry_run=True):
                assert invalid.code == 422, invalid
                continue
            before = quota_used()
            jobs.append(job("random-", namespace, namespace, parallelism=pods, pod_spec=spec))
            api.create(jobs[-1])
            wait_for(lambda count=before["pods"] + pods: quota_used()["pods"] == count, "the Job's pods")
            used = quota_used()
            charges.append({resource: used[resource] - before[resource] for resource in RESOURCES})
            for resource in RESOURCES:
                in_ledger = gate.replicas[0].metric(
                    "queuegate_limit_usage", queue=namespace, resource=resource
                )
                assert in_ledger == pytest.approx(float(used[resource]), rel=1e-14), (
                    resource,
                    json.dumps(spec),
                )

        state = class_cluster.kubectl("alice")(
            "get", "limitranges,runtimeclasses", "-n", namespace, "-o", "yaml"
        )
        (tmp_path / "state.yaml").write_text(state.stdout)
        manifests = "\n".join(map(json.dumps, jobs))
        checked = queuegate(
            "check", "--policy", gate.policy, "--state", "state.yaml", "-o", "json", "-", stdin=manifests
        )
        totals = [result["total"] for result in json.loads(checked.stdout)["results"]]
        assert [{name: value_of(total.get(name, "0")) for name in RESOURCES} for total in totals] == charges

    def test_a_job_near_its_end_gives_back_pods(self, class_cluster, gate):
        namespace = class_cluster.add_namespace()
        class_cluster.add_node("node", gpus=3, labels={"for": namespace})
        class_cluster.api("alice").create(
            job(
                "ending",
                namespace,
                namespace,
                gpus=1,
                parallelism=3,
                node_selector={"for": namespace},
                spec={"completions": 4},
            )
        )

        def gpus():
            return gate.replicas[0].metric("queuegate_limit_usage", queue=namespace, resource=GPU)

        first, second, _ = class_cluster.running_pods(namespace, 3)
        class_cluster.kubelet.finish(first)
        wait_for(
            lambda: class_cluster.admin.get("Job", "ending", namespace)["status"].get("succeeded"),
            "a success",
        )
        assert gpus() == 3
        class_cluster.kubelet.finish(second)
        wait_for(lambda: gpus() == 2, "one GPU to be given back")
