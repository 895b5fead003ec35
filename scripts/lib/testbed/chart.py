"""The chart's objects, as `helm template` renders them."""

import json

import yaml

from .api import Object
from .paths import CHART
from .process import run


def render(namespace: str, values: Object | None = None) -> list[Object]:
    output = run(
        "helm",
        "template",
        "queuegate",
        CHART,
        "--namespace",
        namespace,
        "--include-crds",
        "--values",
        "-",
        stdin=json.dumps(values or {}),
    ).stdout
    return [item for item in yaml.load_all(output, yaml.CSafeLoader) if item]


def of_kind(objects: list[Object], *kinds: str) -> list[Object]:
    return [item for item in objects if item["kind"] in kinds]
