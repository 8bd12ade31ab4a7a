"""A function with an opcode newer than the grammar stays right, or the run is refused."""

import struct

import corpus
import kit
import pass_file

FUNCTION_END, UNKNOWN = 56, 0xFFF0
# A branch that would have folded can keep a fault alive.
REFUSAL = r"error: .*\[.*(unknown-instruction|invalid-in-stage|-lost|not-input|not-constant)"
TESTS = [
    test
    for test in map(pass_file.PassFile, pass_file.find_all())
    if not test.values("error") and test.path.parent.name != "hostile"
]


class UnknownInstructions(kit.TestCase):
    def rebuilt(self, name, module, instructions):
        words = list(kit.words_of(module)[:5])
        for opcode, *operands in instructions:
            words += [(len(operands) + 1) << 16 | opcode, *operands]
        return self.write(name, struct.pack(f"<{len(words)}I", *words))

    def check(self, module, flags, env=kit.DEFAULT_ENV):
        """Tries the opcode in the first function and in the last, and counts the refusals."""
        legalizes = {"--legalize-hlsl", "--descriptor-heap"} & {*flags}
        is_valid = kit.run("spirv-val", "--target-env", env, module).returncode == 0
        known, refusals = kit.instructions(module), 0
        ends = [n for n, inst in enumerate(known) if inst[0] == FUNCTION_END]
        for end in {*ends[:1], *ends[-1:]}:
            added = [*known[: end - 1], (UNKNOWN,), *known[end - 1 :]]
            given, out = self.rebuilt("given.spv", module, added), self.scratch / "out.spv"
            result = kit.spvmend("--skip-validation", *flags, given, "-o", out)
            with self.subTest(flags=flags, end=end):
                if result.returncode:
                    self.assertRegex(result.stderr, REFUSAL)
                    refusals += 1
                elif legalizes or is_valid:
                    left = [inst for inst in kit.instructions(out) if inst[0] != UNKNOWN]
                    kit.validate(self.rebuilt("left.spv", out, left), flags, env)
        return refusals

    def test_only_a_function_that_needs_mending_is_refused(self):
        self.assertEqual(self.check(corpus.case("glsl/atomics").path, corpus.LEGAL), 0)
        self.assertEqual(self.check(corpus.case("heap/texel_buffer-method").path, corpus.LEGAL), 1)

    @kit.for_each(TESTS)
    def test_pass(self, test):
        module = test.build(self.scratch / "in.spv")
        for flags in test.recipes:
            self.check(module, flags, test.env)

    @kit.for_each(corpus.cases())
    def test_main_job(self, case):
        self.check(case.path, corpus.NATIVE)
