"""A pass test: one module whose leading comments say what to run and what must hold.

docs/testing.md lists the directives.
"""

import itertools
import re
import shlex
import shutil
from pathlib import Path

import kit

GLSL_STAGES = "comp frag vert geom tesc tese mesh task rgen rchit rahit rmiss rint rcall".split()
SUFFIXES = {".spvasm", ".hlsl", *(f".{stage}" for stage in GLSL_STAGES)}
DIRECTIVE = re.compile(
    r"(?:;|//)\s*(?:(flags|env|glslang|has|lacks|count \d+|error|warning|writes):\s*(.*?)|(runs))\s*"
)
# Some tests are about what the checker does not model.
CHECK = ["--check", "--inputs=16", "-Wno-check-cannot-tell"]


def find_all() -> list[Path]:
    return sorted(path for path in (kit.TEST / "passes").rglob("*") if path.suffix in SUFFIXES)


class PassFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        lines = path.read_text(encoding="utf-8").splitlines()
        head = itertools.takewhile(lambda line: re.match(r";|//|#version|\s*$", line), lines)
        found = filter(None, map(DIRECTIVE.fullmatch, head))
        self.directives = [(match[1] or match[3], match[2]) for match in found]
        self.env = next(iter(self.values("env")), kit.DEFAULT_ENV)
        self.recipes = [shlex.split(flags) for flags in self.values("flags")]

    def __str__(self) -> str:
        return self.path.relative_to(kit.TEST).as_posix()

    def values(self, wanted: str) -> list[str]:
        return [value for verb, value in self.directives if verb == wanted]

    def build(self, output: Path) -> Path:
        if self.path.suffix == ".spvasm":
            return kit.assemble(self.path, output, self.env)
        if self.path.suffix == ".hlsl":
            return Path(shutil.copyfile(self.path.with_suffix(".spv"), output))
        options = shlex.split(" ".join(self.values("glslang")))
        return kit.compile_glsl(self.path, output, self.env, *options)

    def check(self, scratch: Path) -> None:
        assert self.recipes, "the file has no `flags:` line"
        verbs = {verb for verb, _ in self.directives}
        assert verbs - {"flags", "env", "glslang"}, "the file checks nothing"
        module = self.build(scratch / "in.spv")
        reference = kit.execute(module) if self.values("runs") else None
        for number, flags in enumerate(self.recipes):
            try:
                self.check_recipe(module, flags, scratch / f"out{number}.spv", reference)
            except AssertionError as problem:
                raise AssertionError(f"with {shlex.join(flags)}: {problem}") from None

    def check_recipe(
        self, module: Path, flags: list[str], output: Path, reference: kit.Writes | None
    ) -> None:
        result = kit.spvmend(*flags, *CHECK, module, "-o", output)
        if self.values("error"):
            assert result.returncode == 1, f"exits {result.returncode}, not 1:\n{result.stderr}"
            assert not output.exists(), "fails but writes an output"
            self.check_messages(result.stderr)
            return
        self.check_messages(kit.succeeded(result).stderr)
        kit.validate(output, flags, self.env)
        self.check_listing(kit.disassemble(output))
        if reference is not None or self.values("writes"):
            self.check_writes(kit.execute(output, flags), reference)

    def check_messages(self, messages: str) -> None:
        for severity in ("error", "warning"):
            for pattern in self.values(severity):
                found = severity in messages and re.search(pattern, messages, re.MULTILINE)
                assert found, f"no {severity} matches {pattern}:\n{messages}"

    def check_listing(self, listing: str) -> None:
        for verb, pattern in self.directives:
            if verb.split()[0] in ("has", "lacks", "count"):
                count = len(re.findall(pattern, listing, re.MULTILINE))
                holds = {"has": count > 0, "lacks": count == 0}.get(verb, verb == f"count {count}")
                assert holds, f"`{verb}: {pattern}` finds {count} in\n{listing}"

    def check_writes(self, writes: kit.Writes, reference: kit.Writes | None) -> None:
        if reference is not None:
            kit.assert_same_writes(writes, reference)
        for row in self.values("writes"):
            slot, word, value = (int(number, 0) for number in row.split())
            got = {place: new for place, new in writes.items() if place == (slot, word)}
            kit.assert_same_writes(got, {(slot, word): value & 0xFFFFFFFF})
