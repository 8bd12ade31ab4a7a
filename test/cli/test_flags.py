"""The command line's syntax, config files, and the flags that look inside a run."""

import json
import re

import command_kit
from command_kit import HEAP_SHADER

import corpus
import kit

BAD_FLAGS = {
    "--target-env=vulkan13": "bad-value",
    "--target-env=": "bad-value",
    "--max-id-bound=100": "bad-value",
    "--max-id-bound=99999999999": "bad-value",
    "--resource-heap-stride=48": "bad-value",
    "--resource-heap-stride=4": "bad-value",
    "--sampler-heap-stride=512": "bad-value",
    "--heap-counters=offset": "bad-value",
    "--heap-counters=offset:0": "bad-value",
    "--heap-counters=table:-1": "bad-value",
    "--resource-heap=1": "bad-value",
    "--resource-heap=1:2:": "bad-value",
    "--resource-heap=1:2:3 --resource-heap=1:2:4": "bad-value",
    "--skip-validation=false": "bad-value",
    "--jobs=0": "bad-value",
    "--loop-unroll-partial=x": "bad-value",
    "--switch-descriptorset": "missing-value",
    "--heap-report=": "missing-value",
    "--descriptor-heap --target-env=vulkan1.0": "environment-too-old",
    "-o twice.spv": "conflicting-arguments",
    "second.spv": "conflicting-arguments",
    "--output-dir=folder": "conflicting-arguments",
    "--heap-report=out.spv": "conflicting-arguments",
    "--heap-report=./plain.spv": "conflicting-arguments",
    "-Oconfig=absent.cfg": "cannot-read",
}
SLIPS = {
    "--legalise-hlsl": "--legalize-hlsl",
    "-legalize-hlsl": "--legalize-hlsl",
    "--legalize": "--legalize-hlsl",
    "--descriptor-heaps": "--descriptor-heap",
    "--strip_debug": "--strip-debug",
    "--target=vulkan1.3": "--target-env",
    "--outdir=x": "--output-dir",
    "-O2": "-O",
    "-OS": "-Os",
}


class Syntax(command_kit.TestCase):
    @kit.for_each(BAD_FLAGS)
    def test_refuses(self, flags):
        self.assert_refused(BAD_FLAGS[flags], "plain.spv", "-o", "out.spv", *flags.split())

    @kit.for_each(SLIPS)
    def test_suggests_the_nearest_flag(self, flag):
        said = self.assert_refused("unknown-flag", self.plain, flag, "-o", self.out)
        self.assertIn(f"did you mean '{SLIPS[flag]}'", said)

    def test_needs_an_output(self):
        self.assertIn("-o required", self.assert_refused("missing-output", self.plain))
        self.assert_refused("missing-value", self.plain, "-o")

    def test_takes_spirv_opts_other_spellings(self):
        optimized = self.output_of("-O", self.plain)
        self.assertNotEqual(optimized, self.plain.read_bytes())
        self.assertEqual(self.output_of("--O", self.plain), optimized)
        self.assertEqual(self.output_of("-O=unneeded", self.plain), optimized)
        self.assertEqual(self.output_of("-O", "--target-env=vulkan1.3.0", self.plain), optimized)

    def test_a_value_may_be_the_next_argument(self):
        text = self.output_of("--set-spec-const-default-value", "7:9", "--emit-text", self.plain)
        self.assertIn(b"OpSpecConstant %uint 9", text)

    def test_two_dashes_end_the_flags(self):
        self.write("-O", self.plain.read_bytes())
        kit.succeeded(kit.spvmend("-o", self.out, "--", "-O", cwd=self.scratch))
        self.assertEqual(self.out.read_bytes(), self.plain.read_bytes())

    def test_help_fits_the_page_and_lists_each_flag_once(self):
        text = kit.must(kit.SPVMEND, "-h")
        flags = re.findall(r"^  (-[-\w]+)", text, re.M)
        self.assertLessEqual(max(map(len, text.splitlines())), 100)
        self.assertEqual(len(flags), len(set(flags)))
        self.assertLessEqual({"-o", "-O", "--ccp", "--heap-counters"}, set(flags))

    def test_version_names_the_validator(self):
        self.assertRegex(
            kit.must(kit.SPVMEND, "--version"), r"^spvmend \d+\.\d+.*\n.*SPIRV-Tools v?\d"
        )


