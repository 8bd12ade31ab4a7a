"""Random expressions keep their value on edge inputs, and never grow."""

import functools
import math
import random

import reference
from expressions import FoldTest, Node, Type, node
from reference import Undefined, edges, number, value_of

import kit

CASES, TRIALS = 800, 8
INTEGER_FAMILIES = [
    "IAdd ISub IMul SNegate",
    "IAdd IMul BitwiseAnd BitwiseOr ShiftLeftLogical ShiftRightLogical",
    "BitwiseAnd BitwiseOr BitwiseXor Not",
    "BitwiseAnd ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic",
    "UDiv UMod SDiv SRem SMod SNegate BitwiseAnd",
    ".UMin .UMax .UClamp BitwiseAnd",
    ".SMin .SMax .SClamp .SAbs .SSign SNegate",
    "Select Select IAdd ISub IMul BitwiseXor BitwiseAnd",
    "Cast Cast Resize IAdd IMul",
]
FLOAT_FAMILIES = [
    "FAdd FSub FMul FNegate",
    "FMul FDiv FNegate Scale",
    ".FMin .FMax .FClamp .FAbs FNegate",
    ".FMix .Fma .Floor .Trunc FMul",
    "Select FMul FAdd Cast",
]
UNARY = "SNegate Not .SAbs .SSign FNegate .FAbs .Floor .Trunc LogicalNot".split()
# Sums and products of these are exact, so that only a wrong fold changes a comparison.
PLAIN_FLOATS = (0, 1, -1, 2, 0.5, -4, 3)


@functools.cache
def values_of(t: Type) -> list[int]:
    if t.kind == "f":
        return [number(t.but(lanes=1), x).operands[0] for x in PLAIN_FLOATS]
    return edges(t)


class Generator:
    """Each expression draws on one small family and on few leaves, so that patterns are common."""

    def __init__(self, rng: random.Random, t: Type) -> None:
        self.rng, self.compared, self.made = rng, t, []
        self.family = rng.choice(FLOAT_FAMILIES if t.kind == "f" else INTEGER_FAMILIES).split()

    def lanes(self, t: Type) -> tuple:
        lanes = self.rng.choices(values_of(t), k=t.lanes)
        return tuple(lanes if self.rng.random() < 0.3 else lanes[:1] * t.lanes)

    def awkward_lanes(self, t: Type) -> tuple:
        if t.kind != "f":
            return self.lanes(t)
        return number(t, *(self.rng.uniform(-9, 9) for _ in range(t.lanes))).operands

    def value(self, t: Type, depth: int) -> Node:
        again = [n for n in self.made if n.type == t]
        if again and self.rng.random() < 0.25:
            return self.rng.choice(again)
        if depth > 0 and self.rng.random() < 0.9:
            made = self.condition(t, depth) if t.kind == "b" else self.operation(t, depth)
        else:
            made = node("Input", t, self.rng.randrange(2))
        self.made.append(made)
        return made

    def operands(self, t: Type, count: int, depth: int) -> list[Node]:
        operands = [self.value(t, depth - 1)]
        for _ in range(count - 1):
            is_constant = self.rng.random() < 0.6
            operands.append(
                node("Constant", t, *self.lanes(t)) if is_constant else self.value(t, depth - 1)
            )
        return operands[::-1] if self.rng.random() < 0.2 else operands

    def condition(self, t: Type, depth: int) -> Node:
        if self.rng.random() < 0.5:
            op = self.rng.choice(["And", "Or", "Not", "Equal", "NotEqual", "Select"])
            count = {"Not": 1, "Select": 3}.get(op, 2)
            return node(op if count == 3 else f"Logical{op}", t, *self.operands(t, count, depth))
        relation = self.rng.choice([*reference.RELATIONS, *reference.EQUALITIES])
        integer = "I" if relation in reference.EQUALITIES else self.rng.choice("US")
        prefix = self.rng.choice(["FOrd", "FUnord"]) if self.compared.kind == "f" else integer
        return node(
            prefix + relation, t, *self.operands(self.compared.but(lanes=t.lanes), 2, depth)
        )

    def operation(self, t: Type, depth: int) -> Node:
        op = self.rng.choice(self.family)
        if t.lanes > 1 and self.rng.random() < 0.1:
            return node(
                "CompositeConstruct",
                t,
                *(self.operation(t.but(lanes=1), depth - 1) for _ in range(t.lanes)),
            )
        if op == "Select":
            flags = self.value(t.flags, depth - 1)
            arms = [self.rng.choice(self.operands(t, 2, depth - 1)) for _ in range(2)]
            return node(op, t, flags, *arms)
        if op == "Cast":
            other = t.but(kind="i" if t.kind == "u" else "u")
            inner = node("Bitcast", other, self.value(t, depth - 1))
            return node(
                "Bitcast",
                t,
                inner if t.kind == "f" else self.rng.choice([inner, self.value(other, depth - 1)]),
            )
        if op == "Resize":
            other = t.but(width=self.rng.choice([w for w in (8, 16, 32, 64) if w != t.width]))
            return node(
                self.rng.choice("US" if t.kind == "u" else "S") + "Convert",
                t,
                self.value(other, depth - 1),
            )
        if op == "Scale" and t.lanes > 1:
            scalar = self.rng.choice(self.operands(t.but(lanes=1), 2, depth))
            vector = self.rng.choice(self.operands(t, 2, depth))
            repeated = node("CompositeConstruct", t, *[scalar] * t.lanes)
            return self.rng.choice(
                [node("VectorTimesScalar", t, vector, scalar), node("FMul", t, repeated, vector)]
            )
        if op == "Scale" or (op in ("UDiv", "UMod") and t.kind == "i"):
            return self.value(t, depth - 1)
        count = 1 if op in UNARY else 3 if op.endswith(("Clamp", "Mix", "Fma")) else 2
        return node(op, t, *self.operands(t, count, depth))


