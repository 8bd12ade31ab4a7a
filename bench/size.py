#!/usr/bin/env python3
"""Compares the bytes that -Os gives with those that spirv-opt's -Os gives, for each path.

Modules that DXC made are legalized first. A module counts only if both tools succeed.
"""

import argparse
import statistics
import struct
import subprocess
from pathlib import Path

from compare import find_modules

DXC_GENERATOR = 14


def size_after(program: Path | str, module: Path) -> int:
    """It is 0 if the program fails."""
    (generator,) = struct.unpack_from("<H", module.read_bytes(), 10)
    legalize = ["--legalize-hlsl"] if generator == DXC_GENERATOR else []
    command = [str(program), *legalize, "-Os", "--skip-validation", str(module), "-o", "-"]
    result = subprocess.run(command, capture_output=True, check=False)
    return len(result.stdout) if result.returncode == 0 else 0


def print_row(name: str, sizes: list[tuple[int, int]]) -> None:
    if not sizes:
        print(f"{name}: no module that both tools take")
        return
    shares = [ours / theirs for ours, theirs in sizes]
    total = sum(ours for ours, _ in sizes) / sum(theirs for _, theirs in sizes)
    print(
        f"{name}: {len(sizes)} modules, all bytes {total:.2f}, "
        f"geometric mean {statistics.geometric_mean(shares):.2f}, worst {max(shares):.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the spvmend command")
    parser.add_argument("paths", nargs="+", type=Path, help="modules, or folders of them")
    options = parser.parse_args()
    every: list[tuple[int, int]] = []
    for path in options.paths:
        modules = find_modules(parser, [path])
        sizes = [(size_after(options.program, m), size_after("spirv-opt", m)) for m in modules]
        sizes = [pair for pair in sizes if all(pair)]
        print_row(str(path), sizes)
        every += sizes
    print_row("all", every)


if __name__ == "__main__":
    main()
