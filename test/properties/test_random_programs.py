"""Seeded random programs write the same words before and after spvmend.

SEEDS=a:b runs other seeds than the usual ones.
"""

import os
import random
import re
from pathlib import Path

from pass_flags import pass_flags
from random_flow import random_flow

import kit

SEEDS = range(*map(int, os.environ.get("SEEDS", "0:16").split(":")))
CHECK = ["--check", "--inputs=8"]


class RandomPrograms(kit.TestCase):
    def check(self, module: Path, *recipes: list[str]) -> None:
        wanted = kit.execute(module)
        for flags in recipes:
            with self.subTest(" ".join(flags)):
                kit.assert_same_writes(
                    kit.execute(self.transformed(module, *flags, *CHECK)), wanted
                )

    @kit.for_each(SEEDS)
    def test_optimized(self, seed):
        self.check(self.compiled(kit.random_shader(seed)), ["-O"], ["-Os"])

    @kit.for_each(SEEDS)
    def test_random_flags(self, seed):
        flags, dice = pass_flags(), random.Random(seed)
        self.assertIn("--merge-return", flags)
        sequences = [dice.choices(flags, k=length) for length in (3, 8, 20)]
        self.check(self.compiled(kit.random_shader(seed + 10_000)), *sequences)

    @kit.for_each(SEEDS)
    def test_random_flow(self, seed):
        flags = [flag for flag in pass_flags() if re.search("loop|merge|branch|inline", flag)]
        sequence = ["--private-to-local", *random.Random(seed).choices(flags, k=6)]
        self.check(self.assembled(random_flow(seed)), ["-O"], sequence)
