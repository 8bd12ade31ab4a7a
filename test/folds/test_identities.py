"""Each identity that -O is expected to find. test_algebra.py checks that such folds are right."""

from expressions import FoldTest, Node, Type, node
from reference import number

import kit

U, S, F, V = Type("u", 32), Type("i", 32), Type("f", 32), Type("f", 32, 3)
BOOL = Type("b", 1)
u, w, z = (node("Input", U, n) for n in range(3))
x, y, t = (node("Input", F, n) for n in range(3))
s, v, v2, b = node("Input", S, 0), node("Input", V, 0), node("Input", V, 1), node("Input", BOOL, 0)


def op(name: str, *operands, to: Type | None = None) -> Node:
    """Plain numbers, and the result unless `to` is given, have the type of the last node."""
    like = [x for x in operands if isinstance(x, Node)][-1].type
    return node(
        name, to or like, *(x if isinstance(x, Node) else number(like, x) for x in operands)
    )


def choice(first: Node, second: Node) -> Node:
    return op("Select", b, first, second)


def vector(*lanes: Node) -> Node:
    return node("CompositeConstruct", lanes[0].type.but(lanes=len(lanes)), *lanes)


def scaled(whole_vector: Node, scalar: Node) -> Node:
    return op("VectorTimesScalar", whole_vector, scalar, to=V)


def whole(mask: int) -> Node:
    return op("ConvertUToF", op("BitwiseAnd", u, mask), to=F)


IDENTITIES = [
    (
        op("FMul", op("FAdd", whole(255), 0.5), 0.25),
        op("FAdd", op("FMul", whole(255), 0.25), 0.125),
    ),
    (op("FMul", op("FMul", whole(255), 0.75), 5), op("FMul", whole(255), 3.75)),
    (op("FSub", 3, op("FSub", whole(255), 0.5)), op("FSub", 3.5, whole(255))),
    (
        op("BitwiseAnd", op("UMod", u, 7), 2**32 - 4),
        op("BitwiseAnd", op("UMod", u, 7), 4),
    ),
    (op("IAdd", 3, op("ISub", u, 5)), op("IAdd", u, -2)),
    (op("ISub", op("IAdd", u, w), w), u),
    (op("IAdd", op("IMul", u, 3), u), op("IMul", u, 4)),
    (op("IMul", op("ShiftLeftLogical", u, 2), 3), op("IMul", u, 12)),
    (op("UMod", op("UMod", u, 12), 6), op("UMod", u, 6)),
    (op("ShiftRightLogical", op("IMul", u, 4), 2), op("BitwiseAnd", u, 2**30 - 1)),
    (op("BitwiseAnd", op("ShiftRightLogical", u, 24), 255), op("ShiftRightLogical", u, 24)),
    (op("BitwiseAnd", op("ShiftRightLogical", u, 8), 255), op("BitFieldUExtract", u, 8, 8)),
    (op("BitwiseAnd", op("BitwiseOr", u, 16), 15), op("BitwiseAnd", u, 15)),
    (op("ULessThan", op("BitwiseAnd", u, 7), 8, to=BOOL), number(BOOL, 1)),
    (op("INotEqual", choice(number(U, 1), number(U, 0)), 0, to=BOOL), b),
    (
        op("LogicalNot", op("FOrdLessThan", x, y, to=BOOL)),
        op("FUnordGreaterThanEqual", x, y, to=BOOL),
    ),
    (op("Select", op("ULessThan", u, w, to=BOOL), u, w), op(".UMin", u, w)),
    (op("Bitcast", op("IAdd", op("Bitcast", u, to=S), s), to=U), op("IAdd", u, s, to=U)),
    (op("IAdd", op("IMul", u, w), op("IMul", z, u)), op("IMul", u, op("IAdd", w, z))),
    (op("IAdd", op("IMul", op("IAdd", u, 1), 4), 3), op("IAdd", op("IMul", u, 4), 7)),
    (op("FMul", v, vector(x, x, x)), op("VectorTimesScalar", v, x, to=V)),
    (op("Dot", v, number(V, 0, 1, 0), to=F), node("CompositeExtract", F, v, 1)),
    (op(".FMix", x, y, 1), y),
    (vector(*(op("Bitcast", n, to=F) for n in (u, w, z))), op("Bitcast", vector(u, w, z), to=V)),
    (op("FMul", x, 1), x),
    (op("FAdd", 0, x), x),
    (op("FMul", x, 0), number(F, 0)),
    (op(".FMix", x, y, 0), x),
    (op("FDiv", x, 4), op("FMul", x, 0.25)),
    (op("FNegate", op("FNegate", x)), x),
    (op("FDiv", op("FNegate", x), 3), op("FDiv", x, -3)),
    (op("FNegate", op("FMul", x, 3)), op("FMul", x, -3)),
]
FAST_IDENTITIES = [
    (scaled(scaled(v, x), y), scaled(v, op("FMul", x, y))),
    (op("FMul", scaled(v, x), scaled(v2, y)), scaled(op("FMul", v2, v), op("FMul", y, x))),
    (op("FAdd", op("FAdd", whole(2**24 - 1), 0.5), 1), op("FAdd", whole(2**24 - 1), 1.5)),
    (op("FMul", op("FMul", x, 0.25), 3), op("FMul", x, 0.75)),
    (op("FMul", op("FMul", x, 2), op("FMul", y, 3)), op("FMul", op("FMul", x, y), 6)),
    (op("FSub", op("FMul", op("FAdd", x, 0.5), 2), 1), op("FMul", x, 2)),
    (op(".FMix", op("FMul", x, 3), op("FMul", y, 3), t), op("FMul", op(".FMix", x, y, t), 3)),
    (op("ConvertSToF", op("ConvertFToS", op(".Floor", x), to=S), to=F), op(".Floor", x)),
    (op(".FMin", op(".FMax", x, 0), 1), op(".FClamp", x, 0, 1)),
    (op(".FMax", op(".FClamp", x, 0, 1), 0), op(".FClamp", x, 0, 1)),
    (op(".Pow", x, 2), op("FMul", x, x)),
    (op("FDiv", 1, op(".Sqrt", x)), op(".InverseSqrt", x)),
    (op(".Sqrt", op("Dot", v, v, to=F)), op(".Length", v, to=F)),
    (op(".Length", op("FSub", v, v2), to=F), op(".Distance", v, v2, to=F)),
    (op("FNegate", op("FSub", x, y)), op("FSub", y, x)),
    (op("FAdd", op("FSub", x, y), y), x),
    (op("FDiv", 0, x), number(F, 0)),
    (op(".FMix", x, x, t), x),
    (op(".FClamp", x, y, y), y),
    (op(".NMin", op(".NMax", x, 0), 1), op(".NClamp", x, 0, 1)),
    (op(".Normalize", op(".Normalize", v)), op(".Normalize", v)),
    (op("FAdd", op("FMul", x, t), op("FMul", y, t)), op("FMul", op("FAdd", x, y), t)),
    (op(".Sqrt", choice(number(F, 4), number(F, 9))), choice(number(F, 2), number(F, 3))),
    (vector(*(op(".Sin", n) for n in (x, y, t))), op(".Sin", vector(x, y, t))),
]
IDIOMS = [
    op("FUnordNotEqual", x, x, to=BOOL),
    op("FSub", x, x),
    op("FSub", op("FAdd", x, y), y),
    op("FDiv", x, 3),
    op("ConvertSToF", op("ConvertFToS", x, to=S), to=F),
    op("FMul", op("FMul", x, 1e-30), 1e-30),
    op("FAdd", op("FMul", x, y), t),
    op("SDiv", op("SNegate", s), 3),
    op("FSub", op("FAdd", op("FAdd", x, 0.25), 12582912), 12582912),
    op(".NClamp", x, y, y),
    op(".NMax", op(".NMin", x, 1), 0),
    op(".NClamp", op(".NMin", x, 1), 0, 1),
    op("IsNan", op("FSub", x, x), to=BOOL),
]


