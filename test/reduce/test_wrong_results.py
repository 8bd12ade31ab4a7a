"""Shaders that compute the wrong thing: results stay defined, and a wrong rewrite needs no script."""

import re

import reducing
from reducing import holds

import kit

HEAD = """#version 460
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { int n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { int results[]; };
"""

SHADER = HEAD + """
int share(int total, int parts) { return total / (max(parts, 0) % 7 + 1); }
void main() {
    int sum = 1;
    for (int i = 0; i < (pc.n4 & 7); i++)
        sum += i * pc.n3;
    if (pc.n2 > 0)
        results[1] = sum ^ pc.n5;
    results[0] = share(pc.n1 - sum, pc.n2);
}"""  # fmt: skip

# A compiler whose fault is to divide without a sign: miscompile IN OUT
MISCOMPILER = (
    'spirv-dis --raw-id "$1" | sed s/OpSDiv/OpUDiv/ | spirv-as --target-env vulkan1.3 - -o "$2"'
)

# Each is in a shader that is defined, and would be undefined with zero or nothing in its place.
TEMPTATIONS = {
    "OpSDiv": "results[0] = pc.n1 / (max(pc.n2, 0) % 7 + 1);",
    "OpUMod": "results[0] = int((uvec2(pc.n1) % (uvec2(pc.n2, pc.n3) | 1)).y);",
    "OpFDiv": "results[0] = int(float(pc.n1) / (abs(float(pc.n2)) + 2));",
}


class Defined(reducing.TestCase):
    @kit.for_each(TEMPTATIONS)
    def test_no_divisor_becomes_zero(self, opcode):
        text = self.keeping(self.compiled(f"{HEAD}void main() {{ {TEMPTATIONS[opcode]} }}"), opcode)
        divisor = re.search(rf"{opcode} .* (\S+)", text)[1]
        self.assertRegex(text, rf"{divisor} = Op(Constant|Composite)(?!Null)(?!.*[ _]0\b)")

    def test_unless_that_is_allowed(self):
        module = self.compiled(f"{HEAD}void main() {{ {TEMPTATIONS['OpSDiv']} }}")
        self.assertRegex(
            self.keeping(module, "OpSDiv", flags=("--allow-undefined",)), "OpSDiv.*_0\n"
        )

    def test_no_candidate_loops_for_ever(self):
        source = HEAD + "void main() { for (int i = 0; i < 5; i++) results[0] += 3; }"
        # With its constants folded, a loop that cannot end has no branch left, or a constant one.
        folded = 'spirv-opt -O --loop-unroll "$1" -o - | spirv-dis'
        endless = self.scratch / "endless"
        note = f"{folded} >listing; grep -q OpLoopMerge listing && ! grep -q OpPhi listing && touch {endless}"
        self.reduce(
            self.compiled(source),
            "--",
            self.script(f"{note}\n{holds('OpLoopMerge', 'OpSLessThan')}"),
        )
        self.assertFalse(endless.exists())

    def test_no_element_is_read_before_it_is_set(self):
        source = HEAD + "void main() { int a[2]; a[0] = 5; a[1] = 6; results[0] = a[pc.n3 & 1]; }"
        # The result must be what is loaded from the array, at a computed index.
        chain = r"(%\d+) = OpAccessChain %_ptr_Function_int %\d+ %\d+\n"
        flow = rf"(?s){chain}.*(%\d+) = OpLoad %int \1\n.*OpStore %\d+ \2\n"
        mask = r"OpBitwiseAnd %int %\d+ %int_1"
        test = (
            f"spirv-dis \"$1\" >listing && grep -Pzq '{flow}' listing && grep -Pq '{mask}' listing"
        )
        test += f" && {holds('_ptr_StorageBuffer_int %')}"
        stripped = self.scratch / "stripped.spv"
        kit.succeeded(kit.spvmend("--strip-debug", self.compiled(source), "-o", stripped))
        self.reduce(stripped, "--", self.script(test))
        self.assertRegex(kit.disassemble(self.output), r"(?s)OpStore.*OpLoad %int.*OpStore")

    def test_invocations_do_not_come_to_race(self):
        module = self.compiled("""#version 460
            layout(local_size_x = 4) in;
            layout(binding = 0) buffer Results { uint results[]; };
            void main() { results[gl_LocalInvocationIndex] = ~gl_LocalInvocationIndex; }
            """)  # fmt: skip
        flow = r"(?s)StorageBuffer.*(%\d+) = OpNot %uint %\d+\n.*OpStore %\d+ \1\n"
        self.reduce(module, "--", self.script(f"spirv-dis \"$1\" | grep -Pzq '{flow}'"))
        self.assertRegex(kit.disassemble(self.output), r"OpAccessChain .* %\d+ %\w+ %\d+\n")

    def test_what_the_input_does_wrong_may_stay(self):
        module = self.compiled(
            HEAD + "void main() { int n; results[1] = pc.n1; results[0] = n * n; }"
        )
        self.assertNotIn("PushConstant", self.keeping(module, "OpIMul %int %[0-9]", "OpStore"))


