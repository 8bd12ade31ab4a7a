"""--specialize, --entry-point, --rename-entry-point and --keep-interface-names."""

import re

import kit

SHADER = """#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x_id = 7) in;
layout(constant_id = 0) const int rounds = 1;
layout(constant_id = 1) const bool doubles = false;
layout(constant_id = 2) const uint open = 5;
struct Pair { uint first, second; };
layout(set = 1, binding = 0) buffer Results { uint word[8]; Pair pair; } results;
uint hidden;
void main() {
    uint table[rounds + 1];
    [[unroll]] for (int i = 0; i <= rounds; i++) table[i] = doubles ? 2 * i : i;
    hidden = table[rounds] + gl_WorkGroupSize.x;
    results.word[0] = hidden;
    results.pair.second = open;
}"""
LIBRARY = kit.TEST / "variants" / "library.spv"


class Case(kit.TestCase):
    def assert_refused(self, module, flags, pattern):
        output = self.scratch / "refused.spv"
        result = kit.spvmend(*flags.split(), module, "-o", output)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, pattern)
        self.assertFalse(output.exists())


class Specialize(Case):
    @kit.for_each(["", "-gVS"])
    def test_values_are_baked_in_wherever_the_flags_stand(self, debug):
        flags = ["--specialize=0:3", "-O", "--specialize", "doubles:true", "--specialize=7:2"]
        module = self.compiled(SHADER, "--target-env", "spirv1.5", *debug.split())
        output = self.transformed(module, *flags)
        text = kit.disassemble(output)
        self.assertEqual(re.findall(r"SpecId (\d+)", text), ["2"])
        self.assertNotRegex(text, "OpLoopMerge|OpIAdd|OpVariable .* Function")
        self.assertIn("LocalSize 2 1 1", text)
        self.assertEqual(kit.execute(output), {(0, 0): 8, (0, 9): 5})

    def test_it_needs_no_other_flag(self):
        output = self.transformed(self.compiled(SHADER), "--specialize=rounds:4", "--check")
        self.assertEqual(kit.execute(output)[0, 0], 5)

    def test_linked_stages_share_the_values_out(self):
        head = "#version 460\nlayout(location = 0) "
        vertex = (
            head + "out float shade; void main() { gl_Position = vec4(1); shade = gl_VertexIndex; }"
        )
        fragment = head + (
            "in float shade; layout(location = 0) out float colour;"
            "layout(constant_id = 0) const bool lit = true; void main() { colour = lit ? shade : 1; }"
        )
        stages = [
            self.compiled(vertex, stage="vert", name="v"),
            self.compiled(fragment, stage="frag"),
        ]
        link = ["-O", "--link-stages", f"--output-dir={self.scratch}/linked", *stages]
        self.assertIn("[no-such-constant]", kit.spvmend("--specialize=1:false", *link).stderr)
        kit.succeeded(kit.spvmend("--specialize=lit:false", *link))
        self.assertNotIn("OpConvertSToF", kit.disassemble(self.scratch / "linked" / "v.spv"))

    def test_mistakes(self):
        module = self.compiled(SHADER)
        for values, pattern in (
            ("round:1", r"constants are: .*0 'rounds'.*\[no-such-constant"),
            ("9:1", "no-such-constant"),
            ("doubles:2", r"true or false \[spec-value-wrong-type"),
            ("open:-1", "spec-value-wrong-type"),
            ("0:1 --specialize=rounds:2", "conflicting-arguments"),
            ("0", "bad-value"),
            ("0:1,1:true", "bad-value"),
            ("0:-1", r"--specialize make the module invalid.*\[unsuitable-flag"),
            ("0:-1 -O", r"--specialize make the module invalid.*\[unsuitable-flag"),
        ):
            self.assert_refused(module, f"--specialize={values}", pattern)


class EntryPoints(Case):
    def entry_points(self, *flags):
        self.text = kit.disassemble(self.transformed(LIBRARY, *flags, env="spv1.6"))
        return re.findall(r'OpEntryPoint \w+ \S+ "(.*)"', self.text)

    @kit.for_each(["-O", "-O0"])
    def test_one_stays_with_what_it_uses(self, recipe):
        self.assertEqual(self.entry_points(recipe, "--entry-point=fill"), ["fill"])
        self.assertNotRegex(self.text, r"Linkage|OriginUpperLeft|%picture =|%shade =|Output")
        self.assertEqual(kit.execute(self.scratch / "out.spv"), {(0, 0): 6})

    def test_names_change_at_once(self):
        swap = ["--rename-entry-point=fill:clear", "--rename-entry-point=clear:fill"]
        self.assertEqual(self.entry_points("-O", *swap), ["clear", "fill", "shade"])
        chosen = ["--entry-point=fill", "--entry-point=shade"]
        renamed = ["--rename-entry-point=fill:main", "--rename-entry-point=shade:main"]
        self.assertEqual(self.entry_points("-O", "--check", *chosen, *renamed), ["main", "main"])

    def test_mistakes(self):
        for flags, pattern in (
            ("--entry-point=main", r"'fill', 'clear', 'shade' \[no-such-entry-point"),
            ("--entry-point=fill --rename-entry-point=shade:a", "no-such-entry-point"),
            ("--rename-entry-point=fill:clear", "entry-point-taken"),
            ("--rename-entry-point=fill:", "bad-value"),
            ("--rename-entry-point=fill:a --rename-entry-point=fill:b", "bad-value"),
        ):
            self.assert_refused(LIBRARY, f"-O {flags}", pattern)


class InterfaceNames(Case):
    def test_only_what_reflection_reads_is_spared(self):
        flags = ["--strip-debug", "--remove-duplicates", "--keep-interface-names"]
        text = kit.disassemble(self.transformed(self.compiled(SHADER, "-g"), *flags))
        wanted = "rounds doubles open Pair first second Results word pair results"
        self.assertCountEqual(re.findall(r'Name .*"(.*)"', text), wanted.split())
        self.assertNotRegex(text, "OpLine|OpSource")

    def test_stage_variables_and_resources(self):
        flags = ["-O", "--strip-debug", "--keep-interface-names", "--entry-point=shade"]
        names = re.findall(r'Name .*"(.*)"', kit.disassemble(self.transformed(LIBRARY, *flags)))
        self.assertCountEqual(names, ["in.var.AT", "out.var.SV_Target", "picture", "type.2d.image"])
