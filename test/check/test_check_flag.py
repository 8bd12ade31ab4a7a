"""spvmend --check. unit/blame_test.c brings the faulty pass that a difference needs."""

import kit

CORPUS = kit.TEST / "corpus" / "built"
SOURCE = """#version 460
layout(binding = 0) buffer Data { uint word; };
layout(constant_id = 0) const uint knob = 5;
void main() { @; }
"""


class CheckFlag(kit.TestCase):
    def test_same_gives_the_coverage_and_the_same_output(self):
        module, output = CORPUS / "renderer" / "blur.spv", self.scratch / "checked.spv"
        result = kit.succeeded(
            kit.spvmend("--descriptor-heap", "-O", "--check", module, "-o", output)
        )
        self.assertRegex(result.stderr, r"same on \d+ inputs, which reach 100% of the blocks")
        self.assertEqual(
            output.read_bytes(), self.transformed(module, "--descriptor-heap", "-O").read_bytes()
        )

    def test_repairs_are_listed(self):
        module = CORPUS / "heap" / "counter-out.spv"
        result = kit.spvmend("--legalize-hlsl", "--check", module, "-o", self.scratch / "out.spv")
        self.assertRegex(
            kit.succeeded(result).stderr, r"same on.*\n.*after these repairs: counters\n"
        )

    def test_flags_that_change_behaviour_are_held_to_their_promise_or_left_out(self):
        module = self.compiled(SOURCE.replace("@", "word = knob"))
        flags = ["--set-spec-const-default-value=0:7", "--freeze-spec-const", "-O", "--check"]
        result = kit.succeeded(kit.spvmend(*flags, module, "-o", self.scratch / "out.spv"))
        self.assertRegex(
            result.stderr, r"same on.*\n.*left out.*: --set-spec-const-default-value\n"
        )

    def test_a_heap_is_known_after_it_has_lost_its_name_and_moved(self):
        flags = ["--strip-debug", "--switch-descriptorset=0:5", "--legalize-hlsl", "--check"]
        module, output = CORPUS / "heap" / "texture-out.spv", self.scratch / "out.spv"
        result = kit.spvmend("--descriptor-heap", *flags, module, "-o", output)
        self.assertIn("same on", kit.succeeded(result).stderr)

    def test_batch_ends_with_the_counts(self):
        codes = {"plain": "word = knob", "endless": "while (true) word++"}
        modules = [
            self.compiled(SOURCE.replace("@", code), name=name) for name, code in codes.items()
        ]
        folder = self.scratch / "out"
        result = kit.spvmend("-O", "--check", "--inputs=2", f"--output-dir={folder}", *modules)
        self.assertIn("[check-cannot-tell]", kit.succeeded(result).stderr)
        self.assertIn("checked: 1 same, 0 different, 1 cannot tell; 100.0% of the", result.stderr)
        self.assertEqual({path.stem for path in folder.iterdir()}, set(codes))

    def test_effort_needs_the_flag(self):
        result = kit.spvmend(
            "--inputs=3", CORPUS / "renderer" / "blur.spv", "-o", self.scratch / "out.spv"
        )
        self.assertIn("[conflicting-arguments]", result.stderr)

    @kit.for_each(["heap", "renderer", "reports"])
    def test_corpus(self, suite):
        result = kit.run(kit.SPVMEND, "--descriptor-heap", "-O", "--skip-validation", "--check", "--inputs=8", "-w",
                         "--jobs=1", f"--output-dir={self.scratch}", CORPUS / suite)  # fmt: skip
        self.assertRegex(result.stderr, r"checked: \d+ same, 0 different, 0 cannot tell")
