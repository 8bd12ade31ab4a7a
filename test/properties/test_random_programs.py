"""Seeded random programs write the same words before and after spvmend.

SEEDS=a:b runs other seeds than the usual ones.
"""

import os
import random
import re
from pathlib import Path

from random_flow import random_flow

import kit

SEEDS = range(*map(int, os.environ.get("SEEDS", "0:16").split(":")))
CHECK = ["--check", "--inputs=8"]

OPTION_GROUPS = {
    "Files and jobs",
    "Descriptor heaps",
    "What the input means",
    "Variants",
    "Output",
    "Validation",
    "Checking",
    "Warnings",
    "Looking inside",
    "One stage of a pipeline",
}

# For the flags that need a value. The runner knows its resources by set, binding and layout, so
# these leave the interface as it is.
VALUES = {
    "--convert-to-sampled-image": ["5:0"],
    "--loop-fission": ["1", "20"],
    "--loop-fusion": ["20", "1000"],
    "--loop-peeling-threshold": ["100", "10000"],
    "--loop-unroll-partial": ["2", "3"],
    "--modify-maximal-reconvergence": ["add", "remove"],
    "--set-spec-const-default-value": ["0:3"],
    "--struct-packing": ["Results:std430"],
    "--switch-descriptorset": ["5:6"],
}


def pass_flags() -> list[str]:
    flags = []
    for group in kit.must(kit.SPVMEND, "--help").split("\n\n"):
        if group.partition(":\n")[0] not in OPTION_GROUPS:
            for name, needs_value in re.findall(r"^  (-[\w-]+)(=?)", group, re.MULTILINE):
                flags += [f"{name}={value}" for value in VALUES[name]] if needs_value else [name]
    return flags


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
