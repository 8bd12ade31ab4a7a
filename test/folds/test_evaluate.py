"""Constant folding gives what the reference gives, on edge values of every width."""

import itertools
import math
import random
from collections.abc import Iterator
from fractions import Fraction

import reference
from expressions import FoldTest, Node, Type, node
from reference import Undefined, edges, number, to_float, value_of

import kit

INTEGERS = [Type(kind, width) for width in (8, 16, 32, 64) for kind in "ui"]
FLOATS = [Type("f", width) for width in (16, 32, 64)]
SAMPLES = 60


def sampled(op: str, result: Type, *types: Type, values=edges) -> Iterator[Node]:
    choices = list(itertools.product(*map(values, types)))
    for picked in random.Random(op).sample(choices, min(SAMPLES, len(choices))):
        yield node(
            op, result, *(node("Constant", *pair) for pair in zip(types, picked, strict=True))
        )


def arity(op: str) -> int:
    if op.endswith(("Clamp", "Fma", "FMix", "SmoothStep")):
        return 3
    binary = (
        "Add Sub Mul Div Mod Rem And Or Xor Logical Arithmetic Equal Than Min Max Step Pow Atan2"
    )
    return 2 if op.endswith(tuple(binary.split())) else 1


def is_test(op: str) -> bool:
    return op.endswith(("Equal", "Than", "IsNan", "IsInf"))


def integer_cases(t: Type) -> Iterator[Node]:
    for op in reference.UNSIGNED | reference.SIGNED:
        needs_unsigned = op in ("UDiv", "UMod") and t.kind == "i"
        needs_word = op.startswith(".Find") and t.width != 32
        if needs_unsigned or needs_word or op.startswith(("Logical", "Select")):
            continue
        if op.startswith("Convert"):
            for result in FLOATS:
                yield from sampled(op, result, t)
        elif op.endswith("Convert"):
            for width in {8, 16, 32, 64} - {t.width}:
                yield from sampled(op, Type("u", width), t)
        elif op.startswith("BitField"):
            yield from sampled(op, t, *[t] * (4 if op.endswith("Insert") else 3))
        else:
            yield from sampled(op, t.flags if is_test(op) else t, *[t] * arity(op))


def float_cases(t: Type) -> Iterator[Node]:
    for op in reference.EXACT_FLOAT:
        if op == "FConvert":
            for result in FLOATS:
                yield from sampled(op, result, t) if result != t else ()
        elif op != "VectorTimesScalar" and (op != "QuantizeToF16" or t.width == 32):
            yield from sampled(op, t.flags if is_test(op) else t, *[t] * arity(op))
    for result in INTEGERS:
        yield from sampled("ConvertFToS" if result.kind == "i" else "ConvertFToU", result, t)


def is_ordinary(value: tuple, t: Type) -> bool:
    """Not a NaN, a denormal or the smallest normal, which a denormal may round to."""
    smallest = 2.0 ** (1 - reference.MAX_EXPONENT[t.width]) if t.kind == "f" else 0
    return t.kind != "f" or all(
        x == 0 or abs(x) > smallest for x in (to_float(v, t.width) for v in value)
    )


class Evaluate(FoldTest):
    def check(self, cases: list[Node], must_fold, same=lambda x, y, _: x == y) -> None:
        for case, result in zip(cases, self.folded(cases), strict=True):
            try:
                wanted = value_of(case)
            except Undefined:
                continue
            if result.op != "Constant":
                self.assertFalse(must_fold(case, wanted), f"{case} is not folded")
            elif not same(result.operands, wanted, case.type):
                self.fail(f"{case} gives {result}, not {[hex(x) for x in wanted]}")

    @kit.for_each(INTEGERS)
    def test_integers(self, t: Type) -> None:
        self.check(list(integer_cases(t)), lambda *_: True)

    @kit.for_each(FLOATS)
    def test_floats(self, t: Type) -> None:
        def must_fold(case: Node, wanted: tuple) -> bool:
            device_rounds = case.op in (".Round", "QuantizeToF16")
            ordinary = all(is_ordinary(x.operands, x.type) for x in case.operands)
            underflows = case.type.kind == "f" and to_float(wanted[0], case.type.width) == 0
            return ordinary and is_ordinary(wanted, case.type) and not (device_rounds or underflows)

        # What the evaluator declines, an identity may still fold, and those disregard NaNs.
        cases = [
            case
            for case in float_cases(t)
            if is_test(case.op)
            or not any(math.isnan(to_float(x.operands[0], t.width)) for x in case.operands)
        ]
        self.check(cases, must_fold)

    def test_a_long_integer_rounds_to_a_float_only_once(self) -> None:
        above_a_tie = number(Type("u", 64), 2**62 + 2**38 + 1)
        self.check([node("ConvertUToF", Type("f", 32), above_a_tie)], lambda *_: True)

    @kit.for_each(FLOATS)
    def test_no_contraction_folds_only_what_needs_no_rounding(self, t: Type) -> None:
        cases = [case for op in ("FAdd", "FSub", "FMul") for case in sampled(op, t, t, t)]
        results = self.folded(cases, decoration="NoContraction")
        folded = [pair for pair in zip(cases, results, strict=True) if pair[1].op == "Constant"]
        self.assertGreater(len(folded), len(cases) // 8)
        for case, result in folded:
            exact = reference.lane_value(case, [x.operands[0] for x in case.operands])
            self.assertEqual(Fraction(to_float(result.operands[0], t.width)), exact, case)
            self.assertEqual(result.operands, value_of(case), case)

    @kit.for_each(FLOATS[:2])
    def test_functions(self, t: Type) -> None:
        def plain(_: Type) -> list[int]:
            return [number(t, x).operands[0] for x in (-2, -0.75, 0.25, 0.5, 1.5, 3)]

        cases = [
            c
            for op in reference.APPROXIMATE_FLOAT
            for c in sampled(op, t, *[t] * arity(op), values=plain)
        ]
        self.check(
            cases,
            lambda case, _: (
                case.op != ".Pow" or to_float(case.operands[0].operands[0], t.width) > 0
            ),
            reference.close,
        )

    def test_vectors(self) -> None:
        t, flags, halves = Type("f", 32, 3), Type("b", 1, 3), Type("u", 16, 4)
        x, y, mixed = number(t, 1, -2, 0.5), number(t, 0.25, 3, -1), number(flags, 1, 0, 1)
        scalar, wide = t.but(lanes=1), number(Type("u", 64), 0x0123456789ABCDEF)
        cases = [
            *(node(op, t, x, y) for op in (".Cross", ".Reflect", "FSub")),
            *(node(op, scalar, x, y) for op in ("Dot", ".Distance")),
            *(
                node(op, Type("b", 1), c)
                for op in ("Any", "All")
                for c in (mixed, number(flags, 0), number(flags, 1))
            ),
            *(
                node(f"Logical{op}", flags, mixed, number(flags, 1, 1, 0))
                for op in ("And", "Or", "Equal", "NotEqual")
            ),
            node(".Length", scalar, x),
            node(".Normalize", t, x),
            node("VectorTimesScalar", t, x, number(scalar, 3)),
            node("Select", t, mixed, x, y),
            node("Bitcast", halves, wide),
            node("Bitcast", Type("i", 32, 2), number(halves, 1, 0xFFFF, 3, 0x8000)),
        ]
        self.check(cases, lambda *_: True, reference.close)
