"""Chains of constants on small whole numbers keep every bit, whether or not they are merged."""

import random

from expressions import FoldTest, Node, Type, node
from reference import number, value_of

import kit

CASES, TRIALS = 600, 6
# The wider masks leave a float no room for a fraction, or not even for the number.
MASKS = [1, 255, 0xFFFF, 2**22 - 1, 2**23 - 1, 2**24 - 1, 2**25 - 1, 2**32 - 1]
CONSTANTS = [0.5, 0.5, 1, -1, 2, -2, 3, 0.75, 1 / 256, 1 / 255, 0.1, 2.0**23, 2.0**70, 2.0**-70]


def random_chain(rng: random.Random, t: Type) -> Node:
    whole = t.but(kind="u")
    masked = node("BitwiseAnd", whole, node("Input", whole, 0), number(whole, rng.choice(MASKS)))
    chain = node(rng.choice(["ConvertUToF", "ConvertSToF"]), t, masked)
    for _ in range(rng.randrange(2, 5)):
        op = rng.choice(["FAdd", "FSub", "FMul", "FMul"])
        constant = number(t, *rng.choices(CONSTANTS, k=t.lanes))
        chain = node(op, t, *rng.sample([chain, constant], k=2))
    return chain


class ExactArithmetic(FoldTest):
    @kit.for_each([Type("f", 32), Type("f", 32, 2)])
    def test_every_bit_is_kept(self, t: Type) -> None:
        rng = random.Random(repr(t))
        cases = [random_chain(rng, t) for _ in range(CASES)]
        results = self.folded(cases, "-O")
        for case, result in zip(cases, results, strict=True):
            self.assertLessEqual(result.size(), case.size(), f"{case} grows into {result}")
            for _ in range(TRIALS):
                words = [0, 1, 2, 2**32 - 1, rng.getrandbits(32), rng.getrandbits(32)]
                inputs = {x: tuple(rng.choices(words, k=t.lanes)) for x in case.inputs()}
                if value_of(result, inputs) != value_of(case, inputs):
                    self.fail(f"{case}\nis not {result}\nfor {inputs}")
