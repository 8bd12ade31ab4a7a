"""-Werror, -w and -Wno-CODE, and the hint for DXC's options."""

import re

import kit

SHADER = "#version 460\nvoid main() {}"
TWO_WARNINGS = ["--switch-descriptorset=8:9", "--set-spec-const-default-value=9:1"]


class Warnings(kit.TestCase):
    def said(self, *flags):
        """The exit status, and each message's severity and code."""
        output = self.scratch / "out.spv"
        result = kit.spvmend(*TWO_WARNINGS, *flags, self.compiled(SHADER), "-o", output)
        self.assertEqual(output.exists(), result.returncode == 0)
        output.unlink(missing_ok=True)
        return result.returncode, re.findall(r"(warning|error): .*\[(.*)\]", result.stderr)

    def test_all_become_errors(self):
        codes = ["no-such-set", "no-such-constant"]
        self.assertEqual(self.said(), (0, [("warning", code) for code in codes]))
        self.assertEqual(self.said("-Werror"), (1, [("error", code) for code in codes]))

    def test_one_or_all_are_silenced(self):
        self.assertEqual(self.said("-Wno-no-such-set"), (0, [("warning", "no-such-constant")]))
        self.assertEqual(self.said("-Werror", "-Wno-no-such-set", "-Wno-no-such-constant"), (0, []))
        self.assertEqual(self.said("-w", "-Werror"), (0, []))

    def test_an_error_cannot_be_silenced(self):
        self.assertEqual(self.said("-Wno-invalid-input"), (1, [("error", "unknown-flag")]))

    def test_each_warning_of_the_library_has_a_flag(self):
        paths = [
            path for top in ("src", "passes", "driver") for path in kit.ROOT.glob(f"{top}/**/*.c")
        ]
        source = "\n".join(path.read_text(encoding="utf-8") for path in paths)
        codes = set(re.findall(r'report_warning\([^";]*"([a-z-]+)",', source))
        codes |= set(re.findall(r'SEVERITY_WARNING,\s*\.code = "([a-z-]+)"', source))
        flags = set(re.findall(r"^  -Wno-(\S+)", kit.must(kit.SPVMEND, "--help"), re.M))
        self.assertEqual(codes | {"coherence-assumed", "check-cannot-tell"}, flags)

    def test_an_option_of_dxc_points_to_its_program(self):
        for option in ("-Fo", "-spirv", "-Tps_6_0", "-fspv-reflect", "-O3"):
            self.assertIn("spvmend-dxc", kit.run(kit.SPVMEND, option, "a").stderr)
        self.assertNotIn("spvmend-dxc", kit.run(kit.SPVMEND, "-optimize").stderr)
