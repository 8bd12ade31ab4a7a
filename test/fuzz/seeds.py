"""Fills a folder with the fuzzer's first inputs: every small module that the tests have.

usage: python3 -m fuzz.seeds FOLDER      with test/ on PYTHONPATH
"""

import struct
import sys
from pathlib import Path

import corpus
import kit
import pass_file

LARGEST = 20_000


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for case in corpus.cases():
        if case.path.stat().st_size <= LARGEST:
            (folder / f"{case.suite}-{case.name}").write_bytes(case.path.read_bytes())
    for path in pass_file.find_all():
        seed = folder / f"{path.parent.name}-{path.name}"
        if not seed.exists():
            pass_file.PassFile(path).build(seed)
        # glslang's debug information holds paths, so its mutants would differ between checkouts.
        if bytes(kit.ROOT) in seed.read_bytes():
            seed.unlink()

    words = kit.words_of(corpus.case("glsl/atomics").path)
    (folder / "swapped").write_bytes(struct.pack(f">{len(words)}I", *words))
    (folder / "hex").write_text(", ".join(f"{word:#010x}" for word in words))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
