"""conda-forge's glslang, glslc and spirv-opt, unchanged, with our library preloaded."""

import os
import unittest

import kit

PROGRAMS = kit.INSTALLED_TOOLS.parent / "compilers" / "bin"
LIBRARY = kit.BUILD / "compat" / "libSPIRV-Tools-opt.so"

# A buffer passes through a function, so the compiler has to legalize.
HLSL = """
[[vk::binding(0, 1)]] RWStructuredBuffer<uint> results;
struct Pair { uint scale; uint offset; };
uint apply(Pair pair, uint value) { return pair.scale * value + pair.offset; }
void put(RWStructuredBuffer<uint> into, uint at, uint value) { into[at] = value; }
[numthreads(1, 1, 1)] void main() {
    Pair pair = {3, 4};
    put(results, 1, apply(pair, 5));
}
"""


@unittest.skipUnless((PROGRAMS / "glslc").exists(), "needs conda-forge's shaderc")
@unittest.skipIf(kit.SANITIZED, "a sanitized library cannot be preloaded into a plain program")
class Compilers(kit.TestCase):
    def run_on_library(self, program, *arguments, options=""):
        environment = {**os.environ, "LD_PRELOAD": str(LIBRARY), "SPVMEND_OPTIONS": options}
        return kit.run(PROGRAMS / program, *arguments, env=environment)

    def output_of(self, program, *arguments):
        output = self.scratch / "hosted.spv"
        result = kit.succeeded(self.run_on_library(program, *arguments, "-o", output))
        self.assertEqual(result.stderr, "")
        kit.validate(output)
        return output

    def check(self, plain, hosted, *flags):
        """The host's output does what `plain` does, and is our engine's work."""
        kit.assert_same_writes(kit.execute(hosted), kit.execute(plain))
        ours = self.transformed(plain, *flags)
        self.assertEqual(kit.instructions(hosted), kit.instructions(ours))
        self.assertNotEqual(kit.instructions(hosted), kit.instructions(plain))

    def plain_output(self, program, *arguments):
        plain = self.scratch / "plain.spv"
        kit.must(PROGRAMS / program, *arguments, "-o", plain)
        return plain

    @kit.for_each(range(2))
    def test_glslang(self, seed):
        source = self.write("in.comp", kit.random_shader(seed))
        arguments = ["-V", "--quiet", "--target-env", "vulkan1.3", source]
        plain = self.plain_output("glslang", *arguments)
        self.check(plain, self.output_of("glslang", "-Os", *arguments), "-Os")

    @kit.for_each(["-O", "-Os"])
    def test_glslc(self, level):
        arguments = ["--target-env=vulkan1.3", self.write("in.comp", kit.random_shader(2))]
        plain = self.plain_output("glslc", *arguments)
        self.check(plain, self.output_of("glslc", level, *arguments), "--strip-debug", level)

    def test_spirv_opt(self):
        plain = self.compiled(kit.random_shader(3))
        self.check(plain, self.output_of("spirv-opt", "--target-env=vulkan1.3", "-O", plain), "-O")

    @kit.for_each(["glslang", "glslc"])
    def test_hlsl_is_legalized(self, program):
        source = self.write("in.hlsl", HLSL)
        arguments = {
            "glslang": ["-V", "-D", "--quiet", "-S", "comp", "-e", "main"],
            "glslc": ["-O", "-x", "hlsl", "-fshader-stage=compute"],
        }[program]
        hosted = self.output_of(program, *arguments, source)
        self.assertNotIn("OpFunctionCall", kit.disassemble(hosted))
        self.assertEqual(list(kit.execute(hosted).values()), [19])

    def test_messages_reach_the_user(self):
        source = self.write("in.comp", kit.random_shader(0))
        output = self.scratch / "out.spv"
        result = self.run_on_library(
            "glslc", "-O", source, "-o", output, options="--flaot-math=fast"
        )
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"--float-math.*\[unknown-flag\]")
        self.assertFalse(output.exists())

    def test_spirv_opt_prints_its_help(self):
        self.assertIn("legalize-hlsl", kit.succeeded(self.run_on_library("spirv-opt", "-h")).stdout)
