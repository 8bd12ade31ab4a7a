"""Seeded random programs write the same words before and after spvmend.

SEEDS=a:b runs other seeds than the usual ones.
"""

import os

import kit

SEEDS = range(*map(int, os.environ.get("SEEDS", "0:16").split(":")))


class RandomPrograms(kit.TestCase):
    def check(self, seed: int, *recipes: list[str]) -> None:
        module = self.compiled(kit.random_shader(seed))
        wanted = kit.execute(module)
        for flags in recipes:
            with self.subTest(" ".join(flags)):
                kit.assert_same_writes(kit.execute(self.transformed(module, *flags)), wanted)

    @kit.for_each(SEEDS)
    def test_optimized(self, seed):
        self.check(seed, ["-O"], ["-Os"])
