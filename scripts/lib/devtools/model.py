"""scripts/model: shares a range of seeds among one model test for each core."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from .build import JOBS, OPTIMISED

_TARGET = "tests/model_test"


def _play(seeds: range) -> bool:
    environment = {**os.environ, "QUEUEGATE_SEEDS": f"{seeds[0]}-{seeds[-1]}"}
    result = subprocess.run(
        [OPTIMISED.folder / _TARGET], env=environment, capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        print(f"--- seeds {seeds[0]} to {seeds[-1]}\n{result.stdout}{result.stderr}")
    return result.returncode == 0


def main(count: int, first: int) -> int:
    OPTIMISED.configure()
    OPTIMISED.compile(_TARGET)
    seeds, share = range(first, first + count), -(-count // JOBS)
    started = time.monotonic()
    with ThreadPoolExecutor(JOBS) as pool:
        passed = all(list(pool.map(_play, (seeds[at : at + share] for at in range(0, count, share)))))
    outcome = "passed" if passed else "FAILED"
    print(f"seeds {seeds[0]} to {seeds[-1]} {outcome} in {time.monotonic() - started:.0f} s")
    return int(not passed)


if __name__ == "__main__":
    try:
        sys.exit(main(*map(int, sys.argv[1:])))
    except RuntimeError as error:
        sys.exit(f"model: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
