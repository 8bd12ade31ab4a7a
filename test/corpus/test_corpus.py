"""Real compiler output goes through the main pipelines, and the result is executed."""

import math
import re
import struct

import corpus
import kit
from corpus import LEGAL, NATIVE, OPTIMIZED, TARGET

COUNTED = [c for c in corpus.cases("heap") if re.match("counter|append|consume", c.name)]
EMULATED_HEAP = r"OpDecorate %(Resource|Sampler)DescriptorHeap\w* Binding"


def is_rounded(got: int, wanted: int) -> bool:
    x, y = struct.unpack("<2f", struct.pack("<2I", got, wanted))
    look_like_floats = all(1e-12 < abs(value) < 1e12 for value in (x, y))
    return look_like_floats and math.isclose(x, y, rel_tol=2e-3, abs_tol=1e-5)


class Corpus(kit.TestCase):
    def check(self, case: corpus.Case, flags: list[str]) -> str:
        """Returns the output's listing, which is empty after a rightful refusal."""
        output = self.scratch / "out.spv"
        output.unlink(missing_ok=True)
        result = kit.spvmend(*flags, *TARGET, case.path, "-o", output)
        if case.may_be_refused and result.returncode == 1:
            self.assertRegex(result.stderr, r"(?s)error.*'[\w.]+'")
            self.assertFalse(output.exists())
            return ""
        kit.succeeded(result)
        kit.validate(output, TARGET)
        if wanted := case.writes():
            got = kit.execute(output, flags)
            if case.rounds:
                got |= {p: wanted[p] for p in got if p in wanted and is_rounded(got[p], wanted[p])}
            kit.assert_same_writes(got, wanted)
        listing = kit.disassemble(output)
        self.assertNotIn("OpCapability VariablePointers", listing)
        return listing

    @kit.for_each(corpus.cases("heap", "reports", "glsl", "renderer"))
    def test_legalized(self, case):
        listing = self.check(case, LEGAL)
        for pattern in case.patterns("has"):
            self.assertRegex(listing, pattern)

    @kit.for_each(corpus.cases("heap", "reports", "glsl", "renderer", "growth"))
    def test_optimized(self, case):
        listing = self.check(case, OPTIMIZED)
        for pattern in case.patterns("has"):
            self.assertRegex(listing, pattern)
        for pattern in case.patterns("lacks"):
            self.assertNotRegex(listing, pattern)

    @kit.for_each(corpus.cases("heap", "native", "debug", "reports", "glsl", "renderer"))
    def test_on_native_heaps(self, case):
        listing = self.check(case, NATIVE)
        self.assertNotRegex(listing, EMULATED_HEAP)
        if listing and case.suite == "debug":
            self.assertIn("DebugLine", listing)
            self.assertRegex(listing, "Debug(Value|Declare)")

    @kit.for_each(corpus.cases("heap", "native", "debug", "reports", "renderer")[::5])
    def test_with_calls_left(self, case):
        self.check(case, [*LEGAL, "--descriptor-heap", "-Os"])
        self.check(case, [*NATIVE, "--inline=needed"])

    @kit.for_each(corpus.cases("heap", "debug", "reports", "renderer")[::7])
    def test_debug_build(self, case):
        for flags in (["-O0"], ["-O0", "--descriptor-heap"]):
            self.check(case, flags)

    @kit.for_each(COUNTED)
    def test_each_counter_model(self, case):
        for model in ("adjacent", "offset:48", "table:31"):
            with self.subTest(model):
                self.check(case, [*NATIVE, f"--heap-counters={model}"])
