#!/usr/bin/env python3
"""Holds every include and every symbol to the order of folders in docs/architecture.md.

usage: check_layers.py [BUILD]      from the project's root, after make
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

INCLUDE_ROOTS = [Path(), Path("include"), Path("src"), Path("passes")]
OUTSIDE = ("test/", "bench/", "examples/")

# A file, a file that it needs, and what it needs of it.
Use = tuple[Path, Path, str]


def read_order() -> list[Path]:
    """The folders in the first column of the page's table of layers, from the top."""
    page = Path("docs/architecture.md").read_text(encoding="utf-8")
    section = page.split("\n## Layers\n")[1].split("\n## ")[0]
    cells = re.findall(r"^\|([^|]*)\|", section, re.MULTILINE)
    return [Path(name) for cell in cells for name in re.findall("`(.*?)/`", cell)]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def includes(sources: list[Path]) -> Iterator[Use]:
    for source in sources:
        text = source.read_text(encoding="utf-8")
        for name in re.findall(r'^#include "(.*)"', text, re.MULTILINE):
            headers = [root / name for root in [source.parent, *INCLUDE_ROOTS]]
            yield from [(source, header, name) for header in headers if header.exists()][:1]


def symbols(sources: list[Path], build: Path) -> Iterator[Use]:
    objects = sorted(build.rglob("*.o"), key=lambda path: len(path.parts))
    defined: dict[str, Path] = {}
    needed: list[tuple[Path, str]] = []
    for source in sources:
        names = (f"/{source}.o", f"/{source.with_suffix('.o')}")
        built = next((path for path in objects if str(path).endswith(names)), None)
        for line in output_of("nm", "-gP", built).splitlines() if built else []:
            symbol, kind = line.split()[:2]
            if kind == "U":
                needed.append((source, symbol))
            elif kind not in "VWvwu":  # C++ gives each user a weak copy of an inline function
                defined[symbol] = source
    if not defined:
        sys.exit(f"{build} holds no objects; run make first")
    yield from ((source, defined[symbol], symbol) for source, symbol in needed if symbol in defined)


def fault_of(order: list[Path], use: Use) -> str | None:
    source, target, what = use
    if what.startswith("spvmend_") and order.index(source.parent) <= order.index(Path("driver")):
        return None
    if order.index(target.parent) < order.index(source.parent):
        return "which is in a higher layer"
    is_program = order.index(source.parent) < order.index(Path("driver"))
    if is_program and target.parts[0] in ("driver", "passes"):
        return "but a program reaches the optimizer only through spvmend.h"
    if source.parts[0] == "check" and target.stem == "opcodes":
        return "but the checker shares no handwritten fact with the optimizer"
    return None


def main() -> None:
    order = read_order()
    listed = output_of("git", "ls-files", "*.c", "*.h", "*.cpp").split()
    sources = [Path(name) for name in listed if not name.startswith(OUTSIDE)]
    folders = {source.parent for source in sources}
    if folders != set(order):
        sys.exit(f"docs/architecture.md is wrong about {sorted(map(str, folders ^ set(order)))}")

    build = Path(sys.argv[1] if len(sys.argv) > 1 else "build")
    compiled = [source for source in sources if source.suffix != ".h"]
    faults = [
        f"{use[0]} needs {use[2]} of {use[1].parent}, {fault}"
        for use in [*includes(sources), *symbols(compiled, build)]
        if (fault := fault_of(order, use))
    ]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
