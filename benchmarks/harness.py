"""What `compare` itself costs, on an instance that is next to no work."""

import subprocess
from pathlib import Path
from time import perf_counter, sleep

import psutil
from processes import PUZZLESAT, puzzlesat
from tables import table

from puzzlesat.encoders.harness.compare import store

RUNS = 1000


def cost() -> str:
    puzzlesat("generate", "pyramid", depth=1, output="easy.in")
    results, megabytes = Path("harness.json"), {}
    command = f"compare pyramid easy.in --encoding binary --jobs 1 --repeat {RUNS} -o {results}"
    started = perf_counter()
    with subprocess.Popen([PUZZLESAT, *command.split()], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            done = results.read_bytes().count(b'\n{"run"') if results.exists() else 0
            if done < RUNS:
                megabytes[done] = psutil.Process(process.pid).memory_info().rss / 2**20
            sleep(0.1)
    overhead = perf_counter() - started - sum(row["seconds"] for row in store.read(str(results)).rows)
    early, late = (megabytes[min(megabytes, key=lambda done: abs(done - mark))] for mark in (100, RUNS))
    row = [f"{RUNS:,}", f"{overhead / RUNS:.3f} s", f"{early:.1f} MB", f"{late:.1f} MB"]
    return table(["runs", "cost of each", "memory at run 100", "memory at the last run"], [row])