def divides_by_zero(n: Node, inputs: dict) -> bool:
    divisors = (part.operands[1] for part in n.parts() if part.op == "FDiv")
    return any(x % 2 ** (d.type.width - 1) == 0 for d in divisors for x in value_of(d, inputs))


def numbers(value: tuple, t: Type) -> list:
    """As Python compares them, so that the two zeros are equal."""
    return [reference.to_float(x, t.width) if t.kind == "f" else x for x in value]


def is_ordinary(n: Node, inputs: dict) -> bool:
    """Every step is finite."""
    steps = (numbers(value_of(part, inputs), part.type) for part in n.parts())
    return all(math.isfinite(x) for step in steps for x in step)


def random_cases(t: Type) -> list[tuple[Generator, Node]]:
    rng, cases = random.Random(repr(t)), []
    for _ in range(CASES):
        generator = Generator(rng, t)
        is_condition = "FDiv" not in generator.family and rng.random() < 0.3
        cases.append(
            (generator, generator.value(t.flags if is_condition else t, rng.choice([2, 2, 3])))
        )
    return cases


def in_any_order(n: Node | int) -> str:
    """The expression, but for the order of operands that commute."""
    if isinstance(n, int):
        return str(n)
    operands = [in_any_order(x) for x in n.operands]
    return f"{n.op}({' '.join(sorted(operands) if n.op in ('FAdd', 'FMul') else operands)})"


class Algebra(FoldTest):
    @kit.for_each(
        [
            Type("u", 8),
            Type("i", 16, 2),
            Type("u", 32),
            Type("u", 32, 3),
            Type("i", 64),
            Type("f", 32),
            Type("f", 64, 2),
        ]
    )
    def test_value_is_kept(self, t: Type) -> None:
        generators, cases = zip(*random_cases(t), strict=True)
        results = self.folded(cases, "-O", "--float-math=fast")
        for generator, case, result in zip(generators, cases, results, strict=True):
            self.assertLessEqual(result.size(), case.size(), f"{case} grows into {result}")
            for _ in range(TRIALS if result != case else 0):
                inputs = {x: generator.lanes(x.type) for x in case.inputs()}
                try:
                    wanted = value_of(case, inputs)
                    if divides_by_zero(case, inputs):
                        continue
                except Undefined:
                    continue
                if not reference.close(value_of(result, inputs), wanted, case.type):
                    self.fail(f"{case}\nis not {result}\nfor {inputs}")
        self.assertLess(sum(r.size() for r in results), 0.85 * sum(c.size() for c in cases))

    @kit.for_each([Type("f", 16), Type("f", 32), Type("f", 64, 2)])
    def test_safe_keeps_the_value_of_finite_operands(self, t: Type) -> None:
        """These inputs round and cancel, so any regrouping shows."""
        generators, cases = zip(*random_cases(t), strict=True)
        for generator, case, result in zip(
            generators, cases, self.folded(cases, "-O"), strict=True
        ):
            for _ in range(TRIALS if result != case else 0):
                inputs = {x: generator.awkward_lanes(x.type) for x in case.inputs()}
                try:
                    if not is_ordinary(case, inputs):
                        continue
                    wanted = value_of(case, inputs)
                except Undefined:
                    continue
                got = value_of(result, inputs)
                if numbers(got, case.type) != numbers(wanted, case.type):
                    self.fail(f"{case}\nis not {result}\nfor {inputs}")

    @kit.for_each(["NoContraction", "--float-math=strict"])
    def test_strictness_stops_every_float_rewrite(self, cause: str) -> None:
        t = Type("f", 32)
        moves_bits = ("Select", "Bitcast")
        cases = [
            case
            for _, case in random_cases(t)
            if case.type == t and not any(part.op in moves_bits for part in case.parts())
        ]
        if cause == "NoContraction":
            results = self.folded(cases, "-O", "--float-math=fast", decoration=cause)
        else:
            results = self.folded(cases, "-O", cause)
        for case, result in zip(cases, results, strict=True):
            self.assertEqual(in_any_order(result), in_any_order(case))
