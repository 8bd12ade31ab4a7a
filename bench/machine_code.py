#!/usr/bin/env python3
"""Compares the machine code that Mesa's Radeon driver makes of spvmend's output and spirv-opt's.

The driver compiles for an RX 6800 and needs no GPU. Compute, vertex, mesh and fragment shaders
count, and only where spirv-opt's output is valid and the driver takes it.
"""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

from compare import CORPUS, PASSES, TARGET, find_modules, output_of

DXC_GENERATOR = 14
WORST_ROWS = 12
COLUMNS = ["Instructions", "VGPRs", "Scratch size"]

# What DXC runs after its front end. Without the last flag, the driver crashes on most heap shaders.
PEER_PASSES = [
    "--legalize-hlsl",
    "--descriptor-composite-scalar-replacement",
    "-O",
    "--spread-volatile-semantics",
    "--fix-opextinst-opcodes",
    "--trim-capabilities",
]

Cost = dict[str, float]


def measure(build: Path, command: list[object], module: Path, output: Path) -> Cost | None:
    """The driver's statistics for what the command makes of the module."""
    validator = ["spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout"]
    if output_of(*command, *TARGET, "--skip-validation", module, "-o", output) is None:
        return None
    if output_of(*validator, output) is None:
        return None
    printed = output_of(build / "test" / "gpu-compile", output) or ""
    rows = (line.split("\t") for line in printed.splitlines())
    return {name: float(value) for name, value in rows} or None


def report(costs: dict[Path, tuple[Cost, Cost]]) -> None:
    def ratios(name: str) -> dict[Path, float]:
        return {module: ours[name] / peer[name] for module, (ours, peer) in costs.items()}

    def totals(name: str) -> tuple[float, float]:
        return sum(c[0][name] for c in costs.values()), sum(c[1][name] for c in costs.values())

    instructions = ratios("Instructions")
    print(f"{'worst modules, ours/theirs':44}" + "".join(f"{name:>16}" for name in COLUMNS))
    for module in sorted(costs, key=lambda module: -instructions[module])[:WORST_ROWS]:
        ours, peer = costs[module]
        pairs = (f"{ours[name]:.0f}/{peer[name]:.0f}" for name in COLUMNS)
        print(f"{module.stem[-44:]:44}" + "".join(f"{pair:>16}" for pair in pairs))
    print(f"\n{len(costs)} modules")
    for name in ("Instructions", "VGPRs"):
        found = ratios(name).values()
        mean, worst = statistics.geometric_mean(found), max(found)
        print(f"  {name:14}{mean:.3f} of spirv-opt's, {worst:.2f} at worst")
    print("  Scratch       {:.0f} bytes against {:.0f}".format(*totals("Scratch size")))
    print("  Compiling     {:.2f} s against {:.2f}".format(*totals("Seconds")))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="modules, or folders of them")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--driver", type=Path, help="the driver's ICD manifest")
    parser.add_argument("--flags", default="", help="more flags for spvmend")
    options = parser.parse_args()
    installed = sorted(Path("/usr/share/vulkan/icd.d").glob("radeon_icd*.json"))
    driver = options.driver or next(iter(installed), None)
    if not driver:
        print("\nMachine code is not measured: install Mesa's Radeon driver, or name it in RADV.")
        return 0
    os.environ.update(
        VK_DRIVER_FILES=str(driver),
        RADV_FORCE_FAMILY="navi21",
        RADV_DEBUG="nocache",
        MESA_SHADER_CACHE_DISABLE="true",
    )

    print("\nmachine code for a Radeon RX 6800\n")
    spvmend, flags = options.build / "spvmend", options.flags.split()
    costs = {}
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "out.spv")
        for module in find_modules(parser, options.paths or [CORPUS / "renderer"]):
            from_dxc = int.from_bytes(module.read_bytes()[10:12], "little") == DXC_GENERATOR
            passes, peer_passes = (PASSES, PEER_PASSES) if from_dxc else (["-O"], ["-O"])
            peer = measure(options.build, ["spirv-opt", *peer_passes], module, output)
            if not peer:
                continue
            ours = measure(options.build, [spvmend, *passes, *flags], module, output)
            if not ours:
                sys.exit(f"{module}: spvmend gave no output that the driver takes")
            costs[module] = ours, peer
    if not costs:
        sys.exit(f"the driver {driver} compiled none of spirv-opt's modules")
    report(costs)
    return 0


if __name__ == "__main__":
    sys.exit(main())
