#!/usr/bin/env python3
"""Measures one variant of an ubershader beside re-spirv. `make bench` builds what it needs.

Each time is the least of several processes. re-spirv's program makes one variant and exits, so the
column to compare it with is our first variant, which is as cold.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# re-spirv's program has these values for constants 0 to 4 built in.
VALUES = [3356565624, 1584128, 4229999620, 4279211007, 747626510]
PROCESSES = 15
# The flag of the context that prepares, and of the one that specializes.
ROUTES = {
    "spvmend": ("", ""),
    "spvmend, prepared with -O": ("-O", ""),
    "spvmend, and -O on the variant": ("-O", "-O"),
}


def output_of(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


def print_row(name: str, runs: list[list[float]], variant: Path) -> None:
    output_of("spirv-val", "--scalar-block-layout", variant)
    times = "".join(f"{min(column):10.3f}" for column in zip(*runs, strict=True))
    print(f"{name:32}{variant.stat().st_size:10}{times}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--peer", type=Path, help="re-spirv's command-line program")
    default = Path(__file__).with_name("ubershader.spv")
    parser.add_argument("module", nargs="?", type=Path, default=default)
    options = parser.parse_args()

    print(f"\nOne variant of {options.module.name}, {options.module.stat().st_size} bytes\n")
    titles = ["bytes", "once, ms", "first, ms", "later, ms"]
    print(" " * 32 + "".join(f"{title:>10}" for title in titles))
    with tempfile.TemporaryDirectory() as scratch:
        variant = Path(scratch, "variant.spv")
        for name, flags in ROUTES.items():
            command = [
                options.build / "bench" / "variant",
                options.module,
                variant,
                *flags,
                *VALUES,
            ]
            printed = [output_of(*command).split() for _ in range(PROCESSES)]
            print_row(name, [[float(word) * 1e3 for word in words] for words in printed], variant)
        if options.peer:
            texts = [output_of(options.peer, options.module, variant) for _ in range(PROCESSES)]
            printed = [re.findall(r"time: ([\d.]+) ms", text) for text in texts]
            print_row("re-spirv", [[float(word) for word in words] for words in printed], variant)
    return 0


if __name__ == "__main__":
    sys.exit(main())
