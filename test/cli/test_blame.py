"""A module that the flags or its own defaults make invalid is not called spvmend's fault."""

import command_kit

import kit

SHADER = """#version 460
layout(constant_id = 3) const int lamps = %d;
layout(binding = 0) buffer Data { float power[lamps]; float most; vec3 tint; uint chosen; };
shared float cache[lamps - 1];

void main() {
  for (int lamp = 0; lamp < lamps - 1; lamp++) cache[lamp] = power[lamp];
  barrier();
  most = cache[chosen] + tint.x;
}
"""
FREEZE, FOLD = "--freeze-spec-const", "--fold-spec-const-op-composite"
LATER = [[FOLD], ["-O", FOLD], ["--legalize-hlsl", FOLD], [FOLD, "--validate-after-all"]]


class Blame(command_kit.TestCase):
    def refusal(self, code: str, module, *flags: str) -> str:
        said = self.assert_refused(code, "--target-env=vulkan1.3", *flags, module, "-o", self.out)
        self.assertNotIn("fault in spvmend", said)
        return said

    @kit.for_each([(value, later) for value in (0, 1, -3, 40) for later in LATER])
    def test_a_value_that_the_user_gives(self, case):
        value, later = case
        flags = [f"--set-spec-const-default-value=3:{value}", FREEZE, *later]
        said = self.refusal("unsuitable-flag", self.compiled(SHADER % 4), *flags)
        self.assertIn("the values given", said)

    @kit.for_each(LATER)
    def test_a_default_of_the_input(self, later):
        text = kit.disassemble(self.compiled(SHADER % 4))
        module = self.assembled(text.replace("OpSpecConstant %int 4", "OpSpecConstant %int 1"))
        self.assertIn("its own defaults", self.refusal("invalid-input", module, FREEZE, *later))
        self.transformed(module, "--set-spec-const-default-value=3:2", FREEZE, *later)

    def test_a_packing_rule_that_the_environment_forbids(self):
        text = "#version 460\nlayout(binding = 0) buffer Data { vec2 a; float b; vec4 c; };"
        module, flag = (
            self.compiled(text + "void main() { b = 1; }"),
            "--struct-packing=Data:scalar",
        )
        self.assertIn("--scalar-block-layout", self.refusal("unsuitable-flag", module, flag))
        self.transformed(module, flag, "--scalar-block-layout")

    def test_an_untyped_buffer_block(self):
        text = "#version 460\nlayout(binding = 0) buffer Data { float a[4], b[4]; };"
        source = self.write("old.comp", text + "void main() { a = b; }")
        module = kit.compile_glsl(source, self.scratch / "old.spv", "vulkan1.0")
        said = self.refusal("unsuitable-flag", module, "--convert-to-untyped")
        self.assertIn("--uniform-buffer-standard-layout", said)

    @kit.for_each(["--resource-heap=0:0:2147483648", "--heap-counters=offset:4294967295"])
    def test_a_slot_that_no_index_reaches(self, flag):
        self.refusal("bad-value", self.plain, "--descriptor-heap", flag)