class Identities(FoldTest):
    def check(self, identities: list[tuple[Node, Node]], *flags: str) -> None:
        results = self.folded([case for case, _ in identities], *flags)
        for (case, wanted), result in zip(identities, results, strict=True):
            with self.subTest(case):
                self.assertEqual(result, wanted)

    def test_identities_are_found(self) -> None:
        self.check(IDENTITIES, "-O")

    def test_fast_finds_more(self) -> None:
        self.check(IDENTITIES + FAST_IDENTITIES, "-O", "--float-math=fast")

    def test_the_default_finds_none_of_those(self) -> None:
        self.check([(case, case) for case, _ in FAST_IDENTITIES], "-O")

    @kit.for_each(["NoSignedWrap", "NoUnsignedWrap"])
    def test_regrouping_drops_a_promise_not_to_wrap(self, promise: str) -> None:
        """Each of these may wrap in its new form where no step of the old one did."""
        cases = [
            op("ISub", op("IAdd", s, 2**31 - 1), -5),
            op("IAdd", op("IMul", u, w), op("IMul", z, u)),
            op("IMul", op("ISub", u, 1), 4),
            op("IMul", op("ShiftLeftLogical", s, 30), 2),
        ]
        for case, result in zip(cases, self.folded(cases, "-O", decoration=promise), strict=True):
            self.assertNotEqual(case, result)
        self.assertNotIn(promise, kit.disassemble(self.scratch / "out.spv"))

    def test_idioms_stay(self) -> None:
        self.check([(case, case) for case in IDIOMS], "-O", "--float-math=fast")
