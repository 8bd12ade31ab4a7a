#!/usr/bin/env python3
"""Measures spvmend beside spirv-opt, in turn on each module. `make bench` builds what it needs.

Times are the least CPU time of a few runs. A module counts towards a ratio only where both tools
succeed, and towards size only where both outputs are valid.
"""

import argparse
import itertools
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import chart

CORPUS = Path(__file__).resolve().parent.parent / "test" / "corpus" / "built"
PASSES = ["--legalize-hlsl", "-O"]
TARGET = ["--target-env=vulkan1.3", "--scalar-block-layout"]
NOT_CODE = re.compile(r"Op(No)?Line|OpExtInst\w* \S+ \S+ Debug")


@dataclass
class Figures:
    """What one tool does with one module. 0 where it fails."""

    seconds: float = 0
    megabytes: float = 0
    validated_seconds: float = 0
    library_seconds: float = 0
    checked_seconds: float = 0  # the peer has no --check, so this is its plain run
    instructions: int = 0
    size: int = 0


@dataclass
class Row:
    module: Path
    ours: Figures
    peer: Figures


def output_of(*command: object) -> str | None:
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
    return result.stdout if result.returncode == 0 else None


def best_run(build: Path, *command: object) -> tuple[float, float]:
    """Seconds and megabytes of the fastest of up to five runs."""
    runs: list[tuple[float, float]] = []
    while len(runs) < 5 and sum(seconds for seconds, _ in runs) < 0.5:
        printed = output_of(build / "bench" / "measure", *command)
        if printed is None:
            return 0, 0
        seconds, kilobytes = map(float, printed.split())
        runs.append((seconds, kilobytes / 1024))
    return min(runs)


def count_code(module: Path) -> int:
    """The instructions inside functions, without debug information."""
    listing = output_of("spirv-dis", "--raw-id", module) or ""
    lines = itertools.dropwhile(lambda line: " = OpFunction " not in line, listing.splitlines())
    return sum(not NOT_CODE.search(line) for line in lines)


def measure(build: Path, program: Path, module: Path, output: Path) -> Figures:
    command = [program, *PASSES, *TARGET, module, "-o", output]
    figures = Figures(validated_seconds=best_run(build, *command)[0])
    figures.seconds, figures.megabytes = best_run(build, *command, "--skip-validation")
    figures.checked_seconds = figures.validated_seconds
    if program.name == "spvmend":
        figures.checked_seconds = best_run(build, *command, "--check")[0]
    in_process = output_of(build / "bench" / "in-process", program.name, module, *PASSES)
    figures.library_seconds = float(in_process or 0)
    validator = ["spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout"]
    if figures.seconds and output_of(*validator, output) is not None:
        figures.instructions, figures.size = count_code(output), output.stat().st_size
    return figures


def print_row(row: Row) -> None:
    def pair(figure: Callable[[Figures], float], decimals: int) -> str:
        values = (figure(row.ours), figure(row.peer))
        return "".join(f"{value:9.{decimals}f}" if value else f"{'-':>9}" for value in values)

    name = f"{row.module.parent.name}/{row.module.stem}"
    print(
        f"{name[:32]:32}{row.module.stat().st_size / 1000:7.0f}{pair(lambda f: f.seconds * 1e3, 1)}"
        f"{pair(lambda f: f.megabytes, 1)}{pair(lambda f: f.instructions, 0)}",
        flush=True,
    )


def print_summary(name: str, rows: list[Row]) -> None:
    def pairs(figure: Callable[[Figures], float]) -> list[tuple[float, float]]:
        return [both for row in rows if all(both := (figure(row.ours), figure(row.peer)))]

    def speed(title: str, figure: Callable[[Figures], float]) -> None:
        if found := pairs(figure):
            ours, peer = (sum(column) * 1e3 for column in zip(*found, strict=True))
            totals = f"{ours:.1f} ms against {peer:.0f} ms"
            print(f"  {title:26}{peer / ours:7.1f} times as fast: {totals}, {len(found)} modules")

    def share(title: str, figure: Callable[[Figures], float]) -> None:
        if ratios := [ours / peer for ours, peer in pairs(figure)]:
            mean, worst = statistics.geometric_mean(ratios), max(ratios)
            print(
                f"  {title:26}{mean:7.3f} of spirv-opt's, {worst:.2f} at worst, {len(ratios)} modules"
            )

    print(f"\n{name}")
    speed("command, validation off", lambda f: f.seconds)
    speed("command, validation on", lambda f: f.validated_seconds)
    speed("library, validation off", lambda f: f.library_seconds)
    speed("command, with --check", lambda f: f.checked_seconds)
    share("peak memory", lambda f: f.megabytes)
    share("instructions", lambda f: f.instructions)
    share("bytes", lambda f: f.size)


def write_chart(path: Path, rows: list[Row]) -> None:
    def points(tool: Callable[[Row], Figures]) -> chart.Points:
        done = [row for row in rows if tool(row).seconds]
        return [(row.module.stat().st_size / 1000, tool(row).seconds * 1e3) for row in done]

    series = {"spvmend": points(lambda row: row.ours), "spirv-opt": points(lambda row: row.peer)}
    title = f"Time against module size: {' '.join(PASSES)} --skip-validation, whole process"
    path.write_text(chart.draw(title, series), encoding="utf-8")


def find_modules(parser: argparse.ArgumentParser, paths: list[Path]) -> list[Path]:
    modules = [
        m for path in paths for m in (sorted(path.rglob("*.spv")) if path.is_dir() else [path])
    ]
    if not modules or not all(module.is_file() for module in modules):
        parser.error("each path must be a module, or a folder that holds .spv files")
    return modules


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="modules, or folders of them")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--chart", type=Path, help="write an SVG of time against size here")
    options = parser.parse_args()
    paths = options.paths or [CORPUS / suite for suite in ("renderer", "debug", "growth")]
    modules = find_modules(parser, paths)

    print(f"spvmend, and spirv-opt as the peer, with {' '.join(PASSES)}\n")
    titles = ["ms", "peer ms", "MB", "peer MB", "code", "peer"]
    print(f"{'module':32}{'KB':>7}" + "".join(f"{title:>9}" for title in titles))
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for module in modules:
            ours, peer = (
                measure(options.build, program, module, Path(scratch, "out.spv"))
                for program in (options.build / "spvmend", Path("spirv-opt"))
            )
            rows.append(Row(module, ours, peer))
            print_row(rows[-1])
    for folder, group in itertools.groupby(rows, lambda row: row.module.parent):
        print_summary(folder.resolve().name, list(group))
    if options.chart:
        write_chart(options.chart, rows)
    invalid = [str(row.module) for row in rows if not row.ours.size]
    if invalid:
        print("\nspvmend gave no valid output for:", *invalid, sep="\n  ", file=sys.stderr)
    return int(bool(invalid))


if __name__ == "__main__":
    sys.exit(main())
