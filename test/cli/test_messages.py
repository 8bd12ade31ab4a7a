"""Validation, and how messages look."""

import json
import shutil
import unittest

import command_kit
from command_kit import HEAP_SHADER, INVALID, PLAIN, on_terminal

import corpus
import kit

ESCAPES = "a\x1b[2J\x9b\r\x07b"
# Only Vulkan insists on a workgroup size.
NOT_FOR_VULKAN = PLAIN.replace("OpExecutionMode %main LocalSize 1 1 1", "")


class Validation(command_kit.TestCase):
    def test_an_invalid_input_is_blamed_at_its_line(self):
        self.assembled(INVALID)
        for flags in ([], ["--compact-ids"]):
            said = self.assert_refused("invalid-input", "in.spv", *flags, "-o", "out.spv")
            self.assertRegex(said, r"^shader.hlsl:12:3: error: in function 'entry': the input is")
            self.assertIn("OpSizeOf", said)

    def test_can_be_skipped(self):
        given = self.assembled(INVALID)
        self.assertEqual(self.output_of("--skip-validation", given), given.read_bytes())

    def test_follows_the_environment(self):
        given = self.assembled(NOT_FOR_VULKAN)
        self.assertEqual(self.output_of(given), given.read_bytes())
        for flag in ("--target-env=vulkan1.3", "--target-env=spv1.5", "--descriptor-heap"):
            self.assert_refused("invalid-input", flag, given, "-o", self.out)

    def test_a_pass_may_need_a_newer_environment(self):
        given = self.assembled(PLAIN, env="vulkan1.0")
        flags = ["--upgrade-memory-model", "--target-env=vulkan1.0"]
        said = self.assert_refused("environment-too-old", *flags, given, "-o", self.out)
        self.assertIn("--upgrade-memory-model needs SPIR-V 1.3", said)

    def test_takes_layout_options(self):
        given = self.compiled(
            """#version 450
            #extension GL_EXT_scalar_block_layout : require
            layout(scalar, binding = 0) buffer B { vec3 a, b; };
            void main() { a = b; }"""
        )
        self.assert_refused("invalid-input", "--target-env=vulkan1.3", given, "-o", self.out)
        for flag in ("--scalar-block-layout", "--skip-block-layout"):
            self.transformed(given, "--target-env=vulkan1.3", flag)

    def test_an_error_is_described_where_the_source_has_no_text(self):
        text = (
            INVALID.replace(
                "OpMemoryModel",
                '%set = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"\nOpMemoryModel',
            )
            .replace("%main = ", "%source = OpExtInst %void %set DebugSource %file\n%main = ")
            .replace(
                "OpLine %file 12 3",
                "%at = OpExtInst %void %set DebugLine %source %one %one %one %one",
            )
        )
        module = self.assembled(text)
        said = self.assert_refused("invalid-input", module, "-o", self.out)
        self.assertRegex(said, r"^shader.hlsl:1:1: error: in function 'entry'")
        self.assertIn("OpSizeOf", said)

    @unittest.skipIf(kit.SANITIZED, "the sanitizer's runtime loads the C++ library")
    def test_spirv_tools_is_loaded_only_when_needed(self):
        def loaded(*flags):
            result = kit.spvmend(
                "-O", *flags, self.plain, "-o", self.out, env={"LD_DEBUG": "files"}
            )
            return "spvmend-tools/" in result.stderr or "libstdc++" in result.stderr

        self.assertEqual((loaded("--skip-validation"), loaded()), (False, True))

    def test_a_program_without_its_plugin_does_not_pass_silently(self):
        result = kit.run(shutil.copy(kit.SPVMEND, self.scratch), self.plain, "-o", self.out)
        self.assertRegex(result.stderr, r"bridge\.so.*\[no-spirv-tools\]")
        self.assertFalse(self.out.exists())


class Appearance(command_kit.TestCase):
    def test_a_caret_marks_the_column(self):
        self.write("given", "OpCapability\tOops\n")
        said = self.assert_refused("bad-assembly", "given", "-o", self.out)
        self.assertEqual(
            said.splitlines()[1:], ["     1 | OpCapability\tOops", "       |             \t^"]
        )

    def test_colour_is_for_terminals_that_want_it(self):
        self.assertIn(b"\x1b[1;31merror", on_terminal("--oops"))
        self.assertNotIn(b"\x1b", on_terminal("--oops", NO_COLOR="1"))
        self.assertNotIn(b"\x1b", on_terminal("--oops", TERM="dumb"))
        self.assertNotIn("\x1b", kit.spvmend("--oops").stderr)

    @kit.for_each(["--compact-ids", "--print-all --compact-ids", "--skip-validation --emit-text"])
    def test_a_module_cannot_act_on_the_terminal(self, flags):
        text = INVALID.replace("entry", ESCAPES).replace("shader.hlsl", ESCAPES)
        given = self.assembled(text)
        renamed = given.rename(self.scratch / ESCAPES)
        shown = on_terminal(*flags.split(), renamed, "-o", "-", NO_COLOR="1")
        self.assertIn(rb"a\x1b[2J\xc2\x9b\x0d\x07b", shown)
        self.assertNotRegex(shown.replace(b"\r\n", b"\n"), rb"[\x00-\x08\x0b-\x1f\x9b]")

    def test_a_terminal_gets_no_binary(self):
        self.assertRegex(on_terminal(self.plain, "-o", "-"), rb"^.*\[binary-to-terminal\]\s+$")

    def test_a_file_name_cannot_break_the_report(self):
        given = self.write(f'in/"{ESCAPES}\\.spv', HEAP_SHADER.read_bytes())
        said = kit.must(
            kit.SPVMEND, *corpus.NATIVE, given, f"--output-dir={self.out}", "--heap-report=-"
        )
        self.assertEqual(json.loads(said)["modules"][0]["input"], str(given))

    def test_warnings_stay_out_of_standard_output(self):
        result = kit.spvmend("--descriptor-heap", self.plain, "-o", "-", text=False)
        self.assertIn(b"plain.spv: warning: ", result.stderr)
        kit.validate(self.write("out.spv", result.stdout))
