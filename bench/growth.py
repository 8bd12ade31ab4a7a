#!/usr/bin/env python3
"""Measures how spvmend's cost grows when a module grows tenfold, along each axis of axes.py.

Linear work gives a ratio near 10, and quadratic work one near 100. The ratio is the greater of
time's and peak memory's. A time is the least CPU time of a few runs, less that of an empty shader.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from axes import AXES, Assembly, Axis
from compare import best_run

# Shorter times are mostly noise, and would make the ratio meaningless.
SHORTEST_SECONDS = 0.003


def compile_module(axis: Axis, size: int, module: Path) -> None:
    text = axis.source(size)
    is_glsl = text.startswith("#version")
    source = module.with_suffix(".comp" if is_glsl else ".spvasm")
    source.write_text(text, encoding="utf-8")
    compiler = ["glslang", "-V", "--quiet", *axis.glslang.split()] if is_glsl else ["spirv-as"]
    subprocess.run([*compiler, "--target-env", "vulkan1.3", source, "-o", module], check=True)


def cost(build: Path, axis: Axis, size: int, module: Path) -> tuple[float, float]:
    """Seconds and megabytes, which are 0 if the run fails."""
    if not module.exists():
        compile_module(axis, size, module)
    command = [build / "spvmend", "--skip-validation", *axis.flags.split(), module]
    return best_run(build, *command, "-o", module.with_suffix(".out"))


def measure_axes(build: Path, names: list[str], folder: Path) -> bool:
    """Prints a row for each axis, and returns whether every run succeeded."""
    start, _ = cost(build, Axis(0, lambda _: str(Assembly())), 0, folder / "empty.spv")
    print(f"{'axis':30}{'size':>6}{'ms':>8}{'10x ms':>9}{'10x MB':>8}{'ratio':>7}")
    ratios = []
    for name in names:
        axis = AXES[name]
        (small, small_memory), (large, large_memory) = (
            cost(build, axis, size, folder / f"{name}-{size}.spv")
            for size in (axis.size, 10 * axis.size)
        )
        if not small or not large:
            print(f"{name:30}{axis.size:6}  fails", flush=True)
            continue
        small, large = small - start, large - start
        ratios.append(max(large / max(small, SHORTEST_SECONDS), large_memory / small_memory))
        times = f"{small * 1e3:8.1f}{large * 1e3:9.1f}"
        print(f"{name:30}{axis.size:6}{times}{large_memory:8.0f}{ratios[-1]:7.1f}", flush=True)
    print(f"\nworst {max(ratios, default=0):.1f}, over {len(ratios)} axes")
    return len(ratios) == len(names)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("axes", nargs="*", help="the axes to measure; all by default")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--keep", type=Path, help="keep the modules in this folder, and reuse them")
    options = parser.parse_args()
    if unknown := [name for name in options.axes if name not in AXES]:
        parser.error(f"there is no axis {unknown[0]}; there are: {' '.join(AXES)}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        return int(not measure_axes(options.build, options.axes or list(AXES), folder))


if __name__ == "__main__":
    sys.exit(main())
