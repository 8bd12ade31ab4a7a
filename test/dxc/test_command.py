"""spvmend-dxc's files, streams and exit status, and how it finds DXC."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys

from dxc_kit import PROGRAM, STAND_IN, DxcCase

import kit


class Outputs(DxcCase):
    def test_every_form_holds_the_same_module(self):
        text = self.listing("plain", "/Fhout.h", "/Vn", "code", "-Fc out.txt")
        self.assertEqual((self.scratch / "out.txt").read_text(), text)
        header = (self.scratch / "out.h").read_bytes().decode()
        listing, array = header.split("\r\n#endif\r\n\r\n")
        self.assertEqual(listing, "#if 0\r\n" + text.replace("\n", "\r\n"))
        self.assertRegex(array, r"^const unsigned char code\[\] = \{\r\n ( 0x..,){12}\r\n")
        self.assertEqual(
            bytes.fromhex("".join(re.findall("0x(..)", array))), self.output.read_bytes()
        )
        self.assertEqual(self.dxc(*self.shader("plain")).stdout, text + "\n")

    def test_the_array_is_named_for_the_entry_point(self):
        for words, name in ([], "g_main"), (["-Eblur"], "g_blur"):
            result = kit.succeeded(self.dxc(*self.shader("plain"), *words, "-Fh", "out.h"))
            self.assertIn(f" {name}[] =", (self.scratch / "out.h").read_text())
            self.assertEqual(result.stdout, "")

    def test_colours_and_offsets(self):
        self.assertIn("\x1b[", self.dxc(*self.shader("plain"), "-Cc").stdout)
        self.assertRegex(self.dxc(*self.shader("plain"), "/No").stdout, "Shader +; 0x00000014")

    def test_wide_text(self):
        text = self.listing("plain", "-encoding", "wide", "-Fc", "out.txt")
        self.assertEqual((self.scratch / "out.txt").read_bytes()[2:].decode("utf-32-le"), text)

    def test_dependencies_name_the_real_output(self):
        for words, name in (["-MD"], "plain.d"), (["-MD", "/MFlist"], "list"):
            kit.succeeded(self.dxc(*self.shader("plain"), *words, "--verify", "-Fo", "a.spv"))
            self.assertEqual((self.scratch / name).read_text(), "a.spv: plain.hlsl\n")

    def test_the_heap_report(self):
        self.listing("heap", "-fspv-use-descriptor-heap", "--heap-report", "report.json")
        self.assertTrue(
            json.loads((self.scratch / "report.json").read_text())["uses_descriptor_heaps"]
        )

    def test_debug_information_records_the_command_as_it_was_typed(self):
        text = self.listing("heap", "-Zi", "-fspv-use-descriptor-heap")
        self.assertIn(f'heap.hlsl -Zi -fspv-use-descriptor-heap -Fo {self.output}"', text)

    def test_one_unwritable_output_keeps_all_from_being_written(self):
        result = self.dxc(*self.shader("plain"), "-Fo", self.output, "-Fc", "absent/out.txt")
        self.assert_refused(result, "cannot-write")

    def test_no_output_replaces_the_source_or_another(self):
        for words in (["-Fo", "./plain.hlsl"], ["-Fo", self.output, "-Fc", "out.spv"]):
            self.assert_refused(self.dxc(*self.shader("plain"), *words), "conflicting-arguments")


class PassingThrough(DxcCase):
    @kit.for_each(
        [
            "-T ps_6_0 a.hlsl -Fo a.dxil -fspv-use-descriptor-heap --odd",
            "-spirv -T ps_6_0 a.hlsl /P -fspv-use-vulkan-memory-model",
            "-spirv -T ps_6_0 a.hlsl -M",
            "-spirv -T ps_6_0 a.hlsl -Fo",
            "--version",
        ],
        name=lambda line: line.split()[-1].strip("-"),
    )
    def test_other_commands_go_to_dxc_untouched(self, line):
        self.assertEqual(self.dxc(*line.split()).stdout, "DXC did this by itself\n")
        self.assertEqual(self.calls(), [line.split()])

    def test_raw_output_stays_raw(self):
        self.listing("plain", "-fcgl")
        self.assertEqual(self.output.read_bytes(), (self.scratch / "plain.spv").read_bytes())

    def test_messages_and_status_are_those_of_dxc(self):
        result = self.dxc(*self.shader("plain"), "-Fo", self.output, STAND_IN_STATUS=5)
        self.assertEqual(result.returncode, 5)
        self.assertEqual(result.stderr, "shader.hlsl:3:1: error: as DXC says it\n")
        self.assertFalse(self.output.exists())

    def test_a_crash_is_named(self):
        result = self.dxc(*self.shader("plain"), STAND_IN_STATUS=-signal.SIGKILL)
        self.assertEqual(result.returncode, 128 + signal.SIGKILL)
        self.assertIn("[dxc-crashed]", result.stderr)

    def test_an_interrupt_ends_dxc_and_leaves_nothing(self):
        slow = self.write("slow", "#!/bin/sh\necho $$\nexec sleep 100\n")
        slow.chmod(0o755)
        env = os.environ | {"SPVMEND_DXC": str(slow), "TMPDIR": str(self.temporary)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen([PROGRAM, "-spirv", "a.hlsl"], env=env, **pipes) as process:
            child = int(process.stdout.readline())
            process.terminate()
            self.assertIn(b"[cancelled]", process.communicate(timeout=50)[1])
        self.assertRaises(ProcessLookupError, os.kill, child, 0)
        self.assertEqual(list(self.temporary.iterdir()), [])


class ResponseFiles(DxcCase):
    @kit.for_each(["utf-8", "utf-8-sig", "utf-16"])
    def test_words_come_from_a_file(self, encoding):
        text = '# made\r\n-I "C:\\a b\\é😀\\\\" -DN=\\"x\\"\r\n@more \'-DM=a "b"\' ""\r\n'
        self.write("words", text.encode(encoding))
        self.write("more", "-Od")
        self.assertIn("OpFunctionCall", self.listing("plain", "@words"))
        wanted = ["-I", "C:\\a b\\é😀\\", '-DN="x"', "-Od", '-DM=a "b"', ""]
        self.assertEqual(self.calls()[0][4:10], wanted)

    def test_bad_files_are_refused(self):
        self.assert_refused(self.dxc("@absent"), "cannot-read")
        for text, code in (
            ("@words", "bad-response-file"),
            ('-I "open', "bad-response-file"),
            ("a\0b", "not-text"),
        ):
            self.write("words", text)
            self.assert_refused(self.dxc("@words"), code)


class FindingDxc(DxcCase):
    def place(self, name, script):
        path = self.write(name, f'#!/bin/sh\nexec {script} "$@"\n')
        path.chmod(0o755)
        return path

    def test_it_passes_over_links_copies_and_scripts_of_itself(self):
        for folder in ("link", "copy"):
            (self.scratch / folder).mkdir()
        (self.scratch / "link/dxc").symlink_to(PROGRAM)
        shutil.copy(PROGRAM, self.scratch / "copy/dxc")
        self.place("script/dxc", f"'{PROGRAM}'")
        self.place("sdk/bin/dxc", f"'{sys.executable}' '{STAND_IN}'")
        variables = {"PATH": "link:copy:script", "SPVMEND_DXC": "", "VULKAN_SDK": "sdk"}
        words = [*self.shader("plain"), "-Fo", self.output]
        kit.succeeded(self.dxc(*words, program="link/dxc", **variables))
        self.assertNotIn("OpFunctionCall", kit.disassemble(self.output))
        self.output.unlink()
        variables |= {"SPVMEND_DXC": PROGRAM, "VULKAN_SDK": ""}
        self.assert_refused(self.dxc(*words, program="link/dxc", **variables), "dxc-not-found")

    def test_a_wrong_choice_is_named(self):
        words = self.shader("plain")
        self.assert_refused(self.dxc(*words, SPVMEND_DXC="/absent/dxc"), "dxc-not-found")
        self.assert_refused(self.dxc(*words, SPVMEND_DXC="true"), "dxc-no-output")


class CMakeFunction(DxcCase):
    def test_hlsl_and_glsl_are_validated_as_they_were_compiled(self):
        self.shader("layout")
        self.write("value.h", "#define VALUE 7\n")
        self.write(
            "fill.comp",
            "#version 460\n#extension GL_EXT_scalar_block_layout : require\n"
            '#extension GL_GOOGLE_include_directive : require\n#include "value.h"\n'
            "layout(scalar, binding = 0) buffer B { vec3 a, b; };\n"
            "float f() { return VALUE; }\nvoid main() { b = vec3(f()); }\n",
        )
        programs = {"command": kit.SPVMEND, "dxc": PROGRAM}
        self.write(
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.21)\nproject(game NONE)\n"
            + "".join(
                f"add_executable(spvmend::{name} IMPORTED)\n"
                f'set_target_properties(spvmend::{name} PROPERTIES IMPORTED_LOCATION "{path}")\n'
                for name, path in programs.items()
            )
            + f'include("{kit.ROOT}/packaging/spvmendShaders.cmake")\n'
            "spvmend_add_shader(all_shaders SOURCE layout.hlsl PROFILE cs_6_0 FLAGS --strip-debug\n"
            "                   DXC_FLAGS -fvk-use-dx-layout)\n"
            "spvmend_add_shader(all_shaders SOURCE fill.comp GLSL_FLAGS --target-env spirv1.4)\n"
            "spvmend_add_shader(wrong SOURCE layout.hlsl PROFILE cs_6_0 OUTPUT wrong.spv)\n",
        )
        build = self.scratch / "build"
        kit.must("cmake", "-S", self.scratch, "-B", build, f"-DSPVMEND_DXC={STAND_IN}")
        kit.must("cmake", "--build", build, "--target", "all_shaders")
        self.assertNotRegex(kit.disassemble(build / "layout.spv"), "OpName|OpFunctionCall")
        self.assertNotIn("OpFunctionCall", kit.disassemble(build / "fill.comp.spv"))
        self.write("value.h", "#define VALUE 8\n")
        kit.must("cmake", "--build", build, "--target", "all_shaders")
        self.assertIn("%float_8", kit.disassemble(build / "fill.comp.spv"))
        result = kit.run("cmake", "--build", build, "--target", "wrong")
        self.assertIn("[invalid-input]", result.stdout + result.stderr)
        self.assertFalse((build / "wrong.spv").exists())
