import pytest
from testbed import Cluster


@pytest.fixture(scope="session")
def shared_cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.fixture
def cluster(shared_cluster):
    """The one control plane, with no nodes, workloads or gate."""
    yield shared_cluster
    shared_cluster.reset()


@pytest.fixture(scope="class")
def class_cluster(shared_cluster):
    """Like `cluster`, for the tests of a class that share one gate."""
    yield shared_cluster
    shared_cluster.reset()


@pytest.fixture
def namespace(cluster):
    """A new gated namespace."""
    return cluster.add_namespace()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    started = getattr(item, "funcargs", {}).get("shared_cluster")
    if report.failed and started:
        report.sections += [("queuegate's log", gate.log()[-4000:]) for gate in started.gates]
    return report
