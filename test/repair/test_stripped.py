"""Raw DXC output that another run has stripped of its names is legalized rightly, or refused."""

import corpus
import kit

FOLDER = kit.TEST / "passes/repair"
NEED_NAMES = [
    "counter-comes-back-through-inout",
    "counter-goes-in-through-inout",
    "counter-of-a-second-temporary-is-refused",
    "counter-survives-a-call-in-an-argument",
]
COUNTING = [case for case in corpus.cases("heap") if b"counter.var" in case.path.read_bytes()]


class Stripped(kit.TestCase):
    def legalized(self, module, *flags):
        stripped, self.output = self.scratch / "stripped.spv", self.scratch / "out.spv"
        kit.succeeded(kit.spvmend("--strip-debug", "--skip-validation", module, "-o", stripped))
        return kit.spvmend(*corpus.OPTIMIZED, *flags, stripped, "-o", self.output)

    @kit.for_each(NEED_NAMES)
    def test_lost_counter_is_refused(self, name):
        result = self.legalized(FOLDER / f"{name}.spv")
        self.assertRegex(result.stderr, r"error: .*\[counter-names-stripped\]")
        self.assertFalse(self.output.exists())

    def test_trusted_module_counts_as_dxc_wrote_it(self):
        module = FOLDER / "counter-comes-back-through-inout.spv"
        kit.succeeded(self.legalized(module, "--trust-dxc=counter-names-stripped"))
        self.assertEqual(kit.execute(self.output), {(33, 0): 10})

    def test_counter_passed_by_value_is_right(self):
        kit.succeeded(self.legalized(FOLDER / "counter-passed-by-value-needs-no-names.spv"))
        self.assertEqual(kit.execute(self.output), {(33, 0): 10, (34, 0): 11})

    def test_static_argument_is_still_refused(self):
        result = self.legalized(FOLDER / "static-argument-read-through-calls-is-refused.spv")
        self.assertRegex(result.stderr, r"error: .*\[static-resource-argument\]")

    @kit.for_each(COUNTING)
    def test_corpus_is_right_or_refused(self, case):
        result = self.legalized(case.path)
        if result.returncode:
            self.assertRegex(result.stderr, r"error: .*\[counter-(names-stripped|lost)\]")
        else:
            kit.assert_same_writes(kit.execute(self.output), case.writes())
