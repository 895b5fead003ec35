"""Plays the kubelet of every node: bound pods run, end and go away."""

import contextlib
import http.client
import threading
import time
from datetime import UTC, datetime

from .api import Api, ApiError, Object

# The pod succeeds after this many seconds. Without it, it runs until it is finished or deleted.
RUN_SECONDS = "testbed.queuegate.io/run-seconds"
# Once deleted, the pod stays Terminating until it is finished.
LINGER = "testbed.queuegate.io/linger"

_API_FAILURES = (ApiError, OSError, http.client.HTTPException, ValueError)


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _status(pod: Object, phase: str) -> Object:
    running = phase == "Running"
    started = pod["status"].get("startTime") or _now()
    exit_code = 0 if phase == "Succeeded" else 1
    state = (
        {"running": {"startedAt": started}}
        if running
        else {"terminated": {"exitCode": exit_code, "startedAt": started, "finishedAt": _now()}}
    )
    return {
        "phase": phase,
        "startTime": started,
        "conditions": [
            {"type": kind, "status": str(holds), "lastTransitionTime": _now()}
            for kind, holds in (("PodScheduled", True), ("Ready", running))
        ],
        "containerStatuses": [
            {
                "name": container["name"],
                "image": container["image"],
                "imageID": "",
                "ready": running,
                "restartCount": 0,
                "state": state,
                "resources": container.get("resources", {}),
            }
            for container in pod["spec"]["containers"]
        ],
    }


class Kubelet:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._stopped = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def finish(self, pod: Object, phase: str = "Succeeded") -> None:
        self._set_phase(pod, phase)

    def finish_after(self, pod: Object, seconds: float) -> None:
        timer = threading.Timer(seconds, self._finish_if_there, [pod])
        timer.daemon = True
        timer.start()

    def _run(self) -> None:
        while not self._stopped.is_set():
            with contextlib.suppress(*_API_FAILURES):
                self._list_and_watch()
            time.sleep(0.5)

    def _list_and_watch(self) -> None:
        pods = self._api.request("GET", self._api.path("Pod"))
        for pod in pods["items"]:
            self._tend(pod)
        for event in self._api.watch("Pod", pods["metadata"]["resourceVersion"]):
            if self._stopped.is_set() or event.get("type") not in ("ADDED", "MODIFIED", "DELETED"):
                return
            if event["type"] != "DELETED":
                self._tend(event["object"])

    def _tend(self, pod: Object) -> None:
        if not pod["spec"].get("nodeName"):
            return
        # The pod may be gone by now; if it has only changed, another event follows.
        with contextlib.suppress(ApiError):
            if "deletionTimestamp" in pod["metadata"]:
                self._terminate(pod)
            elif pod["status"]["phase"] == "Pending":
                self._start(pod)

    def _start(self, pod: Object) -> None:
        running = self._set_phase(pod, "Running", resourceVersion=pod["metadata"]["resourceVersion"])
        if seconds := pod["metadata"].get("annotations", {}).get(RUN_SECONDS):
            self.finish_after(running, float(seconds))

    def _finish_if_there(self, pod: Object) -> None:
        with contextlib.suppress(*_API_FAILURES):
            self.finish(pod)

    def _terminate(self, pod: Object) -> None:
        metadata = pod["metadata"]
        if pod["status"]["phase"] in ("Succeeded", "Failed"):
            if metadata.get("deletionGracePeriodSeconds"):
                self._api.delete(
                    "Pod",
                    metadata["name"],
                    metadata["namespace"],
                    gracePeriodSeconds=0,
                    preconditions={"uid": metadata["uid"]},
                )
        elif LINGER not in metadata.get("annotations", {}):
            self._set_phase(pod, "Failed")

    def _set_phase(self, pod: Object, phase: str, **preconditions: str) -> Object:
        metadata = pod["metadata"]
        patch = {"metadata": {"uid": metadata["uid"], **preconditions}, "status": _status(pod, phase)}
        return self._api.patch("Pod", metadata["name"], metadata["namespace"], patch, subresource="status")
