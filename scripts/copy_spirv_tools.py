#!/usr/bin/env python3
"""Makes a copy of a shared SPIRV-Tools that keeps apart from any other in the same process.

usage: copy_spirv_tools.py LIBRARY COPY

One entry of an ELF library's dynamic section changes, from DT_SONAME to DT_SYMBOLIC. Without a
name, the copy never stands in for a library that the host asks for. As a symbolic library, it calls
its own functions even where the host has loaded others of the same names. Other systems keep
libraries apart by themselves, so theirs are copied as they are.
"""

import struct
import sys
from pathlib import Path

PT_DYNAMIC = 2
DT_SONAME, DT_SYMBOLIC = 14, 16


def isolate(elf: bytearray) -> None:
    is_64_bit = elf[4] == 2
    order = "<" if elf[5] == 1 else ">"
    header = struct.Struct(order + ("32xQ14xHH" if is_64_bit else "28xI10xHH"))
    segment = struct.Struct(order + ("I4xQ16xQ" if is_64_bit else "II8xI"))
    entry = struct.Struct(order + ("qQ" if is_64_bit else "iI"))

    table, stride, count = header.unpack_from(elf)
    segments = (segment.unpack_from(elf, table + n * stride) for n in range(count))
    start, size = next((start, size) for kind, start, size in segments if kind == PT_DYNAMIC)
    for at in range(start, start + size, entry.size):
        if entry.unpack_from(elf, at)[0] == DT_SONAME:
            entry.pack_into(elf, at, DT_SYMBOLIC, 0)
            return
    raise SystemExit(f"{sys.argv[1]} has no SONAME; use a static SPIRV-Tools instead")


def main() -> None:
    library, copy = bytearray(Path(sys.argv[1]).read_bytes()), Path(sys.argv[2])
    if library.startswith(b"\x7fELF"):
        isolate(library)
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.unlink(missing_ok=True)  # a running program may have it mapped
    copy.write_bytes(library)


if __name__ == "__main__":
    main()
