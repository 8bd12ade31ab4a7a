#!/usr/bin/env python3
"""Times the whole of `glslc -O` with spirv-opt's library and with ours, and glslc without -O.

usage: glslc.py GLSLC LIBRARY FILE|FOLDER...

Each argument after the library gets a row. A folder stands for the GLSL files below it, which one
call of glslc compiles together, as a host that keeps shaderc loaded would.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

STAGES = {".vert", ".tesc", ".tese", ".geom", ".task", ".mesh", ".frag", ".comp"}
ROUNDS = 3


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compile_once(command: list[str], preloaded: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        before = cpu_seconds()
        subprocess.run(command, cwd=folder, env={**os.environ, "LD_PRELOAD": preloaded}, check=True)
        return cpu_seconds() - before


def report(glslc: str, library: str, path: Path) -> str:
    sources = [path] if path.is_file() else [p for p in path.rglob("*") if p.suffix in STAGES]
    command = [glslc, "--target-env=vulkan1.3", "-w", "-c", *(str(p.resolve()) for p in sources)]
    ways = [(command, ""), ([*command, "-O"], ""), ([*command, "-O"], library)]
    rounds = [[compile_once(*way) for way in ways] for _ in range(ROUNDS)]
    plain, original, ours = (1000 * min(times) for times in zip(*rounds, strict=True))
    return (
        f"{path}, {len(sources)} files: {plain:.0f} ms without -O, {original:.0f} ms with "
        f"spirv-opt, {ours:.0f} ms with spvmend: {original / ours:.2f} times as fast"
    )


if __name__ == "__main__":
    program, ours_path = (str(Path(name).resolve()) for name in sys.argv[1:3])
    for name in sys.argv[3:]:
        print(report(program, ours_path, Path(name)))
