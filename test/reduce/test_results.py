"""What is left of a module."""

import re
import struct

import reducing
from reducing import FRONT, TYPES, built, holds, main_with

import kit

LENIENT = ["--before-hlsl-legalization", "--scalar-block-layout"]

TWO_STAGES = """
OpCapability Shader
OpCapability Int64
OpCapability RayQueryKHR
OpExtension "SPV_KHR_ray_query"
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %paint "paint"
OpEntryPoint GLCompute %main "main" %shared
OpExecutionMode %paint OriginUpperLeft
OpExecutionMode %main LocalSize 1 1 1
OpMemberName %record 2 "third"
OpDecorate %shared RelaxedPrecision
"""


class Removal(reducing.TestCase):
    def test_everything_that_the_fault_does_not_need(self):
        module = self.compiled("""#version 460
            layout(local_size_x = 8) in;
            layout(constant_id = 3) const uint rounds = 5;
            layout(binding = 0) buffer B { vec4 tint; mat4 view; uint hits; uint rest[]; } b;
            shared uint tile[8];
            uint tally(uint n, inout float weight, vec2 at) {
                for (uint i = 0; i < rounds; i++) {
                    if (at.x > weight) continue;
                    switch (n + i) {
                    case 1: weight += sin(at.y); break;
                    case 4: if (n > 2) return atomicAdd(b.hits, n); break;
                    default: tile[i] = n;
                    }
                }
                return n;
            }
            uint outer(uint n) { float w = b.tint.x; return tally(n, w, b.view[1].xy) + uint(w); }
            void main() { b.rest[0] = outer(gl_LocalInvocationIndex) + tile[1]; }
            """, "-gVS")  # fmt: skip
        text = self.keeping(module, "OpAtomicIAdd")
        kit.validate(self.output)
        for pattern in ["= OpFunction ", "OpLabel", "OpVariable", "OpCapability", "Offset"]:
            self.assert_count(text, pattern, 1)
        self.assertRegex(text, r"OpTypeStruct %uint\n")
        gone = "Parameter|Call|Undef|OpName|OpString|OpExt|OpSource|Float|SpecConstant|OpLoad"
        self.assertNotRegex(text, gone)

    def test_entry_points_and_what_they_declare(self):
        module = self.assembled(
            TWO_STAGES + TYPES + """
            %record = OpTypeStruct %float %float %uint
            %record_pointer = OpTypePointer Private %record
            %uint_pointer = OpTypePointer Private %uint
            %shared = OpVariable %record_pointer Private
            %paint = OpFunction %void None %action
            %start = OpLabel
            OpKill
            OpFunctionEnd
            """ + main_with("%p = OpAccessChain %uint_pointer %shared %two\nOpStore %p %one")
        )  # fmt: skip
        text = self.keeping(module, "GLCompute", "OpAccessChain", 'OpMemberName.*"third"')
        kit.validate(self.output)
        self.assertNotRegex(text, "Fragment|Origin|Int64|RayQuery|OpExt|RelaxedPrecision|Float")
        self.assertRegex(text, r'OpMemberName \S+ 0 "third"')

    def test_a_chain_of_calls_that_the_fault_needs_to_be_reached(self):
        reached = 'spirv-opt --skip-validation --eliminate-dead-functions "$1" -o - | spirv-dis | grep -q OpUMod'
        self.reduce(built("growth/call_chain-1x"), "--", self.script(reached))
        text = kit.disassemble(self.output)
        self.assert_count(text, "= OpFunction ", 1)
        self.assert_count(text, "OpUMod", 1)

    def test_a_loop_around_the_fault(self):
        module = self.compiled("""#version 460
            shared uint n;
            void main() { do { n++; barrier(); } while (n < 9); for (;;) { memoryBarrier(); if (n > 3) break; } }
            """)  # fmt: skip
        text = self.keeping(module, "OpControlBarrier", "OpMemoryBarrier")
        self.assert_count(text, "OpLabel", 1)

    def test_the_last_user_of_a_type_that_is_the_fault(self):
        text = self.keeping(built("renderer/blur"), "OpTypeImage")
        self.assertNotRegex(text, "OpVariable|OpTypePointer")

    def test_a_value_gives_way_to_another_where_a_constant_would_hide_the_fault(self):
        module = self.assembled(
            FRONT + TYPES + "%pointer = OpTypePointer Function %uint\n" + main_with("""
            %v = OpVariable %pointer Function
            %a = OpLoad %uint %v
            %b = OpConvertUToF %float %a
            %c = OpConvertFToU %uint %b
            %d = OpBitCount %uint %c""")
        )  # fmt: skip
        text = self.keeping(module, "OpLoad", "OpBitCount %uint %[0-9]")
        self.assertNotRegex(text, "OpConvert|OpUndef")

    def test_undefined_values_become_constants(self):
        code = "%nothing = OpUndef %uint\n" + main_with("%d = OpBitCount %uint %nothing")
        self.assertNotIn(
            "OpUndef", self.keeping(self.assembled(FRONT + TYPES + code), "OpBitCount")
        )

    def test_no_variable_is_left_to_be_read_unset(self):
        module = self.compiled("#version 460\nvoid main() { int n = 3; n = n * n; }")
        self.assertIn("OpStore", self.keeping(module, "OpLoad"))

    def test_source_text_around_a_debug_record(self):
        lines = "".join(f"// line {n} of the licence\n" for n in range(200))
        module = self.compiled(f"#version 460\nvoid main() {{ int n = 1; }}\n{lines}", "-gVS")
        self.assertNotIn("licence", self.keeping(module, "DebugDeclare"))
        self.assert_count(self.keeping(module, "DebugDeclare", "77 of the licence"), "licence", 1)

    def test_only_the_target_function(self):
        functions = "".join(
            f"%{n} = OpFunction %void None %action\n%top{n} = OpLabel\n"
            f"%sum{n} = OpIAdd %uint %one %two\n%product{n} = OpIMul %uint %one %one\n"
            "OpReturn\nOpFunctionEnd\n"
            for n in (70, 80)
        )
        module = self.assembled(FRONT + 'OpName %70 "kept"' + TYPES + main_with("") + functions)
        self.keeping(module, "OpIMul", flags=("--target-function=80", "--keep-names"))
        before, after = kit.instructions(module), kit.instructions(self.output)
        self.assertEqual(after, before[:-4] + before[-2:])