class Miscompile(reducing.TestCase):
    def setUp(self):
        super().setUp()
        self.module = self.compiled(SHADER)

    def assert_defined_and_wrong(self):
        kit.validate(self.output)
        self.assertLess(self.output.stat().st_size, 800)
        wrong = self.scratch / "wrong.spv"
        kit.must("sh", "-c", MISCOMPILER, "sh", self.output, wrong)
        # The interpreter reports no difference that rests on something undefined.
        self.assertEqual(kit.run(kit.BUILD / "spvmend-compare", self.output, wrong).returncode, 1)
        self.assertNotRegex(kit.disassemble(self.output), "OpUndef|OpLoopMerge|OpSDiv.*_0\n")
        return wrong

    def test_on_lavapipe_with_an_honest_test_and_one_that_lies(self):
        miscompile = self.write("miscompile", MISCOMPILER)
        # A device is slow to start, so each module's answer is kept.
        check = f"""answer={self.scratch}/answer-$(sha1sum <"$1" | cut -c1-40)
            if [ ! -e "$answer" ]; then
                {holds("OpSDiv", "OpStore")} && sh {miscompile} "$1" "$1.wrong" &&
                    {kit.RUN_SHADER} "$1" >"$1.a" && {kit.RUN_SHADER} "$1.wrong" >"$1.b" &&
                    ! cmp -s "$1.a" "$1.b"
                echo $? >"$answer"
            fi
            status=$(cat "$answer")"""
        lie = f"[ $(($(wc -l <{self.calls}) % 10)) = 0 ] && status=$((!status))"
        for lines in ([check], [check, lie]):
            self.reduce(self.module, "--", self.script("\n".join([*lines, 'exit "$status"'])))
            wrong = self.assert_defined_and_wrong()
            self.assertNotEqual(kit.execute(self.output), kit.execute(wrong))

    def test_a_wrong_rewrite_needs_no_script_and_loses_its_other_flags(self):
        body = f"""for word; do case $word in --divide) wrong=1 ;; -*) ;; *) set -- "$@" "$word" ;; esac; shift; done
            if [ "$wrong" ]; then {MISCOMPILER}; else cp "$1" "$2"; fi"""
        tool = self.write("tool", f"#!/bin/sh\n{body}\n")
        tool.chmod(0o755)
        messages = self.reduce(
            self.module, "--wrong-output", "--", tool, "--inline", "--divide", "-x"
        )
        self.assert_defined_and_wrong()
        self.assertRegex(messages, r"Result kept: different")
        self.assertRegex(messages, r"Reproduce: \S+ --divide \S+ -o \S+ && spvmend-compare ")

    def test_spvmend_as_the_command(self):
        source = (
            HEAD
            + "layout(constant_id = 1) const int k = 2; void main() { results[0] = k * pc.n1; }"
        )
        command = [kit.SPVMEND, "--strip-debug", "--freeze-spec-const", "-O"]
        messages = self.reduce(self.compiled(source), "--wrong-output", "--", *command)
        self.assertRegex(messages, r"Reproduce: \S+ --freeze-spec-const [^-]")

    def test_a_faithful_command_is_not_interesting(self):
        said = self.refusal(
            "not-interesting", self.module, "--wrong-output", "--", "spirv-opt", "-O"
        )
        self.assertIn("same", said)
