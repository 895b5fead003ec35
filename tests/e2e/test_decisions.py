"""What a person sees from kubectl at the GPU service."""

import json

import pytest
from testbed import ROOT, job

PRODUCT = "nvidia.com/gpu.product"


class Project:
    def __init__(self, cluster):
        self.namespace = cluster.add_namespace()
        self.queue = f"{self.namespace}-user-queue"
        self.kubectl = cluster.kubectl("alice")

    def create(self, **shape):
        shape = {"queue": self.queue, "image": "registry.example/train", **shape}
        return self.kubectl("create", "-o", "json", stdin=job("train-", self.namespace, **shape), check=False)

    def created(self, **shape):
        result = self.create(**shape)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)


class TestGpuService:
    @pytest.fixture(scope="class")
    @staticmethod
    def gate(class_cluster):
        return class_cluster.serve(ROOT / "policies/gpu-service")

    @pytest.fixture
    def project(self, class_cluster, gate):
        return Project(class_cluster)

    @pytest.mark.parametrize(
        ("shape", "words"),
        [
            ({"queue": None}, ["queue-missing", "kueue.x-k8s.io/queue-name: {queue}"]),
            ({"queue": "user-queue-of-nobody"}, ["queue-unknown", "user-queue-of-nobody", "{queue}"]),
            ({"gpus": 1, "node_selector": {PRODUCT: "NVIDIA-A100-SXM4-40G"}}, ["no-flavor", "SXM4-40GB"]),
            ({"gpus": 9}, ["never-fits", "9", "8"]),
            ({"gpus": 8, "parallelism": 2}, ["never-fits", "16", "12"]),
            ({"image": "busybox"}, ["requirement", "only images from the service's registry"]),
            (
                {
                    "pod_spec": {
                        "volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "pvc-other-1"}}]
                    }
                },
                ["requirement", "its own volumes"],
            ),
        ],
        ids=["no-label", "unknown-queue", "misspelt-gpu", "large-pod", "large-job", "image", "volume"],
    )
    def test_a_refusal_has_the_code_the_numbers_and_the_fix(self, project, shape, words):
        result = project.create(**shape)
        assert result.stderr.startswith("Error from server (Forbidden)")
        message = result.stderr.partition("denied the request")[2]
        for word in [*words, "fix: "]:
            assert word.format(queue=project.queue) in message

    def test_a_full_quota_is_refused_in_that_namespace_only(self, class_cluster, project):
        project.created(gpus=8)
        refusal = project.create(gpus=5).stderr
        assert all(word in refusal for word in ("(Forbidden)", "over-limit", "12", "8", "5", "fix: ")), (
            refusal
        )
        project.created(gpus=4)
        Project(class_cluster).created(gpus=8)

    def test_a_gpu_job_gets_its_flavor_and_keeps_its_own_selector(self, project):
        created = project.created(gpus=1, node_selector={"disk": "ssd"})
        template = created["spec"]["template"]
        assert template["spec"]["nodeSelector"] == {
            "disk": "ssd",
            "nvidia.com/gpu.present": "true",
            PRODUCT: "NVIDIA-A100-SXM4-40GB",
        }
        assert created["metadata"]["annotations"]["queuegate.io/user"] == "alice"
        assert created["metadata"]["annotations"]["queuegate.io/flavors"] == "gpu-a100"
        assert created["spec"]["activeDeadlineSeconds"] == 5 * 86400
        assert template["metadata"]["labels"]["shsuser"] == "alice"

    def test_a_cpu_job_gets_no_gpu_selector(self, project):
        created = project.created(cpu=1)
        assert "nodeSelector" not in created["spec"]["template"]["spec"]
        assert created["metadata"]["annotations"]["queuegate.io/flavors"] == "default-flavor"

    def test_each_decision_is_one_line_of_the_log(self, gate, project):
        project.created()
        project.create(queue=None)
        lines = [json.loads(line) for line in gate.log().splitlines()]
        verdicts = [
            line["verdict"]
            for line in lines
            if line.get("namespace") == project.namespace and line.get("kind") == "Job"
        ]
        assert verdicts == ["allow", "deny"]

    def test_a_namespace_without_the_label_is_left_alone(self, class_cluster, gate):
        created = class_cluster.api("alice").create(job("free", class_cluster.add_namespace(gated=False)))
        assert "annotations" not in created["metadata"]