class Validity(reducing.TestCase):
    @kit.for_each(["heap/texture-out", "renderer/culling", "native/image_atomic-reassign"])
    def test_every_candidate_is_valid(self, name):
        module, bad = built(name), self.scratch / "bad"
        check = f'spirv-val --target-env vulkan1.3 {" ".join(LENIENT)} "$1" 2>>"{bad}"'
        test = self.script(f"{check}\n{holds('OpAccessChain', 'OpLoad')}")
        self.reduce(module, "--fail-on-validation-error", "--", test)
        self.assertEqual(bad.read_text(), "")
        self.assertLess(self.output.stat().st_size, 600)

    def test_an_invalid_input_reduces_with_a_notice(self):
        code = "%a = OpIAdd %uint %one %two\n%b = OpFAdd %float %one %one\n%c = OpIMul %uint %a %a"
        module = self.assembled(FRONT + TYPES + main_with(code))
        self.refusal("invalid-input", module, "--fail-on-validation-error", "--", "true")
        text = self.keeping(module, "OpFAdd %float %uint")
        self.assertIn("the input is invalid", self.messages)
        self.assertNotRegex(text, "OpIAdd|OpIMul")
        self.assertIn("OpCapability Shader", text)

    def test_dxc_debug_information_is_invalid_but_the_result_is_not(self):
        self.keeping(built("debug/forward_ps"), "OpImageSampleImplicitLod")
        self.assertIn("the input is invalid", self.messages)
        kit.validate(self.output)
        self.assertLess(self.output.stat().st_size, 700)

    def test_skipping_validation_tries_invalid_candidates(self):
        module = self.assembled(FRONT + TYPES + main_with(""))
        self.assertIn("LocalSize", self.keeping(module, "OpReturn"))
        self.assertNotIn(
            "LocalSize", self.keeping(module, "OpReturn", flags=("--skip-validation",))
        )


class ExactForm(reducing.TestCase):
    CODE = """
        %c = OpULessThan %bool %one %two
        OpSelectionMerge %end None
        OpBranchConditional %c %then %end
        %then = OpLabel
        %a = OpIAdd %uint %one %two
        OpBranch %end
        %end = OpLabel
        %b = OpISub %uint %two %one
        %d = OpIMul %uint %b %two
    """

    def test_a_fault_that_rewriting_would_lose(self):
        group = """OpDecorate %group RelaxedPrecision
            %group = OpDecorationGroup
            OpGroupDecorate %group %a %d"""
        module = self.assembled(FRONT + group + TYPES + main_with(self.CODE))
        text = self.keeping(module, "OpGroupDecorate %[0-9]+ %", "OpIMul")
        self.assertIn("does not survive", self.messages)
        self.assertNotRegex(text, "OpIAdd|OpISub|OpBranch|OpTypeFloat|OpTypeBool")
        kit.validate(self.output)

    @kit.for_each([0x2_7FFE, 0x2_003E], name=hex)
    def test_an_unknown_or_malformed_instruction(self, word):
        data = self.assembled(FRONT + TYPES + main_with(self.CODE)).read_bytes()
        odd = struct.pack("<2I", word, 0xABCDEF)
        module = self.write("odd.spv", data[:-8] + odd + data[-8:])
        self.reduce(module, "--", self.script('od -An -tx4 "$1" | grep -q 00abcdef'))
        self.assertIn(odd, self.output.read_bytes())
        self.assertLess(self.output.stat().st_size, 200)


