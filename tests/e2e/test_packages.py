"""Each way of shipping queuegate does the main job away from the checkout."""

import json
import os
import re
import shlex
import shutil
import sys
import tarfile
from pathlib import Path

import pytest
from quota import SITE, wait_for_room
from testbed import ROOT, job, queuegate_binary, run


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(
        ROOT / "scripts/package",
        folder,
        env={**os.environ, "QUEUEGATE_BIN": str(queuegate_binary())},
        timeout=600,
    )
    return folder


def one(folder, pattern):
    [path] = folder.glob(pattern)
    return path


def unpack(archive, folder):
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    return folder


def assert_it_holds_the_quota(cluster, namespace):
    alice = cluster.api("alice")
    alice.create(job("first", namespace, "main", gpus=8))
    wait_for_room(alice, namespace, "main", 4)


def test_the_checksums_match(dist):
    assert run("sha256sum", "--check", "SHA256SUMS", cwd=dist).stdout.count(": OK") == 3


def test_the_chart_archive_renders(dist):
    assert "ValidatingWebhookConfiguration" in run("helm", "template", "queuegate", one(dist, "*.tgz")).stdout


def test_the_tarball_runs_wherever_it_is_unpacked(dist, tmp_path, cluster, namespace):
    prefix = one(unpack(one(dist, "*.tar.gz"), tmp_path / "some where"), "*")
    binary = prefix / "bin/queuegate"
    assert sys.prefix not in run("ldd", binary).stdout
    assert run(binary, "lint", prefix / "share/queuegate/policies/routing", env={}).returncode == 0
    plugin = run(shutil.which("kubectl"), "queuegate", "--version", env={"PATH": str(binary.parent)})
    assert plugin.stdout == run(binary, "--version").stdout

    cluster.serve(SITE, binary=binary)
    assert_it_holds_the_quota(cluster, namespace)


def read_image(dist, folder):
    """The image's settings, and the file of its one layer."""
    layout = unpack(one(dist, "*-image-*.tar"), folder)

    def blob(descriptor):
        return layout / "blobs" / descriptor["digest"].replace(":", "/")

    manifest = json.loads(blob(json.loads((layout / "index.json").read_text())["manifests"][0]).read_text())
    [layer] = manifest["layers"]
    return json.loads(blob(manifest["config"]).read_text())["config"], blob(layer)


def test_the_containerfile_describes_the_same_image(dist, tmp_path):
    config, layer = read_image(dist, tmp_path / "layout")
    last_stage = (ROOT / "Containerfile").read_text().partition("FROM scratch\n")[2]
    steps = dict(line.split(" ", 1) for line in last_stage.splitlines())
    copied = dist / re.fullmatch(r"--from=build /dist/(\S+) /", steps.pop("COPY"))[1]
    with tarfile.open(layer) as files:
        assert {str(path.relative_to(copied)) for path in copied.rglob("*")} == set(files.getnames())
    assert steps == {
        "USER": config["User"],
        "ENV": " ".join(config["Env"]),
        "EXPOSE": " ".join(port.removesuffix("/tcp") for port in config["ExposedPorts"]),
        "ENTRYPOINT": json.dumps(config["Entrypoint"]),
        "CMD": json.dumps(config["Cmd"]),
    }


def test_the_images_files_serve_in_a_chroot(dist, tmp_path, cluster, namespace):
    assert "PASS" in run("crane", "validate", "--tarball", one(dist, "*-image-*.tar")).stdout
    config, layer = read_image(dist, tmp_path / "layout")
    root = unpack(layer, tmp_path / "root")
    assert config["User"] == "65532:65532"
    assert {path.resolve().name for path in root.rglob("*bin/*")} == {"queuegate"}

    chroot = shutil.which("chroot", path=f"{os.environ['PATH']}:/usr/sbin")
    enter = (
        [chroot, f"--userspec={config['User']}"]
        if os.geteuid() == 0
        else ["unshare", "--map-root-user", chroot]
    )
    launcher = tmp_path / "launcher"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join([*enter, str(root), *config["Entrypoint"]])} "$@"\n')
    launcher.chmod(0o755)
    gate = cluster.serve(SITE, binary=launcher, start=False)
    # What a pod would have mounted, at the paths that the flags name.
    for file in [cluster.ca_file, *filter(Path.is_file, gate.folder.rglob("*"))]:
        copy = root / file.relative_to("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    gate.start()
    assert_it_holds_the_quota(cluster, namespace)


def test_meson_installs_it_from_a_clone(tmp_path, cluster, namespace):
    clone, prefix = tmp_path / "clone", tmp_path / "prefix"
    run("git", "clone", "--quiet", "--depth=1", ROOT.as_uri(), clone)
    # With build/'s own options, the compiler's cache has every object already.
    options = json.loads(run("meson", "introspect", "--buildoptions", ROOT / "build").stdout)
    [level] = [option["value"] for option in options if option["name"] == "optimization"]
    in_clone = {"cwd": clone, "env": {**os.environ, "CCACHE_BASEDIR": str(clone)}, "timeout": 1800}
    run(
        "meson",
        "setup",
        "build",
        f"--prefix={prefix}",
        "-Dtests=false",
        f"-Doptimization={level}",
        **in_clone,
    )
    run("meson", "install", "-C", "build", **in_clone)
    shutil.rmtree(clone)

    cluster.serve(SITE, binary=prefix / "bin/queuegate")
    assert_it_holds_the_quota(cluster, namespace)
