"""`queuegate import slurm`, a maui.cfg beside qmgr's output, and Slurm's way of writing times."""

import json
import re

import pytest
import yaml
from testbed import ROOT, job
from testbed.policies import queue

SAMPLES = ROOT / "tests" / "data" / "import"
SITE = [SAMPLES / name for name in ("slurm.conf", "slurm-accounts.cfg", "slurm-qos.txt")]
PBS_QUEUE = "create queue main\nset queue main enabled = True\nset queue main started = True\n"


@pytest.fixture
def imported(queuegate, tmp_path):
    """Imports paths and texts into site.yaml, which must lint clean. Gives its specs and the warnings."""

    def run_import(form, *sources):
        paths = [
            tmp_path / f"input-{index}" if isinstance(each, str) else each
            for index, each in enumerate(sources)
        ]
        for path, source in zip(paths, sources, strict=True):
            if isinstance(source, str):
                path.write_text(source)
        result = queuegate("import", form, *paths)
        assert result.returncode == 0, result.stderr
        (tmp_path / "site.yaml").write_text(result.stdout)
        assert queuegate("lint", "site.yaml").stdout == "no problems found\n"
        documents = list(yaml.safe_load_all(result.stdout))
        assert all(re.fullmatch(r"[a-z0-9.-]+", item["metadata"]["name"]) for item in documents)
        return {
            f"{item['kind']} {item['metadata']['name']}": item.get("spec") for item in documents
        }, result.stderr

    return run_import


@pytest.fixture
def decide(queuegate):
    """Submits Jobs one after another, and gives the last one's verdict, or the codes of its refusal."""

    def run_check(*jobs, user="carol", namespace="team"):
        flags = f"--policy site.yaml -n {namespace} --as {user} --together -o json".split()
        last = json.loads(queuegate("check", *flags, "-", stdin="\n".join(map(json.dumps, jobs))).stdout)[
            "results"
        ][-1]
        errors = {finding["code"] for finding in last["findings"] if finding["severity"] == "error"}
        return " ".join(sorted(errors)) or last["verdict"]

    return run_check


def to(partition=None, **shape):
    return job("job-", queue=partition, **shape)


def test_partitions_become_queues_with_flavors(imported, decide):
    specs, warnings = imported("slurm", SITE[0])
    assert specs["Settings site"]["defaultQueue"] == "batch"
    assert specs["Flavor milan"] == {
        "nodeLabels": {"milan": "true"},
        "maxPerPod": {"cpu": 32, "memory": "250Gi", "nvidia.com/gpu": 0},
    }
    assert specs["Flavor a100"]["maxPerPod"] == {"cpu": 64, "memory": "250Gi", "nvidia.com/gpu": 4}
    assert specs["Flavor debug-milan"]["nodeLabels"] == {"milan": "true", "partition-debug": "true"}
    assert specs["Queue staff-only"]["flavors"] == ["milan", "a100"]
    assert [specs[f"Queue {name}"]["defaults"]["wallTime"] for name in ("batch", "debug", "gpu")] == [
        "1h",
        "30m",
        "3d",
    ]

    # Age is worth four times the fair share, the factor of gpu twice, and a tier more than both.
    assert specs["Queue batch"]["ageing"] == {"every": "24h", "max": 4}
    assert [specs[f"Queue {name}"].get("priority", 0) for name in ("batch", "gpu", "debug")] == [0, 2, 7]
    assert specs["CostModel billing"]["prices"] == {"cpu": 1, "memory": "0.25", "nvidia.com/gpu": 16}

    assert decide(to(wall_time=3 * 86400, parallelism=8)) == "allow"
    assert decide(to(wall_time=3 * 86400 + 1)) == decide(to(parallelism=9)) == "requirement"
    assert decide(to(gpus=1)) == "never-fits"
    assert decide(to("gpu", gpus=4), namespace="science") == "allow"
    assert decide(to("gpu", gpus=4)) == "queue-unknown"
    assert decide(to("Staff_Only")) == "access-denied"
    assert decide(to("old")) == "queue-paused"
    licensed = to(annotations={"queuegate.io/resources": "license/solver=3"})
    assert [decide(*[licensed] * count) for count in (1, 2)] == ["allow", "hold"]
    for setting in (
        "PreemptType",
        "PriorityWeightJobSize",
        "DefMemPerCPU",
        "SlurmctldHost",
        "a node's Weight",
        "QOS=tiny",
    ):
        assert setting in warnings


def test_accounts_become_namespaces_with_limits_shares_and_budgets(imported, decide):
    specs, warnings = imported("slurm", *SITE)
    settings = specs["Settings site"]
    assert settings["admins"] == {"users": ["bob"]}
    assert settings["fairShare"] == {
        "by": ["namespace", "user"],
        "halfLife": "14d",
        "costModel": "billing",
        "shares": {"vision": 40, "speech-lab": 20, "team": 40},
    }
    assert specs["NamespaceRule shares"] == {"shares": {"alice": 3, "bob": 1, "carol": 1}}
    assert specs["Budget account-team-cpu-hours"]["windows"] == [{"amount": 100, "duration": "month"}]
    assert "the account speech_lab becomes the namespace speech-lab" in warnings
    assert "gres/gpu:a100=4" in warnings
    assert "QOS long: Priority=10" in warnings

    assert [decide(*[to()] * count) for count in (2, 3)] == ["allow", "hold"]
    assert [decide(*[to()] * count, user="alice") for count in (3, 4)] == ["allow", "hold"]
    assert [decide(to(cpu=5), user=user) for user in ("carol", "bob")] == ["allow", "requirement"]
    # This Job costs more than two months' budget, so it is refused even on the last day of a month.
    assert decide(to(cpu=5, parallelism=2, wall_time=21 * 3600)) == "over-budget"
    across = [job("a", "vision", "gpu", gpus=4), job("b", "speech-lab", "gpu", gpus=3)]
    assert decide(*across) == "hold"

    def with_qos(name, **shape):
        return to(labels={"qos": name}, **shape)

    assert decide(to(cpu=32, parallelism=5), namespace="vision") == "requirement"
    assert decide(with_qos("long", cpu=32, parallelism=5), namespace="vision") == "allow"
    assert decide(with_qos("long")) == decide(with_qos("made-up"), namespace="vision") == "requirement"
    assert [decide(*[to("debug")] * count, namespace="vision") for count in (1, 2, 3)] == [
        "allow",
        "hold",
        "over-limit",
    ]


