"""The work that a release build is profiled on."""

from devtools.training import train
from testbed import queuegate_binary


def test_training_serves_checks_and_replays_under_the_sample_policies(tmp_path):
    calls = tmp_path / "calls"
    noting = tmp_path / "queuegate"
    noting.write_text(f'#!/bin/sh\necho "$1" >>"{calls}"\nexec "{queuegate_binary()}" "$@"\n')
    noting.chmod(0o755)
    train(noting, jobs_per_site=12)
    each_policy = ["serve", "check", "check"]
    assert calls.read_text().split() == each_policy + 2 * [*each_policy, "replay"]