class Anonymizing(reducing.TestCase):
    SOURCE = """#version 460
        #extension GL_EXT_debug_printf : require
        layout(binding = 0) buffer Dragon { float dragon_scale; uint dragon_count; } dragon;
        void main() {
            dragon.dragon_scale *= 1234.5;  // the dragon's secret
            dragon.dragon_count += 987654u;
            debugPrintfEXT("dragon %u", dragon.dragon_count);
        }"""

    def secret_module(self):
        options = ["-gVS", "-e", "dragon_main", "--source-entrypoint", "main"]
        return self.compiled(self.SOURCE, *options, name="dragon")

    def test_text_and_numbers_that_must_stay_are_replaced(self):
        patterns = ["OpName", "OpMemberName", "DebugLine", "DebugSource %[0-9]+ %[0-9]+"]
        patterns += ["OpFMul %float %[0-9]+ %float_", "OpIAdd", "DebugPrintf"]
        text = self.keeping(self.secret_module(), *patterns, flags=("--anonymize",))
        kit.validate(self.output)
        self.assertNotIn(b"ragon", self.output.read_bytes())
        self.assertNotRegex(text, "1234|987654")
        self.assertIn("no text of the input is left", self.messages)

    def test_text_that_the_test_needs_is_listed(self):
        self.keeping(self.secret_module(), '"dragon_count"')
        self.assertIn("[text-remains]", self.messages)
        self.assertEqual(re.findall(r'^  Op\w+ "(.*)"', self.messages, re.M), ["dragon_count"])
        self.assertEqual(self.output.read_bytes().count(b"ragon"), 1)

    def test_text_goes_by_default_and_odd_numbers_are_listed(self):
        patterns = ["OpMemberName", "OpModuleProcessed", "DebugLine", "DebugSource %[0-9]+ %[0-9]+"]
        self.keeping(self.secret_module(), *patterns, "= OpConstant %float 1234.5", "%uint 987654")
        self.assertNotRegex(self.output.read_bytes(), b"ragon|secret|glslang|vulkan")
        self.assertIn("[numbers-remain]", self.messages)
        listed = re.findall(r"^  OpConstant (\S+)", self.messages, re.M)
        self.assertCountEqual(listed, ["1234.5", "987654"])

    def test_a_text_that_is_needed_in_part_loses_the_other_words(self):
        self.keeping(self.secret_module(), "DebugLine", "DebugPrintf", '%u"', "version")
        self.assertNotRegex(self.output.read_bytes(), b"ragon|secret")
        self.assertRegex(self.messages, r'OpString "version\b')

    def test_text_goes_around_a_target_function_too(self):
        source = FRONT + 'OpName %main "dragon"' + TYPES + main_with("")
        module = self.assembled(source.replace("%main", "%1"))
        self.keeping(module, "OpReturn", flags=("--target-function=1",))
        self.assertNotIn(b"dragon", self.output.read_bytes())

    def test_names_stay_on_request(self):
        text = self.keeping(self.secret_module(), "OpFMul %float %[0-9]", flags=("--keep-names",))
        self.assertIn('"dragon_scale"', text)
        self.assertNotRegex(text, "dragon_count|secret")
        self.assertNotIn("Anonymous", self.messages)

    def test_semantics_and_escape_codes(self):
        names = 'OpName %main "\x1b[31mred"\nOpDecorateString %v UserSemantic "DRAGON"'
        variable = "%pointer = OpTypePointer Private %uint\n%v = OpVariable %pointer Private\n"
        module = self.assembled(FRONT + names + TYPES + variable + main_with(""))
        text = self.keeping(module, "UserSemantic", "31mred")
        self.assertNotIn("DRAGON", text)
        self.assertIn("31mred", self.messages)
        self.assertNotIn("\x1b", self.messages)


class Scale(reducing.TestCase):
    def test_a_megabyte_with_debug_information(self):
        functions = [
            f"""float f{n}(float x) {{
                float sum = {f"f{n - 1}(x + {n}.0)" if n % 20 else "x"};
                for (int i = 0; i < {n % 7 + 2}; i++)
                    if (b.data[i + {n}] > sum) sum += {"atan(x, sum)" if n == 217 else "x * sum"};
                return sum;
            }}"""
            for n in range(560)
        ]
        calls = "".join(f"b.data[{n}] = f{n}(b.data[0]);\n" for n in range(19, 560, 20))
        front = "#version 460\nlayout(binding = 0) buffer B { float data[]; } b;\n"
        module = self.compiled(front + "\n".join(functions) + f"\nvoid main() {{{calls}}}", "-gVS")
        self.assertGreater(module.stat().st_size, 1 << 20)
        self.keeping(module, "Atan2")
        kit.validate(self.output)
        self.assertLess(self.output.stat().st_size, 2000)
        self.assertLess(len(self.checksums()), 1000)
