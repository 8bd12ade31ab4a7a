"""Programs of every stage from test/generate behave the same after spvmend, under random flags.

PROGRAMS=a:b runs other seeds than the usual ones.
"""

import os
import re
from collections import Counter, namedtuple

from pass_flags import pass_flags

import kit

GENERATE = kit.BUILD / "test" / "generate"
PROGRAMS = range(*map(int, os.environ.get("PROGRAMS", "0:2000").split(":")))
AT_A_TIME = 500
STAGE_COUNT = 14
DXC = 14 << 16

Row = namedtuple("Row", "seed stage verdict reached blocks flags message")

# What random flags may ask for in vain, each with the flag that asks.
REFUSALS = {
    "heap-unsupported-type": "--convert-to-untyped",
    "packing-no-struct": "--struct-packing",
    "packing-unsupported": "--struct-packing",
    "reconvergence-impossible": "--modify-maximal-reconvergence=add",
    "robust-access-unbounded": "--graphics-robust-access",
    "unsuitable-flag": "--struct-packing",
    # This flag is compared with buffers of random lengths, on the inputs that stay within them.
    "cannot-tell": "--graphics-robust-access",
    # A helper assigns a parameter that it got from a static, which DXC leaves ambiguous.
    "static-resource-argument": "",
}


def is_expected(row):
    if "rounding decides its results" in row.message:
        return True
    return row.verdict == "same" or row.verdict in REFUSALS and REFUSALS[row.verdict] in row.flags


class GeneratedPrograms(kit.TestCase):
    @kit.for_each(PROGRAMS[::AT_A_TIME])
    def test_same(self, first):
        lines = kit.must(GENERATE, f"{first}:{first + AT_A_TIME}", self.scratch, *pass_flags())
        rows = [Row(*line.split("\t")) for line in lines.splitlines()]
        self.assertEqual([row for row in rows if not is_expected(row)], [])
        same = Counter(row.stage for row in rows if row.verdict == "same")
        self.assertEqual(len(same), STAGE_COUNT)
        self.assertGreater(same.total(), 0.9 * AT_A_TIME)

    def test_the_programs_are_valid(self):
        kit.must(GENERATE, "0:60", self.scratch)
        for seed in range(60):
            module = self.scratch / f"{seed}.spv"
            is_raw = kit.words_of(module)[2] == DXC
            kit.validate(module, ["--before-hlsl-legalization"] if is_raw else [])

    def test_a_fault_in_them_shows(self):
        """Undefined behaviour or dead code in the programs would hide wrong results."""
        kit.must(GENERATE, "0:100", self.scratch)
        planted = shown = 0
        for seed in range(100):
            module = self.scratch / f"{seed}.spv"
            text = kit.disassemble(module, "--raw-id")
            text, changes = re.subn(r"= Op(IAdd|IMul|BitwiseXor|BitwiseOr) ", "= OpISub ", text)
            if changes:
                planted += 1
                faulty = self.assembled(text)
                shown += kit.run(kit.COMPARE, "--inputs=8", module, faulty).returncode == 1
        self.assertGreater(shown, planted / 2)
