"""A real `helm install`, with the Deployment's pod played by a process."""

import base64
import json
import tempfile
from pathlib import Path

from .api import Object
from .cluster import Cluster
from .paths import CHART, queuegate_binary
from .process import Process, Result, run
from .replica import http_get

NAME = "queuegate"


class Release:
    def __init__(self, cluster: Cluster, namespace: str) -> None:
        self.namespace = namespace
        self.folder = cluster.folder / namespace
        self.folder.mkdir()
        self.pod = Process([], self.folder / "pod.log")
        self._cluster = cluster

    def helm(self, *arguments: str | Path, values: Object | None = None, check: bool = True) -> Result:
        given = () if values is None else ("--values", "-")
        return run(
            "helm",
            "--kubeconfig",
            self._cluster.kubeconfig("admin"),
            "--namespace",
            self.namespace,
            *arguments,
            *given,
            stdin=json.dumps(values),
            check=check,
        )

    def get(self, kind: str, name: str = NAME) -> Object:
        return self._cluster.admin.get(kind, name, self.namespace)

    @property
    def address(self) -> str:
        """The Service's. It is on loopback, so the pod listens there and no kube-proxy is needed."""
        return self.get("Service")["spec"]["clusterIP"]

    def install(self, values: Object) -> Result:
        installed = self.helm("install", NAME, CHART, values=values)
        self.upgrade({"bindAddress": self.address})
        return installed

    def upgrade(self, values: Object) -> None:
        self.helm("upgrade", NAME, CHART, "--reuse-values", values=values)

    def start_pod(self) -> None:
        """With the Deployment's own arguments, volumes, service account and readiness probe."""
        spec = self.get("Deployment")["spec"]["template"]["spec"]
        [container] = spec["containers"]
        self.sync_volumes()
        token = self._cluster.service_account_token(spec["serviceAccountName"], self.namespace)
        kubeconfig = self._cluster.write_kubeconfig(self.folder / "kubeconfig", {"token": token})
        address = self.address
        arguments = [
            argument.replace("$(POD_IP)", address).replace("=/", f"={self.folder}/")
            for argument in container["args"]
        ]
        self.pod = Process(
            [queuegate_binary(), *arguments], self.pod.log_file, {"KUBECONFIG": str(kubeconfig)}
        )
        self.pod.spawn()
        self.pod.wait_until(lambda: self.probe("readinessProbe"), "the pod to be ready")

    def probe(self, name: str) -> bool:
        [container] = self.get("Deployment")["spec"]["template"]["spec"]["containers"]
        target = container[name]["httpGet"]
        [port] = [port["containerPort"] for port in container["ports"] if port["name"] == target["port"]]
        return http_get(self.address, port, target["path"])[0] == 200

    def sync_volumes(self) -> None:
        spec = self.get("Deployment")["spec"]["template"]["spec"]
        volumes = {volume["name"]: volume for volume in spec["volumes"]}
        for mount in spec["containers"][0]["volumeMounts"]:
            _project(self._files_of(volumes[mount["name"]]), self.folder / mount["mountPath"].lstrip("/"))

    def _files_of(self, volume: Object) -> dict[str, bytes]:
        if "secret" in volume:
            data = self.get("Secret", volume["secret"]["secretName"])["data"]
            return {name: base64.b64decode(text) for name, text in data.items()}
        return {
            name: text.encode()
            for name, text in self.get("ConfigMap", volume["configMap"]["name"])["data"].items()
        }


def _project(files: dict[str, bytes], mount: Path) -> None:
    """Writes a volume as the kubelet does: into a new folder, to which one symlink is then turned."""
    mount.mkdir(parents=True, exist_ok=True)
    version = Path(tempfile.mkdtemp(prefix="..", dir=mount))
    for name, content in files.items():
        (version / name).write_bytes(content)
        if not (mount / name).is_symlink():
            (mount / name).symlink_to(f"..data/{name}")
    (mount / "..data_tmp").symlink_to(version.name)
    (mount / "..data_tmp").replace(mount / "..data")