class Config(command_kit.TestCase):
    def test_may_come_from_a_windows_editor(self):
        config = self.write(
            "a.cfg", "\ufeff# one\r\n  # two\r\n-O \t--strip-debug  # three\r\n\r\n "
        )
        self.assertEqual(
            self.output_of(f"-Oconfig={config}", self.plain),
            self.output_of("-O", "--strip-debug", self.plain),
        )

    def test_its_passes_run_first(self):
        config = self.write("a.cfg", "--set-spec-const-default-value 7:9")
        text = self.output_of(
            "--freeze-spec-const", f"-Oconfig={config}", "--emit-text", self.plain
        )
        self.assertIn(b"OpConstant %uint 9", text)

    def test_may_be_empty(self):
        config = self.write("a.cfg", "")
        self.assertEqual(self.output_of(f"-Oconfig={config}", self.plain), self.plain.read_bytes())

    def test_may_not_nest(self):
        self.write("a.cfg", "-Oconfig=a.cfg")
        self.assert_refused("nested-config", "-Oconfig=a.cfg", self.plain, "-o", self.out)

    def test_utf16_is_not_taken_for_one_flag(self):
        self.write("a.cfg", "-O".encode("utf-16"))
        self.assert_refused("not-text", "-Oconfig=a.cfg", self.plain, "-o", self.out)


class Reports(command_kit.TestCase):
    def said_with(self, *flags):
        result = kit.spvmend(*flags, "-O", "--strip-debug", "-O", self.plain, "-o", "-", text=False)
        self.assertEqual(result.stdout, self.output_of("-O", "--strip-debug", "-O", self.plain))
        return result.stderr.decode()

    def test_time_report_sums_repeated_steps(self):
        said = self.said_with("--time-report")
        self.assertRegex(said, r"(?m)^-O +2 +[\d.]+ +\d+ +\d+ +-1$")
        self.assertRegex(said, r"(?ms)^read .*^--strip-debug +1 .*^write .*^validate .*^total ")

    def test_print_all_shows_each_step(self):
        listings = re.split(r"(?m)^; IR (.*)\n", self.said_with("--print-all"))[1:]
        self.assertEqual(listings[::2], ["as read", "after -O", "after --strip-debug", "after -O"])
        self.assertEqual(["OpName" in text for text in listings[1::2]], [True, True, False, False])

    def dumps(self, *flags):
        said = kit.spvmend(*corpus.NATIVE, *flags, HEAP_SHADER, "-o", self.out).stderr
        self.assertEqual(self.out.read_bytes(), self.output_of(*corpus.NATIVE, HEAP_SHADER))
        return re.findall(r"(?m)^; after (.*)\n(.*)\n((?: .*\n)*)", said)

    def test_print_after_sees_inside_legalization(self):
        dumps = self.dumps("--print-after=all")
        self.assertLessEqual({"promote", "simplify", "inline"}, {step for step, _, _ in dumps})
        self.assertTrue(any("= Capture " in code for _, _, code in dumps))
        self.assertEqual(len({dump[1:] for dump in dumps}), len(dumps), "a dump is repeated")

    def test_print_after_one_step_for_one_function(self):
        dumps = self.dumps("--print-after=simplify", "--print-function=main")
        self.assertRegex("".join({f"{s}: {f}" for s, f, _ in dumps}), r"^simplify: \w+ %\d+.main$")

    @kit.for_each(["--print-after=simplfy", "--print-function=absent"])
    def test_a_dump_that_shows_nothing_says_so(self, flag):
        self.assertIn("[nothing-printed]", self.said_with(flag))

    def test_print_all_needs_no_pass(self):
        self.assertIn("OpIAdd", kit.spvmend("--print-all", self.plain, "-o", self.out).stderr)

    def test_validate_after_all_accepts_raw_dxc_output(self):
        self.transformed(HEAP_SHADER, "--validate-after-all", "--strip-debug", *corpus.NATIVE)

    def test_stop_after_rewrites_bisects(self):
        shader = self.compiled(kit.random_shader(1))
        none, all_ = (
            self.output_of("-O", f"--stop-after-rewrites={n}", shader) for n in (0, 10**9)
        )
        self.assertEqual(all_, self.output_of("-O", shader))
        self.assertGreater(len(none), len(all_))

    def test_heap_report_follows_the_options(self):
        report = self.scratch / "report.json"
        flags = [*corpus.NATIVE, "--resource-heap-stride=128", f"--heap-report={report}"]
        self.transformed(HEAP_SHADER, *flags)
        self.assertEqual(json.loads(report.read_text())["version"], 1)
        self.assertIn("128", report.read_text())
