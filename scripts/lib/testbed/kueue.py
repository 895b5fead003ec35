"""Kueue's objects, minimal CRDs for them, and the writes that its controller makes."""

from collections.abc import Sequence
from typing import Any

from .api import Object
from .cluster import Cluster
from .definitions import definition

GROUP = "kueue.x-k8s.io"
USER = "system:serviceaccount:kueue-system:kueue-controller-manager"
GATED_BY = f"{GROUP}/admission-gated-by"
PLURALS = {
    "ResourceFlavor": "resourceflavors",
    "ClusterQueue": "clusterqueues",
    "Cohort": "cohorts",
    "LocalQueue": "localqueues",
    "WorkloadPriorityClass": "workloadpriorityclasses",
}

# By flavor, then resource: a nominal quota, or all the fields of one.
type Quotas = dict[str, dict[str, str | int | Object]]


def _object(kind: str, name: str, spec: Object, **metadata: str) -> Object:
    return {
        "apiVersion": f"{GROUP}/v1beta2",
        "kind": kind,
        "metadata": {"name": name, **metadata},
        "spec": spec,
    }


def _group(quotas: Quotas) -> Object:
    def quota(resource: str, amount: str | int | Object) -> Object:
        return {"name": resource, **(amount if isinstance(amount, dict) else {"nominalQuota": amount})}

    return {
        "coveredResources": list(next(iter(quotas.values()))),
        "flavors": [
            {"name": name, "resources": [quota(*entry) for entry in amounts.items()]}
            for name, amounts in quotas.items()
        ],
    }


def resource_flavor(name: str, labels: dict[str, str] | None = None, **spec: Any) -> Object:
    return _object("ResourceFlavor", name, {"nodeLabels": labels or {}, **spec})


def cluster_queue(name: str, *groups: Quotas, **spec: Any) -> Object:
    return _object(
        "ClusterQueue", name, {"namespaceSelector": {}, "resourceGroups": list(map(_group, groups)), **spec}
    )


def cohort(name: str, *groups: Quotas, **spec: Any) -> Object:
    return _object("Cohort", name, {"resourceGroups": list(map(_group, groups)), **spec})


def local_queue(name: str, namespace: str, target: str, **spec: Any) -> Object:
    return _object("LocalQueue", name, {"clusterQueue": target, **spec}, namespace=namespace)


def priority_class(name: str) -> Object:
    return {
        "apiVersion": f"{GROUP}/v1beta2",
        "kind": "WorkloadPriorityClass",
        "metadata": {"name": name},
        "value": 1,
    }


def as_v1beta1(item: Object) -> Object:
    spec = {"cohort" if key == "cohortName" else key: value for key, value in item.get("spec", {}).items()}
    return {**item, "apiVersion": f"{GROUP}/v1beta1", "spec": spec}


class Kueue:
    """Installs the CRDs. Nothing is admitted until a test says so."""

    def __init__(
        self, cluster: Cluster, version: str = "v1beta2", kinds: Sequence[str] = tuple(PLURALS)
    ) -> None:
        self._cluster = cluster
        self._api = cluster.api(USER, ["system:masters"])
        self._kinds = kinds
        self._version = version
        self._templates: dict[str, Object] = {}
        for kind in kinds:
            cluster.add(
                definition(f"{GROUP}/{version}", kind, PLURALS[kind], namespaced=kind == "LocalQueue")
            )

    def add(self, *items: Object) -> None:
        for item in items:
            self._cluster.admin.create(as_v1beta1(item) if self._version == "v1beta1" else item)

    def uninstall(self) -> None:
        for kind in self._kinds:
            self._cluster.admin.delete("CustomResourceDefinition", f"{PLURALS[kind]}.{GROUP}")

    def report_usage(self, name: str, flavor: str, amounts: dict[str, str | int]) -> None:
        resources = [{"name": resource, "total": str(total)} for resource, total in amounts.items()]
        status = {"flavorsReservation": [{"name": flavor, "resources": resources}]}
        path = self._api.path("ClusterQueue", name, api_version=f"{GROUP}/{self._version}") + "/status"
        self._api.request("PATCH", path, {"status": status}, content_type="application/merge-patch+json")

    def admit(self, name: str, namespace: str, node_labels: dict[str, str]) -> Object:
        job = self._api.get("Job", name, namespace)
        self._templates[job["metadata"]["uid"]] = job["spec"]["template"]
        template = {
            "metadata": {
                "labels": {f"{GROUP}/podset": "main"},
                "annotations": {f"{GROUP}/workload": f"job-{name}"},
            },
            "spec": {"nodeSelector": node_labels},
        }
        return self._api.patch("Job", name, namespace, {"spec": {"suspend": False, "template": template}})

    def suspend(self, name: str, namespace: str) -> None:
        """The first of an eviction's writes."""
        patch = {"metadata": {"annotations": {f"{GROUP}/stopping": "true"}}, "spec": {"suspend": True}}
        self._api.patch("Job", name, namespace, patch)

    def restore(self, name: str, namespace: str) -> Object:
        """The other two: the template goes back to what it was before admit()."""
        job = self._api.patch("Job", name, namespace, {"status": {"startTime": None}}, subresource="status")
        patch = [
            {"op": "replace", "path": "/spec/template", "value": self._templates[job["metadata"]["uid"]]},
            {"op": "remove", "path": f"/metadata/annotations/{GROUP}~1stopping"},
        ]
        return self._api.patch("Job", name, namespace, patch)
