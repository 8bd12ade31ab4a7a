#!/usr/bin/env python3
"""Makes a copy of a shared SPIRV-Tools that keeps apart from any other in the same process.

usage: copy_spirv_tools.py LIBRARY COPY

In an ELF library's dynamic section, DT_SYMBOLIC replaces DT_SONAME. Without a name, the copy never
stands in for a library that the host asks for. As a symbolic library, it calls its own functions
even where the host has loaded others of the same names. Other systems keep libraries apart by
themselves, so theirs are copied as they are.

SPIRV-Tools also links librt whether or not it uses it. An unused one is dropped, to load sooner.
"""

import struct
import sys
from pathlib import Path

PT_LOAD, PT_DYNAMIC = 1, 2
DT_NULL, DT_NEEDED, DT_STRTAB, DT_SONAME, DT_SYMBOLIC = 0, 1, 5, 14, 16
DT_VERNEED, DT_VERNEEDNUM = 0x6FFFFFFE, 0x6FFFFFFF


class Library:
    def __init__(self, data: bytearray) -> None:
        self.data = data
        self.order = "<" if data[5] == 1 else ">"
        is_64_bit = data[4] == 2
        table, stride, count = self.read("32xQ14xHH" if is_64_bit else "28xI10xHH", 0)
        # Each is its kind, its offset in the file, its address and its size in the file.
        layout = "I4xQQ8xQ" if is_64_bit else "III4xI"
        self.segments = [self.read(layout, table + n * stride) for n in range(count)]

        self.entry = struct.Struct(self.order + ("qQ" if is_64_bit else "iI"))
        _, start, _, size = next(each for each in self.segments if each[0] == PT_DYNAMIC)
        self.dynamic = slice(start, start + size)
        self.entries = list(self.entry.iter_unpack(data[self.dynamic]))
        self.values: dict[int, int] = dict(self.entries)

    def read(self, layout: str, offset: int) -> tuple[int, ...]:
        return struct.unpack_from(self.order + layout, self.data, offset)

    def offset_of(self, tag: int) -> int:
        address = self.values[tag]
        return next(
            offset + address - start
            for kind, offset, start, size in self.segments
            if kind == PT_LOAD and start <= address < start + size
        )

    def name(self, position: int) -> bytes:
        start = self.offset_of(DT_STRTAB) + position
        return bytes(self.data[start : self.data.index(0, start)])

    def uses(self, name: bytes) -> bool:
        """For a part of glibc, all of whose symbols have versions."""
        offset = self.offset_of(DT_VERNEED)
        for _ in range(self.values[DT_VERNEEDNUM]):
            file, step = self.read("4xI4xI", offset)
            if self.name(file) == name:
                return True
            offset += step
        return False

    def isolate(self) -> None:
        if DT_SONAME not in self.values:
            raise SystemExit(f"{sys.argv[1]} has no SONAME; use a static SPIRV-Tools instead")
        unused = b"librt.so.1" if DT_VERNEED in self.values else None
        kept = [
            (DT_SYMBOLIC, 0) if tag == DT_SONAME else (tag, value)
            for tag, value in self.entries
            if tag != DT_NEEDED or self.name(value) != unused or self.uses(self.name(value))
        ]
        kept += [(DT_NULL, 0)] * (len(self.entries) - len(kept))
        self.data[self.dynamic] = b"".join(self.entry.pack(*entry) for entry in kept)


def main() -> None:
    library, copy = bytearray(Path(sys.argv[1]).read_bytes()), Path(sys.argv[2])
    if library.startswith(b"\x7fELF"):
        Library(library).isolate()
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.unlink(missing_ok=True)  # a running program may have it mapped
    copy.write_bytes(library)


if __name__ == "__main__":
    main()
