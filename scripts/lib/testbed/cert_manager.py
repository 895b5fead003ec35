"""Plays cert-manager: issues the Certificates of a namespace as they ask, and injects their CAs."""

import base64
from pathlib import Path

from .api import Object
from .cluster import Cluster
from .definitions import definition
from .gate import WEBHOOK_KINDS
from .process import run

_EXTENDED_USAGES = {"server auth": "serverAuth", "client auth": "clientAuth"}


def _extensions(spec: Object) -> list[str]:
    if spec.get("isCA"):
        return ["basicConstraints=critical,CA:TRUE", "keyUsage=critical,keyCertSign"]
    usages = [word for usage, word in _EXTENDED_USAGES.items() if usage in spec["usages"]]
    return [
        "basicConstraints=critical,CA:FALSE",
        "keyUsage=critical,digitalSignature",
        f"extendedKeyUsage={','.join(usages)}",
        f"subjectAltName=critical,{','.join(f'DNS:{name}' for name in spec['dnsNames'])}",
    ]


class CertManager:
    """Installs the CRDs. Nothing is issued or injected until a test says so."""

    def __init__(self, cluster: Cluster, namespace: str, folder: Path) -> None:
        self._api = cluster.admin
        self._namespace = namespace
        self._folder = folder
        for kind in ("Certificate", "Issuer"):
            cluster.add(definition("cert-manager.io/v1", kind))

    def issue(self, name: str) -> str:
        """Writes the Certificate's Secret with a new key, and returns the certificate.

        As cert-manager's, it has an empty subject unless one is asked for, and its key is in SEC 1 form.
        """
        spec = self._api.get("Certificate", name, self._namespace)["spec"]
        issuer = self._api.get(spec["issuerRef"]["kind"], spec["issuerRef"]["name"], self._namespace)["spec"]
        certificate, key = self._files(spec["secretName"])
        if "selfSigned" in issuer:
            ca, signer = certificate, []
        else:
            ca, ca_key = self._files(issuer["ca"]["secretName"])
            signer = ["-CA", ca, "-CAkey", ca_key]
        run("openssl", "ecparam", "-genkey", "-noout", "-name", "prime256v1", "-out", key)
        request = ["openssl", "req", "-x509", "-config", "/dev/null", "-key", key, "-out", certificate]
        subject = f"/CN={spec['commonName']}" if "commonName" in spec else "/"
        extensions = [word for extension in _extensions(spec) for word in ("-addext", extension)]
        run(*request, "-subj", subject, *extensions, *signer)
        files = {"tls.crt": certificate, "tls.key": key, "ca.crt": ca}
        self._api.apply(
            {
                "apiVersion": "v1",
                "kind": "Secret",
                "metadata": {"name": spec["secretName"], "namespace": self._namespace},
                "type": "kubernetes.io/tls",
                "data": {file: base64.b64encode(path.read_bytes()).decode() for file, path in files.items()},
            }
        )
        return certificate.read_text()

    def inject(self) -> None:
        """Sets the caBundle of each webhook configuration whose annotation asks for it."""
        for kind in WEBHOOK_KINDS:
            for item in self._api.items(kind):
                if source := item["metadata"].get("annotations", {}).get("cert-manager.io/inject-ca-from"):
                    namespace, name = source.split("/")
                    secret = self._api.get("Certificate", name, namespace)["spec"]["secretName"]
                    bundle = self._api.get("Secret", secret, namespace)["data"]["ca.crt"]
                    patch = [
                        {"op": "add", "path": f"/webhooks/{index}/clientConfig/caBundle", "value": bundle}
                        for index in range(len(item["webhooks"]))
                    ]
                    self._api.patch(kind, item["metadata"]["name"], "", patch)

    def _files(self, secret: str) -> tuple[Path, Path]:
        return self._folder / f"{secret}.crt", self._folder / f"{secret}.key"