def test_limits_that_slurm_ignores_are_left_out(imported):
    conf = SITE[0].read_text().replace("associations,limits,qos", "associations")
    specs, warnings = imported("slurm", conf, *SITE[1:])
    assert [name for name in specs if name.startswith(("Rule", "Budget"))] == ["Rule licenses"]
    assert "Slurm ignores them too" in warnings


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("90", "1h30m"),
        ("10:01", "11m"),
        ("36:00:00", "36h"),
        ("2-12", "2d12h"),
        ("1-0:30", "24h30m"),
        ("infinite", None),
    ],
)
def test_slurms_times(imported, written, meant):
    specs, _ = imported("slurm", f"nodename = n1\r\npartitionname=p Nodes=n1 maxtime = {written}\r\n")
    assert specs["Queue p"].get("require", {}).get("wallTime", {}).get("max") == meant


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("ClusterName=x\n", "defines no partition"),
        ("PartitionName=p Nodes=n[1-\n", "<stdin>:1: error: the list of hosts"),
        ("NodeName=n[1-1000][1-1000]\nPartitionName=p\n", "more than 200000"),
        ("PartitionName=p\nPartitionName=p\n", "<stdin>:2"),
        ("PartitionName=p\u00a0Default=YES\n", "no-break space"),
        ('PartitionName="p Default=YES"\n', "is not one name"),
        ("PartitionName=p MaxTime=3d\n", "is not a time"),
        ("      Name   Priority\n---------- ----------\n    normal          0\n", "sacctmgr -P show qos"),
        ("normal|0|\nlong|1|\n", "with its heading"),
        ("Cluster - 'c'\nParent - 'absent'\n", "<stdin>:2: error: the account absent"),
    ],
)
def test_bad_input_gives_no_policy(queuegate, text, cause):
    result = queuegate("import", "slurm", "-", stdin=text)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_maui_gives_the_order_and_the_standing_reservations(imported):
    specs, warnings = imported("qmgr", PBS_QUEUE, SAMPLES / "maui.cfg")
    assert specs["Queue main"] == {"waitForNodes": True, "priority": 50, "ageing": {"every": "1h"}}
    assert specs["Settings site"]["fairShare"] == {"by": ["user"], "halfLife": "24h", "shares": {"ann": 2.5}}
    assert specs["Reservation course"] == {
        "every": "Mon,Thu 14:00",
        "duration": "2h30m",
        "resources": {"cpu": 32},
        "for": {"groups": ["students"]},
    }
    assert specs["Reservation nights"] == {
        "every": "22:00",
        "duration": "8h",
        "nodeSelector": {"reservation-nights": "true"},
        "for": {"queues": ["main"]},
    }
    assert re.findall(r"warning: (.*) is not carried over", warnings) == [
        "SERVERHOST=head.example",
        "USERCFG[ann]: MAXIJOB=4",
        "SRCFG[short]",
    ]


def test_qmgr_carries_job_wide_resources_over(imported, decide):
    imported(
        "qmgr",
        PBS_QUEUE
        + "create resource solver\nset resource solver type = long\nset resource solver flag = q\n"
        + "set server resources_available.solver = 4\nset queue main resources_max.solver = 3\n",
    )

    def taking(count):
        return to("main", parallelism=5, annotations={"queuegate.io/resources": f"pbs/solver={count}"})

    assert [decide(taking(3)), decide(taking(4)), decide(taking(3), taking(2))] == [
        "allow",
        "requirement",
        "hold",
    ]


def test_a_policy_takes_slurms_days_and_lint_doubts_bare_minutes(queuegate):
    policy = queue(
        "main", "defaults: {wallTime: 30, ttl: 30}, require: {wallTime: {min: 20s, max: 3-00:00:00}}"
    )
    assert re.findall(r"warning: (.*)", queuegate("lint", "-", stdin=policy).stdout) == [
        "the wall time 30 is in seconds, and not in minutes as in Slurm"
    ]
    assert (
        queuegate("lint", "-", stdin=policy.replace("wallTime: 30", "wallTime: 1-12")).stdout
        == "no problems found\n"
    )
    assert (
        "breaks the require"
        in queuegate("lint", "-", stdin=policy.replace("wallTime: 30", "wallTime: 3-0:01")).stdout
    )


def test_a_table_of_qos_may_have_empty_rows_but_needs_its_heading_first(queuegate, tmp_path):
    (tmp_path / "slurm.conf").write_text(
        "AccountingStorageEnforce=limits,qos\nNodeName=n1 CPUs=4\nPartitionName=main Nodes=n1 QOS=short\n"
    )
    table = "Name|MaxWall\nshort|01:00:00\n"

    def imported(text):
        return queuegate("import", "slurm", "slurm.conf", "-", stdin=text)

    assert "1h" in imported(table).stdout
    assert imported(table + "|\n").stdout == imported(table).stdout
    assert (
        "<stdin>:1: error: the table's first line is not a heading" in imported("Our QOS|\n" + table).stderr
    )
