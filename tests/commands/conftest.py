import pytest


@pytest.fixture(autouse=True)
def no_cluster(monkeypatch, tmp_path):
    """Keeps every command away from the developer's own cluster and colour settings."""
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("KUBECONFIG", "KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
