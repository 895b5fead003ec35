"""`check` reads what real kubectl reads."""

import json

import pytest
import yaml
from testbed import ROOT, run

HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
SCALARS = (
    "y On NO oN ~ Null 010 0o10 0x1F 0b11 -0b11 1_000 08 1e3 .5 +.5 1. 1e999 1:30 2027-01-31 0x -inf = '<<'"
)
MISTAKES = [
    *("x: .inf\n", "~: 1\n", "x: !!int a\n", "x: *b\n", "x: &a [*a]\n"),
    *('x: "\\/"\n', 'x: "a\n', 'x: "a" b\n', "x: @a\n", "x: %a\n"),
    *("x: [a\n", "x: [a,, b]\n", "x: {{ a }}\n", "x\n", "x: a: b\n", "x: - a\n"),
    *("x:\n\ta: 1\n", "x:\n  - a\n  b: 1\n", "x:\n    a: 1\n  b: 2\n"),
]
TEXTS = [
    HEAD + "x: [" + ", ".join(SCALARS.split()) + "]\n",
    HEAD + "x: {on: 1, 010: 2, 1.5: 3, '~': 4}\n",
    HEAD + "x: {a: 1, <<: [{a: 2, b: 2}, {b: 3, c: 3}], c: 4}\nz: {a: 1}\nz: {b: 2}\n",
    HEAD + 'x: ["\\_\\N\\u00e9\\x41", !!str 1, !!int "2", !!float 1, !own 3, !!binary aGk=]\n',
    HEAD + "x: >\n  a\n  b\n\n  c\nz: |+\n  d\n\n",
    HEAD + "x: |\n  no final newline",
    HEAD + "x: a\n  b\nz: 'it''s\n\n  so'\nw: a#b # c\n",
    HEAD + "x: 1\n...\nz: 2\n",
    "---\n--- # c\n" + HEAD + "---\n---\n" + HEAD,
    "apiVersion: v1\nkind: ConfigMapList\nitems:\n- metadata: {name: a}\n",
    json.dumps(yaml.safe_load(HEAD)) * 3,
    json.dumps(yaml.safe_load(HEAD)) + "\n---\n" + HEAD,
    "--- !tag\n" + HEAD,
    "%YAML 1.1\n---\n" + HEAD,
    *(HEAD + text for text in MISTAKES),
]


def json_stream(text):
    objects, decoder = [], json.JSONDecoder()
    while text := text.lstrip():
        found, end = decoder.raw_decode(text)
        objects += found.get("items", [found])
        text = text[end:]
    return objects


@pytest.mark.parametrize("text", TEXTS)
def test_yaml_is_read_as_kubectl_reads_it(queuegate, text):
    # This prints the objects unchanged, and needs no cluster.
    real = run(
        "kubectl", "patch", "--local", "--type=merge", "-p={}", "-o=json", "-f=-", stdin=text, check=False
    )
    ours = queuegate("check", "--policy", ROOT / "policies/gpu-service", "-o", "yaml", "-", stdin=text)
    assert ours.returncode == (0 if real.returncode == 0 else 2), (real.stderr, ours.stderr, ours.stdout)
    if real.returncode == 0:
        assert list(yaml.safe_load_all(ours.stdout)) == json_stream(real.stdout)
