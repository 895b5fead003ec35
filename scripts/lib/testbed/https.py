"""Calls queuegate's HTTPS port directly, as the API server and `check --server` do."""

import http.client
import json
import ssl
import uuid
from dataclasses import dataclass
from email.message import Message
from pathlib import Path
from typing import Any

from .api import Object


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Message
    text: str

    def json(self) -> Any:
        return json.loads(self.text)


def connect(port: int, ca_file: Path, client_certs: Path | None = None) -> http.client.HTTPSConnection:
    """`client_certs` is a folder with tls.crt and tls.key."""
    context = ssl.create_default_context(cafile=ca_file)
    if client_certs:
        context.load_cert_chain(client_certs / "tls.crt", client_certs / "tls.key")
    connection = http.client.HTTPSConnection("127.0.0.1", port, context=context, timeout=60)
    connection.connect()
    return connection


def call(connection: http.client.HTTPSConnection, path: str, body: Any = None, *, token: str = "") -> Answer:
    """A POST if there is a body, which is text, bytes or an object; else a GET."""
    data = json.dumps(body) if isinstance(body, dict) else body
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    connection.request("GET" if body is None else "POST", path, data, headers)
    response = connection.getresponse()
    return Answer(response.status, response.headers, response.read().decode())


def review(item: Object, *, user: str = "alice", dry_run: bool = True) -> Object:
    """The AdmissionReview of a create."""
    group, _, version = item["apiVersion"].rpartition("/")
    request = {
        "uid": str(uuid.uuid4()),
        "kind": {"group": group, "version": version, "kind": item["kind"]},
        "resource": {"group": group, "version": version, "resource": item["kind"].lower() + "s"},
        "name": item["metadata"].get("name", ""),
        "namespace": item["metadata"]["namespace"],
        "operation": "CREATE",
        "userInfo": {"username": user, "groups": ["system:authenticated"]},
        "object": item,
        "dryRun": dry_run,
    }
    return {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}
