#!/usr/bin/env python3
"""Counts what --link-stages saves over -O alone.

usage: linking.py SPVMEND FOLDER...

A pipeline is the files NAME.STAGE.spv that share a folder and a NAME. Each FOLDER gets a row.
"""

import struct
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

STAGES = {".vert", ".tesc", ".tese", ".geom", ".task", ".mesh", ".frag"}
OP_FUNCTION, OP_VARIABLE, STORAGE_OUTPUT = 54, 59, 3


def measure(modules: list[Path]) -> Counter[str]:
    """The instructions within functions, the output variables and the bytes."""
    totals: Counter[str] = Counter()
    for module in modules:
        data = module.read_bytes()
        words, at, in_code = struct.unpack(f"<{len(data) // 4}I", data), 5, False
        totals["bytes"] += len(data)
        while at < len(words):
            op = words[at] & 0xFFFF
            in_code |= op == OP_FUNCTION
            totals["instructions"] += in_code
            totals["outputs"] += op == OP_VARIABLE and words[at + 3] == STORAGE_OUTPUT
            at += words[at] >> 16
    return totals


def optimized(spvmend: str, modules: list[Path], *flags: str) -> Counter[str] | None:
    with tempfile.TemporaryDirectory() as folder:
        command = [spvmend, "-O", *flags, f"--output-dir={folder}", *map(str, modules)]
        if subprocess.run(command, check=False).returncode != 0:
            return None
        return measure(list(Path(folder).iterdir()))


def report(spvmend: str, folder: Path) -> str:
    pipelines: defaultdict[Path, list[Path]] = defaultdict(list)
    for module in sorted(folder.rglob("*.spv")):
        if module.with_suffix("").suffix in STAGES:
            pipelines[module.with_suffix("").with_suffix("")].append(module)
    pairs = [
        (optimized(spvmend, modules), optimized(spvmend, modules, "--link-stages"))
        for modules in pipelines.values()
        if len(modules) > 1
    ]
    done = [(alone, linked) for alone, linked in pairs if alone and linked]
    if not done:
        return f"{folder}: no pipeline links"
    changes = sorted(linked["instructions"] / alone["instructions"] for alone, linked in done)
    totals = (
        f"{kind} {sum(a[kind] for a, _ in done)} -> {sum(b[kind] for _, b in done)}"
        for kind in ("instructions", "outputs", "bytes")
    )
    return (
        f"{folder}: {len(done)} of {len(pairs)} pipelines link, "
        f"{sum(change < 1 for change in changes)} shrink; {', '.join(totals)}; "
        f"instructions at best {changes[0]:.2f}, at worst {changes[-1]:.2f}"
    )


if __name__ == "__main__":
    for name in sys.argv[2:]:
        print(report(sys.argv[1], Path(name)))
