"""`check` against a plain model of Kueue's flavor assignment, on seeded random sites and Jobs."""

import json
import random

import pytest
from testbed import GPU, job
from testbed.kueue import as_v1beta1, cluster_queue, cohort, local_queue, resource_flavor

LABELS = {"zone": ["east", "west"], "model": ["a100", "h100"]}
FLAVORS = ["f0", "f1", "f2", "f3"]
TAINT = {"key": "spot", "value": "yes", "effect": "NoSchedule"}
TOLERATION = {"key": "spot", "operator": "Exists"}
TERMS = ("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")


class RandomSite:
    def __init__(self, chance):
        self.chance = chance
        self.flavors = {name: self.random_flavor() for name in FLAVORS}
        self.parents = {"top": "", "left": chance.choice(["top", ""]), "right": "top"}
        self.queues = [f"q{index}" for index in range(5)]
        self.parents |= {name: chance.choice(["", "top", "left", "right"]) for name in self.queues}
        self.groups = {name: self.random_groups(bool(parent)) for name, parent in self.parents.items()}

    def random_flavor(self):
        return {
            "labels": {
                key: self.chance.choice(values)
                for key, values in LABELS.items()
                if self.chance.random() < 0.4
            },
            "nodeTaints": self.chance.choice([[], [], [TAINT], [TAINT | {"effect": "PreferNoSchedule"}]]),
            "tolerations": self.chance.choice([[], [], [TOLERATION]]),
        }

    def random_groups(self, has_parent):
        def quota():
            nominal = self.chance.choice([0, 2, 4, 8])
            limits = [
                name
                for name in ("borrowingLimit", "lendingLimit")
                if has_parent and self.chance.random() < 0.4
            ]
            return {"nominalQuota": nominal} | {name: self.chance.randint(0, nominal) for name in limits}

        flavors = self.chance.sample(FLAVORS, 4)
        layout = self.chance.choice(
            [
                [(flavors[:3], ["cpu", GPU])],
                [(flavors[:2], ["cpu"]), (flavors[2:], [GPU])],
                [(flavors[:2], ["cpu", "pods"])],
            ]
        )
        return [
            {flavor: {resource: quota() for resource in covered} for flavor in names}
            for names, covered in layout
        ]

    def objects(self):
        for name, flavor in self.flavors.items():
            yield resource_flavor(name, **flavor)
        for name, parent in self.parents.items():
            if name in self.queues:
                queue = cluster_queue(name, *self.groups[name], cohortName=parent)
                yield as_v1beta1(queue) if self.chance.random() < 0.5 else queue
                yield local_queue(name, "team", name)
            else:
                yield cohort(name, *self.groups[name], parentName=parent)

    def quota(self, node, flavor, resource):
        quotas = (group[flavor][resource] for group in self.groups[node] if resource in group.get(flavor, {}))
        return next(quotas, {"nominalQuota": 0})

    def subtree(self, node, *what):
        children = [child for child, parent in self.parents.items() if parent == node]
        lent = sum(self.subtree(child, *what) - self.kept(child, *what) for child in children)
        return self.quota(node, *what)["nominalQuota"] + lent

    def kept(self, node, *what):
        limit = self.quota(node, *what).get("lendingLimit")
        return 0 if limit is None else max(0, self.subtree(node, *what) - limit)

    def most(self, node, *what):
        if not self.parents[node]:
            return self.subtree(node, *what)
        most = self.kept(node, *what) + self.most(self.parents[node], *what)
        return min(most, self.subtree(node, *what) + self.quota(node, *what).get("borrowingLimit", most))

    def matches(self, name, pod_spec):
        flavor = self.flavors[name]
        labels = flavor["labels"]

        def holds(expression):
            key = expression["key"]
            return key not in labels or (labels[key] in expression["values"]) == (
                expression["operator"] == "In"
            )

        terms = pod_spec
        for key in TERMS:
            terms = terms.get(key, {})
        return (
            (
                TAINT not in flavor["nodeTaints"]
                or TOLERATION in flavor["tolerations"] + pod_spec["tolerations"]
            )
            and all(
                labels.get(key, value) == value for key, value in pod_spec.get("nodeSelector", {}).items()
            )
            and (not terms or any(all(map(holds, term["matchExpressions"])) for term in terms))
        )

    def assignments(self, queue, pod_spec, asked):
        """For each resource group that the Job needs, the flavors that Kueue could give it."""
        found, covered = [], {"pods"}
        for group in self.groups[queue]:
            needed = [resource for resource in next(iter(group.values())) if resource in asked]
            covered.update(needed)
            if needed:
                fitting = [
                    name
                    for name in group
                    if all(asked[each] <= self.most(queue, name, each) for each in needed)
                ]
                found.append([name for name in fitting if self.matches(name, pod_spec)])
        return found if covered >= set(asked) else [[]]

    def can_run(self, queue, pod_spec, asked):
        """Two flavors that disagree on a label cannot both be put on the pods."""
        merged = [{}]
        for names in self.assignments(queue, pod_spec, asked):
            options = [self.flavors[name]["labels"] for name in names]
            merged = [old | new for old in merged for new in options if old | new == new | old]
        return bool(merged)


