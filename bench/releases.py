"""How soon a Job is released beside a long line, and how fast a long line is released."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from figures import Row
from rig import BENCH, CONNECTIONS, NAMESPACE, Rig, Sizes, bare_gate, require, seconds_of
from testbed import job, run
from testbed.line import HELD
from testbed.policies import queue, rule

_ROOM_FOR_ALL = "limits: [{max: {cpu: 1000000}, whenExceeded: wait}]"
_MATCHES = ('namespaces: ["team-{}-*"]', "queues: [queue-{}]", "users: [user-{}]", "namespaces: [lab-{}]")
_SITE_WIDE_RULES = 3
# Longer than the rest that follows a pass, so that each create meets an idle line.
_SECONDS_BETWEEN_CREATES = 0.7


def _policy(rules: int, line_room: int) -> str:
    def numbered(index: int) -> str:
        match = (
            "" if index < _SITE_WIDE_RULES else f"match: {{{_MATCHES[index % len(_MATCHES)].format(index)}}},"
        )
        return rule(f"rule-{index}", f"{match} {_ROOM_FOR_ALL}")

    line = queue("line", f"limits: [{{max: {{jobs: {line_room}}}, whenExceeded: wait}}]")
    return line + queue("free", _ROOM_FOR_ALL) + "".join(map(numbered, range(rules)))


def _store_jobs(rig: Rig, count: int) -> None:
    alice = rig.cluster.api("alice")
    jobs = (job(f"job-{index}", NAMESPACE, "line", cpu=1, wall_time=600) for index in range(count))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(alice.create, jobs))


def _create_and_await_release(rig: Rig) -> None:
    alice = rig.cluster.api("alice")
    stored = alice.create(job("probe-", NAMESPACE, "free", cpu=1, wall_time=600))["metadata"]
    require(HELD in stored["annotations"], "a new Job was not held")
    for event in alice.watch("Job", stored["resourceVersion"], NAMESPACE):
        metadata = event["object"]["metadata"]
        if metadata["name"] == stored["name"] and HELD not in metadata["annotations"]:
            return


def _time_to_release(rig: Rig, rules: int, repeats: int) -> float:
    rig.gate.set_policy(_policy(rules, 1))
    times = []
    for _ in range(repeats):
        time.sleep(_SECONDS_BETWEEN_CREATES)
        times.append(seconds_of(partial(_create_and_await_release, rig)))
    return statistics.median(times)


def _releases_a_second(rig: Rig, count: int) -> float:
    def released() -> float:
        return rig.gate.replicas[0].metric("queuegate_wait_duration_seconds_count")

    before = released()

    def empty_line() -> None:
        rig.gate.set_policy(_policy(0, count + 1))
        while released() < before + count:
            require(time.monotonic() < deadline, "the line did not empty")
            time.sleep(0.25)

    deadline = time.monotonic() + 900
    return count / seconds_of(empty_line)


def _patches_a_second(rig: Rig, count: int, note: str) -> float:
    url = rig.cluster.url + rig.cluster.admin.path("Job", namespace=NAMESPACE)
    options = ("-t1", f"-c{CONNECTIONS}", "-d900s", "--timeout=30s", "-s", BENCH / "annotate.lua")
    arguments = (rig.cluster.tokens["admin"], str(count), note)
    return count / seconds_of(lambda: run("wrk", *options, url, "--", *arguments, timeout=960))


def measure(sizes: Sizes) -> list[Row]:
    held, few, many = sizes.held_jobs, sizes.queues // 10, sizes.queues
    with bare_gate(_policy(0, 1)) as rig:
        _store_jobs(rig, held + 1)
        under_few, under_many = (_time_to_release(rig, rules, sizes.repeats) for rules in (few, many))
        ours = _releases_a_second(rig, held)
        gated = _patches_a_second(rig, held, "gated")
        rig.gate.stop()
        rig.set_gated(False)
        time.sleep(_SECONDS_BETWEEN_CREATES)
        ungated = _patches_a_second(rig, held, "ungated")
    return [
        Row(f"From create to release with {held:,} held, under {few:,} rules with limits", under_few, "s"),
        Row(f"The same under {many:,} rules, against that", under_many / under_few, "×", must=2, goal=1),
        Row(f"Releases of {held:,} Jobs at once", ours, "/s"),
        Row(
            "The time of a release, against a plain PATCH of the same Job",
            gated / ours,
            "×",
            must=2,
            goal=1.11,
        ),
        Row("The same against a PATCH that passes no webhook", ungated / ours, "×"),
    ]
