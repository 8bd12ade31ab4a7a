"""What must hold for every module that the tests have, whatever it is there to show."""

import re
from pathlib import Path

import corpus
import kit
import pass_file

PIPELINES = [corpus.LEGAL, ["-Os"], corpus.NATIVE]
STRIP = ["--strip-nonsemantic", "--strip-debug"]
MODULES = [*corpus.cases(), *map(pass_file.PassFile, pass_file.find_all())]


def has_debug_information(module) -> bool:
    return bool(re.search(rb"OpLine|\.DebugInfo\.|// glslang:.* -g", module.path.read_bytes()))


def canonical_code(module: Path) -> list[str]:
    """The functions' instructions, with ids numbered in order of appearance."""
    listing = kit.disassemble(module, "--raw-id", "--no-indent")
    start = re.search(r"^%\d+ = OpFunction ", listing, re.MULTILINE)
    code = listing[start.start() :] if start else ""
    numbers: dict[str, int] = {}
    return re.sub(
        r"%\d+", lambda id: f"%{numbers.setdefault(id[0], len(numbers))}", code
    ).splitlines()


class Invariants(kit.TestCase):
    def binary(self, module) -> Path:
        if isinstance(module, corpus.Case):
            return module.path
        return module.build(self.scratch / "in.spv")

    def outcome(self, binary: Path, *flags: str) -> tuple[int, bytes]:
        result = kit.spvmend("--skip-validation", *flags, binary, "-o", "-", text=False)
        self.assertIn(result.returncode, (0, 1), f"{flags}: {result.stderr.decode()}")
        return result.returncode, result.stdout

    @kit.for_each(MODULES)
    def test_output_depends_on_neither_gating_nor_the_run(self, module):
        binary = self.binary(module)
        for flags in PIPELINES + getattr(module, "recipes", []):
            first = self.outcome(binary, *flags)
            self.assertTrue(first == self.outcome(binary, *flags), f"{flags} differs between runs")
            self.assertTrue(first == self.outcome(binary, *flags, "--no-gating"), f"{flags} gated")

    @kit.for_each(MODULES)
    def test_a_second_run_does_not_grow_the_module(self, module):
        self.check_growth(self.binary(module))

    @kit.for_each(sorted((kit.TEST / "debug/shaders").glob("*.comp")), lambda path: path.stem)
    def test_a_second_run_adds_no_debug_records(self, source):
        self.check_growth(self.compiled(source.read_text(), "-gVS"))

    @kit.for_each(range(6))
    def test_a_second_run_does_not_grow_a_random_program(self, seed):
        self.check_growth(self.compiled(kit.random_shader(seed), "-gVS"))

    def check_growth(self, binary: Path) -> None:
        for flags in (["-O"], corpus.LEGAL, ["--descriptor-heap"], corpus.NATIVE):
            status, output = self.outcome(binary, *flags)
            for run in (2, 3) if status == 0 else ():
                again, later = self.outcome(self.write("again.spv", output), *flags)
                if again != 0:
                    checked = kit.spvmend(*flags, binary, "-o", self.scratch / "out.spv")
                    self.assertEqual(checked.returncode, 1, f"{flags} refuses its own valid output")
                    break
                self.assertLessEqual(len(later), len(output), f"{flags} grows it in run {run}")
                output = later

    @kit.for_each(corpus.cases("glsl", "renderer", "growth"))
    def test_optimizing_for_size_enlarges_no_legal_module(self, case):
        for recipe in (["-O0"], corpus.OPTIMIZED, [*corpus.LEGAL, "-Os"]):
            status, legal = self.outcome(case.path, *recipe)
            if status == 0:
                again, small = self.outcome(self.write("legal.spv", legal), "-Os", *corpus.TARGET)
                self.assertEqual(again, 0, recipe)
                self.assertLessEqual(len(small), len(legal), recipe)

    @kit.for_each(filter(has_debug_information, MODULES))
    def test_debug_information_leaves_the_code_alone(self, module):
        self.check_stripping(self.binary(module))

    @kit.for_each(range(6))
    def test_debug_information_leaves_a_random_program_alone(self, seed):
        self.check_stripping(self.compiled(kit.random_shader(seed), "-gVS"))

    def check_stripping(self, binary: Path) -> None:
        for flags in PIPELINES:
            status, before = self.outcome(binary, *STRIP, *flags)
            status_after, after = self.outcome(binary, *flags, *STRIP)
            self.assertEqual(status, status_after, flags)
            if status == 0:
                codes = (canonical_code(self.write("out.spv", out)) for out in (before, after))
                self.assertEqual(*codes, flags)
