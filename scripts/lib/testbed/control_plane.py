"""etcd, kube-apiserver, the controller manager and the scheduler, on loopback."""

import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .api import Api, ApiError, Object
from .paths import ROOT
from .process import Kubectl, Process, free_port, run

# Members may do anything that queuegate lets them.
SUBMITTERS = "submitters"
USERS = {
    "admin": ["system:masters"],
    "alice": [SUBMITTERS, "researchers", "ccnstaff"],
    "bob": [SUBMITTERS, "researchers"],
    "carol": [SUBMITTERS, "students"],
    "dave": [],
    "system:kube-controller-manager": [],
    "system:kube-scheduler": [],
}
_CONTROLLERS = [
    "job",
    "cronjob",
    "deployment",
    "replicaset",
    "statefulset",
    "daemonset",
    "replicationcontroller",
    "garbagecollector",
    "ttl-after-finished",
    "namespace",
    "resourcequota",
    "resourceclaim-controller",
    "clusterrole-aggregation",
]


def make_certificates(folder: Path, *names: str) -> Path:
    """Writes ca.crt, tls.crt and tls.key, valid for loopback and `names`. Keeps a CA that is there."""
    run(ROOT / "certs" / "make", folder, *names)
    return folder


class ControlPlane:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.certs = make_certificates(folder / "certs")
        self.ca_file = self.certs / "ca.crt"
        self.tokens = {user: secrets.token_hex(16) for user in USERS}
        self.admin = self.api("admin")
        etcd_url = f"http://127.0.0.1:{free_port()}"
        self.etcd = self._process(
            "etcd",
            f"--data-dir={folder / 'etcd'}",
            f"--listen-client-urls={etcd_url}",
            f"--advertise-client-urls={etcd_url}",
            f"--listen-peer-urls=http://127.0.0.1:{free_port()}",
            "--unsafe-no-fsync",
        )
        self.api_server = self._process("kube-apiserver", f"--etcd-servers={etcd_url}", *self._api_flags())
        self.controller_manager = self._component(
            "kube-controller-manager",
            "--use-service-account-credentials",
            "--kube-api-qps=200",
            "--kube-api-burst=400",
            f"--controllers={','.join(_CONTROLLERS)}",
        )
        self.scheduler = self._component("kube-scheduler")

    def start(self) -> None:
        self.etcd.spawn()
        self.start_api_server()
        self.admin.create(
            {
                "apiVersion": "rbac.authorization.k8s.io/v1",
                "kind": "ClusterRoleBinding",
                "metadata": {"name": SUBMITTERS},
                "roleRef": {"kind": "ClusterRole", "name": "cluster-admin"},
                "subjects": [{"kind": "Group", "name": SUBMITTERS}],
            }
        )
        self.controller_manager.wait_until(
            lambda: self.admin.get("ClusterRole", "view").get("rules"), "the controllers to start"
        )

    def stop(self) -> None:
        for process in (self.scheduler, self.controller_manager, self.api_server, self.etcd):
            process.kill()

    def start_api_server(self) -> None:
        """Also starts the controller manager and the scheduler afresh.

        After an outage their watches would come back one by one, up to a minute late. A later test could then
        meet a Job controller that works, beside a garbage collector that knows of no new pod.
        """
        for component in (self.controller_manager, self.scheduler):
            component.kill()
        self.api_server.spawn()
        self.api_server.wait_until(self._ready, "the API server to be ready", timeout=180)
        for component in (self.controller_manager, self.scheduler):
            component.spawn()
        self._wait_for_garbage_collector()

    def restart_api_server(self) -> None:
        self.api_server.kill()
        self.start_api_server()

    @contextmanager
    def api_server_flags(self, *flags: str) -> Iterator[None]:
        """Restarts the API server with these flags, and kills it afterwards so that they do not linger."""
        plain = self.api_server.command
        self.api_server.command = [*plain, *flags]
        try:
            self.restart_api_server()
            yield
        finally:
            self.api_server.command = plain
            self.api_server.kill()

    def api(self, user: str, groups: Sequence[str] = ()) -> Api:
        """A client for one of USERS. Anyone else is impersonated, and may do anything."""
        login = self._login(user, groups)
        headers = [("Authorization", f"Bearer {login['token']}")]
        if "as" in login:
            headers += [("Impersonate-User", user), *(("Impersonate-Group", g) for g in login["as-groups"])]
        return Api(self.port, self.ca_file, headers)

    def kubectl(self, user: str, groups: Sequence[str] = ()) -> Kubectl:
        return Kubectl(self.kubeconfig(user, groups))

    def kubeconfig(self, user: str, groups: Sequence[str] = (), *, namespace: str = "default") -> Path:
        return self.write_kubeconfig(
            self.folder / f"{user.replace('/', '_')}.kubeconfig",
            self._login(user, groups),
            namespace=namespace,
        )

    def write_kubeconfig(
        self, path: Path, credentials: Object, *, server: str = "", namespace: str = "default"
    ) -> Path:
        cluster = {"server": server or self.url, "certificate-authority": str(self.ca_file)}
        context = {"cluster": "testbed", "user": "testbed", "namespace": namespace}
        path.write_text(
            json.dumps(
                {
                    "apiVersion": "v1",
                    "kind": "Config",
                    "current-context": "testbed",
                    "clusters": [{"name": "testbed", "cluster": cluster}],
                    "contexts": [{"name": "testbed", "context": context}],
                    "users": [{"name": "testbed", "user": credentials}],
                }
            )
        )
        return path

    def service_account_token(self, name: str, namespace: str, *, bound_to_secret: str = "") -> str:
        """A token that is bound to a Secret stops working when that is deleted."""
        spec: Object = {"expirationSeconds": 7 * 86400}
        if bound_to_secret:
            spec["boundObjectRef"] = {"apiVersion": "v1", "kind": "Secret", "name": bound_to_secret}
        path = self.admin.path("ServiceAccount", name, namespace) + "/token"
        return self.admin.request("POST", path, {"spec": spec})["status"]["token"]

    def _login(self, user: str, groups: Sequence[str]) -> Object:
        if user in USERS and not groups:
            return {"token": self.tokens[user]}
        return {"token": self.tokens["admin"], "as": user, "as-groups": [SUBMITTERS, *groups]}

    def _ready(self) -> bool:
        try:
            return self.admin.request("GET", "/readyz", accept="*/*", retries=0) == "ok"
        except (OSError, ApiError):
            return False

    def _wait_for_garbage_collector(self) -> None:
        """The garbage collector deletes nothing until the controller manager has listed every kind."""
        absent = {"apiVersion": "v1", "kind": "ConfigMap", "name": "absent", "uid": "absent"}
        metadata = {"name": "garbage", "namespace": "kube-system", "ownerReferences": [absent]}
        self.admin.create({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata})
        self.controller_manager.wait_until(
            lambda: not self.admin.find("ConfigMap", "garbage", "kube-system"), "the garbage collector"
        )

    def _process(self, program: str, *flags: str) -> Process:
        return Process([program, *flags], self.folder / f"{program}.log")

    def _component(self, program: str, *flags: str) -> Process:
        return self._process(
            program,
            f"--kubeconfig={self.kubeconfig(f'system:{program}')}",
            "--secure-port=0",
            "--leader-elect=false",
            *flags,
        )

    def _api_flags(self) -> list[str]:
        tokens = self.folder / "tokens.csv"
        tokens.write_text(
            "".join(
                f'{self.tokens[user]},{user},{user},"{",".join(groups or ["guests"])}"\n'
                for user, groups in USERS.items()
            )
        )
        certificate, key = self.certs / "tls.crt", self.certs / "tls.key"
        return [
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self.port}",
            f"--tls-cert-file={certificate}",
            f"--tls-private-key-file={key}",
            f"--client-ca-file={self.ca_file}",
            f"--token-auth-file={tokens}",
            "--authorization-mode=RBAC",
            f"--service-account-key-file={certificate}",
            f"--service-account-signing-key-file={key}",
            "--service-account-issuer=https://localhost",
            "--endpoint-reconciler-type=none",
            # A Service's address is then one that a process can listen on.
            "--service-cluster-ip-range=127.77.0.0/24",
            # These two would wait for controllers that need real nodes.
            "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
        ]
