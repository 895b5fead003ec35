"""What scripts/demo shows."""

import fcntl
import os
import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import yaml
from testbed import ROOT, Cluster, Gate, job, queuegate_binary, run, wait_for

NAMESPACE = "team"
QUEUE = "team-user-queue"
IMAGE = "registry.example/train:1"
PRODUCT = "nvidia.com/gpu.product"
# Holds the process id of a demo that was kept, which locks it for as long as it runs.
KEPT = Path(os.environ["QUEUEGATE_CACHE"], "demo.pid")
STOP_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)


def say(text: str) -> None:
    print(f"\n==> {text}")


class Tour:
    """Runs commands as alice, in a folder of manifests. Fails if one does not do what was announced."""

    def __init__(self, cluster: Cluster, gate: Gate) -> None:
        self.folder = cluster.folder / "jobs"
        self.folder.mkdir()
        (self.folder / "site").symlink_to(gate.policy)
        self.kubeconfig = cluster.kubeconfig("alice", namespace=NAMESPACE)

    def write(self, name: str, queue: str | None = QUEUE, **shape: Any) -> str:
        manifest = job(name, queue=queue, image=IMAGE, cpu=2, memory="8Gi", **shape)
        file = f"{name.rstrip('-')}.yaml"
        (self.folder / file).write_text(yaml.safe_dump(manifest, sort_keys=False))
        return file

    def show(self, program: str, *arguments: str, expect: str) -> None:
        print(f"$ {program} {' '.join(arguments)}")
        env = {**os.environ, "KUBECONFIG": str(self.kubeconfig), "KUBECACHEDIR": str(self.folder / ".cache")}
        path = queuegate_binary() if program == "queuegate" else program
        result = run(path, *arguments, cwd=self.folder, env=env, check=False)
        output = result.stderr + result.stdout
        print(output, end="")
        if expect not in output:
            raise RuntimeError(f"expected to see {expect!r}")

    def create(self, file: str, expect: str) -> None:
        self.show("kubectl", "create", "-f", file, expect=expect)


def set_up(cluster: Cluster) -> Gate:
    say("Adding fake nodes (one with CPUs only, three with 8 A100s each) and the namespace 'team'")
    cluster.add_node("cpu-1")
    for name, size in (("a100-1", "40GB"), ("a100-2", "40GB"), ("a100-3", "80GB")):
        labels = {"nvidia.com/gpu.present": "true", PRODUCT: f"NVIDIA-A100-SXM4-{size}"}
        cluster.add_node(name, cpu=192, memory="890Gi", gpus=8, labels=labels)
    cluster.add_namespace(NAMESPACE)
    say("Installing the webhook with policies/gpu-service: a queue of 12 GPUs in each namespace")
    return cluster.serve(ROOT / "policies" / "gpu-service")


def show_around(cluster: Cluster, tour: Tour) -> None:
    say("A Job with no queue is refused, and told how to get one")
    tour.create(tour.write("no-queue", queue=None, gpus=1), expect="queue-missing")

    say("So is a Job that would wait for ever, here for a misspelt GPU")
    misspelt = tour.write("misspelt", gpus=1, node_selector={PRODUCT: "NVIDIA-A100-SXM4-40G"})
    tour.create(misspelt, expect="no-flavor")

    say("A good Job gets a flavor's node selector and a wall time, and its pod lands on an A100 node")
    tour.create(tour.write("train", gpus=8), expect="created")
    cluster.running_pods(NAMESPACE)
    columns = (
        r"USER:.metadata.annotations.queuegate\.io/user,FLAVOR:.metadata.annotations.queuegate\.io/flavors,"
        "NODE:.spec.nodeName,SELECTOR:.spec.nodeSelector"
    )
    tour.show("kubectl", "get", "pods", "-o", f"custom-columns={columns}", expect="gpu-a100")

    say("8 of the 12 GPUs are taken, so another 8 are over the quota")
    second = tour.write("second-", gpus=8)
    tour.create(second, expect="over-limit")

    say("Once the first Job has finished, there is room again")
    cluster.finish_job("train", NAMESPACE)
    probe = job("probe", NAMESPACE, QUEUE, image=IMAGE, gpus=8)
    wait_for(lambda: not cluster.admin.refusal(probe, dry_run=True), "the quota to be freed")
    tour.create(second, expect="created")

    say("In CI, queuegate check gives the same answers with no cluster")
    tour.show(
        "queuegate", "check", "--policy", "site", "-n", NAMESPACE, "no-queue.yaml", expect="queue-missing"
    )


def run_demo(afterwards: Callable[[Gate, Tour], None]) -> None:
    say("Starting etcd, kube-apiserver, the controller manager and the scheduler on loopback")
    with tempfile.TemporaryDirectory(prefix="queuegate-demo-") as folder, Cluster(Path(folder)) as cluster:
        gate = set_up(cluster)
        tour = Tour(cluster, gate)
        show_around(cluster, tour)
        afterwards(gate, tour)


def try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def stay_up(gate: Gate, tour: Tour, ready: int) -> None:
    say("The cluster stays up. Try it as alice:")
    print(f"""  export KUBECONFIG={tour.kubeconfig}
  export PATH={queuegate_binary().parent}:$PATH:{Path(sys.prefix, "bin")}
  kubectl create -f {tour.folder / "second.yaml"}
  queuegate queues

The policy to edit, which takes effect within 2 s: {gate.policy / "site.yaml"}
queuegate's log: {gate.replicas[0].log_file}
To stop it and clean up: scripts/demo --stop""")
    os.setsid()
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nothing, stream)
    os.write(ready, b"!")
    while True:
        signal.pause()


def keep() -> int:
    """Runs the demo in a child, which outlives this process to play the kubelet."""
    with KEPT.open("a") as lock:
        if not try_lock(lock):
            raise RuntimeError("a cluster is being kept already; end it with scripts/demo --stop")
        waiting, ready = os.pipe()
        if (child := os.fork()) == 0:
            KEPT.write_text(str(os.getpid()))
            run_demo(lambda gate, tour: stay_up(gate, tour, ready))
    os.close(ready)
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: os.kill(child, signal.SIGTERM))
    return 0 if os.read(waiting, 1) else os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def stop() -> None:
    with KEPT.open("a") as lock:
        if try_lock(lock):
            print("No cluster is being kept.")
            return
        os.kill(int(KEPT.read_text()), signal.SIGTERM)
        wait_for(lambda: try_lock(lock), "the demo to stop")
    print("Stopped the cluster and removed its files.")


def interrupt_once(*_: object) -> None:
    """A second signal must not cut the cleaning up short."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def main(arguments: list[str]) -> int:
    for number in STOP_SIGNALS:
        signal.signal(number, interrupt_once)
    if arguments == ["--keep"]:
        return keep()
    if arguments == ["--stop"]:
        stop()
    else:
        run_demo(lambda *_: say("Cleaning up. To try it yourself: scripts/demo --keep"))
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (RuntimeError, OSError) as error:
        sys.exit(f"demo: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