def random_job(chance, queue):
    def expression():
        key = chance.choice(list(LABELS))
        return {
            "key": key,
            "operator": chance.choice(["In", "NotIn"]),
            "values": [chance.choice(LABELS[key])],
        }

    pods, cpu, gpus = chance.randint(1, 3), chance.randint(1, 4), chance.choice([None, 1, 2])
    pod_spec = {"tolerations": chance.choice([[], [TOLERATION]])}
    if chance.random() < 0.3:
        affinity = [
            {"matchExpressions": [expression() for _ in range(chance.randint(1, 2))]}
            for _ in range(chance.randint(1, 2))
        ]
        for key in reversed(TERMS):
            affinity = {key: affinity}
        pod_spec |= affinity
    selector = {
        key: chance.choice([*values, "other"]) for key, values in LABELS.items() if chance.random() < 0.25
    }
    manifest = job(
        "train",
        "team",
        queue,
        parallelism=pods,
        cpu=cpu,
        gpus=gpus,
        node_selector=selector,
        pod_spec=pod_spec,
    )
    return manifest, {"pods": pods, "cpu": cpu * pods} | ({GPU: gpus * pods} if gpus else {})


@pytest.mark.parametrize("seed", range(25))
def test_only_what_kueue_could_never_admit_is_refused(queuegate, tmp_path, seed):
    chance = random.Random(seed)
    site = RandomSite(chance)
    (tmp_path / "kueue.json").write_text("\n".join(map(json.dumps, site.objects())))
    queues = chance.choices(site.queues, k=60)
    jobs = [random_job(chance, queue) for queue in queues]
    manifests = "\n".join(json.dumps(manifest) for manifest, _ in jobs)
    checked = queuegate("check", "--policy", "kueue.json", "-o", "json", "-", stdin=manifests)
    results = json.loads(checked.stdout)["results"]
    assert {result["verdict"] for result in results} == {"allow", "deny"}

    for queue, (manifest, asked), result in zip(queues, jobs, results, strict=True):
        pod_spec = manifest["spec"]["template"]["spec"]
        if not all(site.assignments(queue, pod_spec, asked)):
            assert result["verdict"] == "deny", manifest
        elif site.can_run(queue, pod_spec, asked):
            assert result["verdict"] == "allow", (manifest, result["findings"])
            # The labels that were injected must leave Kueue a way to run it.
            selector = pod_spec.get("nodeSelector", {})
            for flavor in result["flavors"]:
                selector = selector | site.flavors[flavor]["labels"]
            assert site.can_run(queue, pod_spec | {"nodeSelector": selector}, asked), (
                manifest,
                result["flavors"],
            )
