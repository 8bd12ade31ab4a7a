#!/usr/bin/env python3
"""Measures whole runs of spvmend on small modules, beside an empty C program.

usage: startup.py SPVMEND MODULE...

Each figure is the mean over the modules of the least CPU time in a few runs. Modules that spvmend
refuses are left out.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

FLAGS = ["--legalize-hlsl", "-O", "--target-env=vulkan1.3", "--scalar-block-layout"]
RUNS = 10


def cost(command: list[str]) -> tuple[float, int]:
    """CPU milliseconds and page faults."""
    _, _, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    return (usage.ru_utime + usage.ru_stime) * 1e3, usage.ru_minflt


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    rows: dict[str, list[tuple[float, int]]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        empty = str(Path(scratch, "empty"))
        subprocess.run(["cc", "-O2", "-xc", "-", "-o", empty], input=b"int main() {}", check=True)
        for module in sys.argv[2:]:
            usual = [sys.argv[1], *FLAGS, module, "-o", str(Path(scratch, "out.spv"))]
            if subprocess.run(usual, stderr=subprocess.DEVNULL, check=False).returncode:
                continue
            commands = {
                "empty C program": [empty],
                "validation off": [*usual, "--skip-validation"],
                "validation on": usual,
            }
            for name, command in commands.items():
                rows.setdefault(name, []).append(min(cost(command) for _ in range(RUNS)))
    if not rows:
        sys.exit("spvmend refuses all of the modules")

    base = statistics.mean(time for time, _ in rows["empty C program"])
    for name, costs in rows.items():
        time, faults = (statistics.mean(column) for column in zip(*costs, strict=True))
        print(f"{name:16}{time:6.2f} ms{time / base:6.1f} times{faults:6.0f} page faults")


if __name__ == "__main__":
    main()
