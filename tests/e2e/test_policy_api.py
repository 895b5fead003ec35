"""/v1 on the leader and on a follower. Every answer is held to docs/openapi.yaml."""

import json

import jsonschema
import pytest
import yaml
from serving import TWO_LIMITS, ask, leader_first
from testbed import GPU, ROOT, job, wait_for
from testbed.policies import queue

POLICY = queue("main", TWO_LIMITS) + queue("research", "access: {groups: [researchers]}")
OPENAPI = ROOT / "docs/openapi.yaml"


def strict(node, document):
    """With references resolved, and with keys that are not described forbidden."""
    if isinstance(node, list):
        return [strict(item, document) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        file, _, pointer = node["$ref"].partition("#")
        target = yaml.safe_load((OPENAPI.parent / file).read_text()) if file else document
        for key in pointer.split("/")[1:]:
            target = target[int(key) if isinstance(target, list) else key]
        return strict(target, document)
    closed = {"additionalProperties": False} if "properties" in node else {}
    return closed | {key: strict(value, document) for key, value in node.items()}


DESCRIPTION = yaml.safe_load(OPENAPI.read_text())
PATHS = strict(DESCRIPTION["paths"], DESCRIPTION)


def described(answer, path, method):
    response = PATHS[path.partition("?")[0]][method]["responses"][str(answer.status)]
    jsonschema.validate(answer.json(), response["content"][answer.headers["Content-Type"]]["schema"])
    assert all(header in answer.headers for header in response.get("headers", {}))
    return answer


@pytest.fixture(scope="class")
def gate(class_cluster):
    """dave may list Jobs in `lab` only. alice holds 3 of the 4 GPUs, in `closed`."""
    for name in ("lab", "closed", "idle"):
        class_cluster.add_namespace(name)
    class_cluster.kubectl("admin")(
        "create", "rolebinding", "dave", "-n", "lab", "--clusterrole=view", "--user=dave"
    )
    started = class_cluster.serve(POLICY, replicas=2)
    class_cluster.api("alice").create(job("confidential", "closed", "main", gpus=2))
    class_cluster.api("alice").create(job("confidential-too", "closed", "main", gpus=1))
    leader = leader_first(started.replicas)[0]
    wait_for(lambda: leader.metric("queuegate_workloads", state="released") == 1, "the first Job's release")
    wait_for(lambda: leader.metric("queuegate_reservations") == 0, "the Jobs to be seen")
    return started


@pytest.fixture(params=[0, 1], ids=["leader", "follower"])
def call(class_cluster, gate, request):
    replica = leader_first(gate.replicas)[request.param]

    def as_user(user, path, body=None):
        answer = ask(gate, replica, path, body, token=class_cluster.tokens.get(user, user))
        return described(answer, path, "get" if body is None else "post")

    return as_user


def outcome(answer):
    return [
        (result["verdict"], *(f["code"] for f in result["findings"])) for result in answer.json()["results"]
    ]


class TestApi:
    def test_manifests_are_judged_against_the_live_usage_and_nothing_is_reserved(self, call, gate):
        namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "lab"}}
        jobs = [job(name, "", "main", gpus=gpus) for name, gpus in (("a", 1), ("b", 1), ("c", 2))]
        answer = call(
            "dave", "/v1/check?namespace=lab&file=my%20jobs%26.yaml", yaml.dump_all([*jobs, namespace])
        )
        assert outcome(answer) == [("allow",), ("allow",), ("deny", "over-limit"), ("skip",)]
        first = answer.json()["results"][0]
        assert (first["file"], first["line"], first["namespace"]) == ("my jobs&.yaml", 1, "lab")
        assert sum(replica.metric("queuegate_reservations") for replica in gate.replicas) == 0

    def test_callers_are_judged_as_themselves(self, call):
        research, one_gpu = job("a", "lab", "research"), job("a", "lab", "main", gpus=1)
        assert outcome(call("alice", "/v1/check", research)) == [("allow",)]
        assert outcome(call("carol", "/v1/check", research)) == [("deny", "access-denied")]
        assert outcome(call("alice", "/v1/check", one_gpu)) == [("hold", "held")]

    def test_a_token_that_the_cluster_accepts_is_needed_and_never_logged(self, call, gate, class_cluster):
        for token in ("", "made-up-token"):
            assert call(token, "/v1/queues").status == 401
            assert call(token, "/v1/check", job("a", "lab", "main")).status == 401
        assert not [
            token for token in ("made-up-token", *class_cluster.tokens.values()) if token in gate.log()
        ]

    def test_other_namespaces_are_closed_however_they_are_named(self, call):
        mixed = "\n".join(json.dumps(job("a", namespace, "main")) for namespace in ("lab", "closed"))
        for answer in (
            call("dave", "/v1/queues?namespace=closed"),
            call("dave", "/v1/check?namespace=closed", job("a", "", "main")),
            call("dave", "/v1/check?namespace=lab", mixed),
        ):
            assert (answer.status, answer.json()) == (
                403,
                {"message": "user dave may not list Jobs in namespace closed"},
            )
        assert call("dave", "/v1/check", job("a", "", "main")).status == 403

    def test_queues_show_shared_totals_and_only_the_callers_namespaces(self, call):
        answer = call("dave", "/v1/queues")
        queues = answer.json()["queues"]
        assert [(each["namespace"], each["queue"]) for each in queues] == [
            ("lab", "main"),
            ("lab", "research"),
        ]
        shared = queues[0]["limits"][0]
        assert (shared["resource"], shared["used"], shared["max"]) == (GPU, "3", "4")
        assert not [word for word in ("confidential", "closed", "alice") if word in answer.text]

        assert {"lab", "closed", "idle"} <= {
            each["namespace"] for each in call("alice", "/v1/queues").json()["queues"]
        }
        line = wait_for(
            lambda: call("alice", "/v1/queues?namespace=closed").json()["queues"][0]["line"], "the line"
        )
        assert [entry["name"] for entry in line] == ["confidential-too"]

    @pytest.mark.parametrize(
        ("query", "body", "status", "message"),
        [
            ("file=job.yaml", "kind: Job\nspec: a: b\n", 400, "job.yaml:2"),
            ("file=job.yaml", "# nothing", 400, "job.yaml"),
            ("namespace=..%2Flab", "kind: Job", 400, "not the name of a namespace"),
            ("file=job.yaml", "#" * (2 * 2**20 + 1), 413, "job.yaml: larger than the limit of 2 MiB"),
            ("file=job.yaml", "a: [" + "{}," * 10**5 + "]", 400, "pass the limit of 100000 values"),
        ],
        ids=["broken", "empty", "namespace", "large", "dense"],
    )
    def test_bad_input_is_refused_with_its_cause(self, call, query, body, status, message):
        answer = call("alice", f"/v1/check?{query}", body)
        assert answer.status == status
        assert message in answer.json()["message"]


def test_callers_are_told_to_try_again_while_the_api_server_is_down(cluster):
    gate = cluster.serve(POLICY)
    cluster.api_server.kill()
    answer = ask(gate, gate.replicas[0], "/v1/queues", token=cluster.tokens["alice"])
    assert described(answer, "/v1/queues", "get").status == 503
