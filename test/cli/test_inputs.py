"""The forms that a module may come in, and what is said about other files."""

import struct

import command_kit
from command_kit import PLAIN

import kit


def words(binary):
    return struct.unpack(f"<{len(binary) // 4}I", binary)


def swapped(binary):
    return struct.pack(f">{len(binary) // 4}I", *words(binary))


FORMS = {
    "binary": lambda b: b,
    "byte-swapped": swapped,
    "hex words": lambda b: ",\r\n".join(f"0x{w:08x}" for w in words(b)),
    "bare hex words": lambda b: " ".join(f"{w:08X}" for w in words(b)),
    "a C initializer": lambda b: "// 1.6\n{" + ", ".join(f"{w:#x}u" for w in words(b)) + "};\n",
    "hex bytes": lambda b: "\ufeff" + ", ".join(f"0x{byte:02x}" for byte in b),
    "swapped hex bytes": lambda b: swapped(b).hex(" "),
}
IMPOSTORS = {
    "empty": (lambda b: b"", "empty-input", "empty"),
    "only comments": (lambda b: "\ufeff; SPIR-V\n\n", "empty-input", "empty"),
    "cut in the header": (lambda b: b[:12], "cut-module", "header"),
    "cut in a word": (lambda b: b[:-1], "cut-module", "cut short"),
    "cut in a function": (lambda b: b[:-4], "cut-module", "cut"),
    "cut hex": (lambda b: b[:-1].hex(" "), "cut-module", "cut short"),
    "bad hex": (lambda b: "0x07230203,\n 0xfoo", "bad-hex", "given:2:2:"),
    "hex too wide": (lambda b: "03 02 23 07 100", "bad-hex", "given:1:13:"),
    "bad assembly": (lambda b: PLAIN.replace("OpIAdd", "OpOops"), "bad-assembly", "given:18:8:"),
    "HLSL": (lambda b: "[numthreads(1,1,1)] void main() {}", "source-input", "HLSL source"),
    "HLSL that starts like an opcode": (
        lambda b: "Options o; float4 main() : SV_Target { return 0; }",
        "source-input",
        "HLSL source",
    ),
    "GLSL": (lambda b: "// blur\n#version 450\nvoid main() {}", "source-input", "GLSL source"),
    "DXIL": (lambda b: b"DXBC" + bytes(60), "dxil-input", "DXIL"),
    "UTF-16": (lambda b: PLAIN.encode("utf-16"), "utf16-input", "UTF-16"),
    "a picture": (lambda b: b"\x89PNG\r\n" + bytes(30), "not-spirv", "not SPIR-V"),
}


class Inputs(command_kit.TestCase):
    @kit.for_each(FORMS)
    def test_reads(self, form):
        binary = self.plain.read_bytes()
        self.assertEqual(self.output_of(self.write("given", FORMS[form](binary))), binary)

    @kit.for_each(IMPOSTORS)
    def test_names(self, kind):
        make, code, phrase = IMPOSTORS[kind]
        self.write("given", make(self.plain.read_bytes()))
        self.write("out.spv", b"earlier")
        self.assertIn(phrase, self.assert_refused(code, "given", "-O", "-o", "out.spv"))

    def test_reads_assembly_from_a_windows_editor(self):
        given = self.write("given", PLAIN.replace("\n", "\r\n").encode("utf-8-sig"))
        self.assertEqual(self.output_of(given), self.plain.read_bytes())

    def test_assembly_keeps_its_version_through_text(self):
        old = self.assembled(PLAIN, "old", "vulkan1.0")
        text = self.output_of("--emit-text", old)
        self.assertEqual(words(self.output_of(input=text))[1], 0x10000)

    def test_assembly_without_a_version_follows_the_environment(self):
        binary = self.output_of("--target-env=vulkan1.1", input=PLAIN.encode())
        self.assertEqual(words(binary)[1], 0x10300)

    def test_reads_a_long_standard_input(self):
        text = (PLAIN + "; filler\n" * 50_000).encode()
        self.assertEqual(self.output_of("-", input=text), self.plain.read_bytes())

    def test_a_missing_file_and_a_folder(self):
        self.assertIn("absent.spv", self.assert_refused("cannot-read", "absent.spv", "-o", "x"))
        self.assert_refused("cannot-read", ".", "-o", "x")

    def test_refuses_a_huge_file_and_stream(self):
        huge = self.scratch / "huge.spv"
        with huge.open("wb") as file:
            file.truncate(1 << 33)
        with huge.open("rb") as stream:
            for result in (
                kit.spvmend(huge, "-o", self.out),
                kit.spvmend("-o", self.out, stdin=stream),
            ):
                self.assertRegex(result.stderr, r"128 MiB.*\[size-limit\]")
