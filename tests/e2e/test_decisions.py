"""What a person sees from kubectl at the GPU service."""

import json

import pytest
from testbed import ROOT, job, pod, wait_for

IMAGE = "registry.example/train"
PRODUCT = "nvidia.com/gpu.product"


class Project:
    def __init__(self, cluster):
        self.namespace = cluster.add_namespace()
        self.queue = f"{self.namespace}-user-queue"
        self.kubectl = cluster.kubectl("alice")

    def create(self, **shape):
        shape = {"queue": self.queue, "image": IMAGE, **shape}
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
            (
                {"pod_spec": {"containers": [{"name": f"c{n}", "image": IMAGE} for n in range(10_001)]}},
                ["invalid", "10001 containers", "split it"],
            ),
        ],
        ids=[
            "no-label",
            "unknown-queue",
            "misspelt-gpu",
            "large-pod",
            "large-job",
            "image",
            "volume",
            "too-wide",
        ],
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

    def test_a_debug_container_needs_an_allowed_image_too(self, project):
        project.kubectl("create", stdin=pod("app", project.namespace, project.queue, image=IMAGE))
        debug = ("debug", "app", "-n", project.namespace, "--profile=general", "--image")
        assert "the service's registry" in project.kubectl(*debug, "busybox", check=False).stderr
        project.kubectl(*debug, IMAGE)

    def test_each_decision_is_one_line_of_the_log(self, gate, project):
        project.created()
        project.create(queue=None)

        def verdicts():
            lines = map(json.loads, gate.log().split("\n")[:-1])
            return [
                line["verdict"]
                for line in lines
                if line.get("namespace") == project.namespace and line.get("kind") == "Job"
            ]

        wait_for(lambda: "deny" in verdicts(), "the refusal to be logged")
        assert verdicts() == ["allow", "deny"]

    def test_a_namespace_without_the_label_is_left_alone(self, class_cluster, gate):
        created = class_cluster.api("alice").create(job("free", class_cluster.add_namespace(gated=False)))
        assert "annotations" not in created["metadata"]


class TestVeryManyFindings:
    POLICY = """
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: main}
---
apiVersion: queuegate.io/v1
kind: Rule
metadata: {name: words}
spec:
  set: {podField: {/spec/containers/*/args/*: good}}
  require: {podField: {/spec/containers/*/command/*: {notIn: [bad]}}}
"""

    @pytest.fixture(scope="class")
    @classmethod
    def create(cls, class_cluster):
        class_cluster.serve(cls.POLICY)
        namespace = class_cluster.add_namespace()

        def create_with(**container):
            containers = [{"name": "main", "image": IMAGE, **container}]
            manifest = job("wide-", namespace, queue="main", pod_spec={"containers": containers})
            return class_cluster.kubectl("alice")("create", stdin=manifest, check=False)

        return create_with

    def test_edits_too_many_for_their_stamp_are_refused_in_our_words(self, create):
        assert create(args=["bad"] * 3000).returncode == 0
        refusal = create(args=["bad"] * 4000).stderr
        assert "invalid: the policy would change more of the Job" in refusal
        assert "fix: " in refusal

    def test_a_refusal_ends_after_100_errors(self, create):
        refusal = create(command=["bad"] * 5000).stderr
        assert refusal.count("requirement: ") == 100
        assert refusal.endswith("and 4900 more\n")


def test_the_api_servers_audit_log_has_each_decision(cluster, tmp_path):
    cluster.serve(ROOT / "policies/gpu-service")
    rules = [
        {"level": "Metadata", "users": ["alice"], "verbs": ["create"], "omitStages": ["RequestReceived"]}
    ]
    policy, log = tmp_path / "audit.json", tmp_path / "audit.log"
    policy.write_text(json.dumps({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": rules}))

    def decisions():
        prefix = "validate.queuegate.io/"
        events = map(json.loads, log.read_text().split("\n")[:-1])
        return [
            {
                key.removeprefix(prefix): value
                for key, value in event["annotations"].items()
                if key.startswith(prefix)
            }
            for event in events
            if event["responseStatus"]["code"] in (201, 403)
        ]

    with cluster.api_server_flags(f"--audit-policy-file={policy}", f"--audit-log-path={log}"):
        project = Project(cluster)
        wait_for(lambda: project.create(gpus=1).returncode == 0, "queuegate to have caught up")
        project.create(queue=None)
        wait_for(lambda: len(decisions()) >= 2, "both to be logged")
    assert decisions() == [
        {"verdict": "allow", "queue": project.queue, "flavors": "gpu-a100"},
        {"verdict": "deny", "codes": "queue-missing"},
    ]
