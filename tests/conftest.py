import signal

import pytest
from testbed import queuegate_binary, run


def pytest_configure():
    # Fixtures then stop their servers when the run is terminated, as they do on Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.fixture
def queuegate(tmp_path):
    """Runs the binary in tmp_path, and leaves the exit status for the test to judge."""

    def invoke(*arguments, **options):
        return run(queuegate_binary(), *arguments, **{"check": False, "cwd": tmp_path, **options})

    return invoke
