"""What an expression means, from the specification and in Python's unbounded numbers.

A value is a tuple of lanes, each an unsigned integer that holds the bits.
"""

import math
import operator
import struct
from fractions import Fraction

from expressions import Node, Type, node

FORMATS = {16: "<e", 32: "<f", 64: "<d"}
PRECISION = {16: 11, 32: 24, 64: 53}
MAX_EXPONENT = {16: 15, 32: 127, 64: 1023}


class Undefined(Exception):
    pass


def defined(condition: bool, value=None):
    if not condition:
        raise Undefined
    return value


def signed(bits: int, width: int) -> int:
    return bits - (bits >> (width - 1) << width)


def to_float(bits: int, width: int) -> float:
    return struct.unpack(FORMATS[width], bits.to_bytes(width // 8, "little"))[0]


def from_float(x: float | Fraction, width: int) -> int:
    """Rounds once, to nearest even."""
    if x != 0 and (isinstance(x, Fraction) or math.isfinite(x)):
        size = abs(Fraction(x))
        exponent = size.numerator.bit_length() - size.denominator.bit_length()
        exponent -= size < Fraction(2) ** exponent
        unit = Fraction(2) ** (max(exponent, 1 - MAX_EXPONENT[width]) - PRECISION[width] + 1)
        size = round(size / unit) * unit
        size = float(size) if size < 2 ** (MAX_EXPONENT[width] + 1) else math.inf
        x = size if x > 0 else -size
    return int.from_bytes(struct.pack(FORMATS[width], x), "little")


def number(t: Type, *values: float) -> Node:
    """A constant. One value fills every lane."""
    bits = [from_float(float(v), t.width) if t.kind == "f" else v % 2**t.width for v in values]
    return node("Constant", t, *(bits * (t.lanes // len(bits))))


def quotient(x: int, y: int, width: int) -> int:
    defined(y != 0 and (x, y) != (-(2 ** (width - 1)), -1))
    return math.trunc(Fraction(x, y))


def field(base: int, offset: int, count: int, width: int) -> int:
    defined(offset + count <= width)
    return base // 2**offset % 2**count


def clamp(x, low, high):
    return defined(low <= high, min(max(x, low), high))


RELATIONS = {
    "LessThan": operator.lt,
    "LessThanEqual": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEqual": operator.ge,
}
EQUALITIES = {"Equal": operator.eq, "NotEqual": operator.ne}


def ignoring_width(function):
    return lambda _, *operands: function(*operands)


# These take the operands' width first.
UNSIGNED = {
    "IAdd": ignoring_width(operator.add),
    "ISub": ignoring_width(operator.sub),
    "IMul": ignoring_width(operator.mul),
    "UDiv": lambda w, x, y: x // defined(y != 0, y),
    "UMod": lambda w, x, y: x % defined(y != 0, y),
    "BitwiseAnd": ignoring_width(operator.and_),
    "BitwiseOr": ignoring_width(operator.or_),
    "BitwiseXor": ignoring_width(operator.xor),
    "Not": ignoring_width(operator.invert),
    "ShiftLeftLogical": lambda w, x, y: x * 2 ** defined(y < w, y),
    "ShiftRightLogical": lambda w, x, y: x // 2 ** defined(y < w, y),
    "ShiftRightArithmetic": lambda w, x, y: signed(x, w) // 2 ** defined(y < w, y),
    "BitFieldUExtract": lambda w, x, at, n: field(x, at, n, w),
    "BitFieldSExtract": lambda w, x, at, n: signed(field(x, at, n, w), n or 1),
    "BitFieldInsert": lambda w, x, y, at, n: x + (-field(x, at, n, w) + y % 2**n) * 2**at,
    "BitReverse": lambda w, x: int(f"{x:0{w}b}"[::-1], 2),
    "BitCount": lambda w, x: f"{x:b}".count("1"),
    "UConvert": lambda w, x: x,
    "ConvertUToF": lambda w, x: Fraction(x),
    "LogicalAnd": ignoring_width(min),
    "LogicalOr": ignoring_width(max),
    "LogicalNot": ignoring_width(operator.not_),
    "Select": lambda w, c, x, y: x if c else y,
    ".UMin": ignoring_width(min),
    ".UMax": ignoring_width(max),
    ".UClamp": ignoring_width(clamp),
    ".FindILsb": lambda w, x: f"{x:b}"[::-1].find("1"),
    ".FindUMsb": lambda w, x: x.bit_length() - 1,
    **{f"U{name}": ignoring_width(holds) for name, holds in RELATIONS.items()},
    **{p + name: ignoring_width(f) for name, f in EQUALITIES.items() for p in ("I", "Logical")},
}
SIGNED = {
    "SNegate": ignoring_width(operator.neg),
    "SDiv": lambda w, x, y: quotient(x, y, w),
    "SRem": lambda w, x, y: x - y * quotient(x, y, w),
    "SMod": lambda w, x, y: 0 * quotient(x, y, w) + x % y,
    "SConvert": lambda w, x: x,
    "ConvertSToF": lambda w, x: Fraction(x),
    ".SAbs": ignoring_width(abs),
    ".SSign": lambda w, x: (x > 0) - (x < 0),
    ".SMin": ignoring_width(min),
    ".SMax": ignoring_width(max),
    ".SClamp": ignoring_width(clamp),
    ".FindSMsb": lambda w, x: max(x, ~x).bit_length() - 1,
    **{f"S{name}": ignoring_width(holds) for name, holds in RELATIONS.items()},
}


def exactly(function):
    """Rational arithmetic, except for infinities and for the sign of zero."""

    def apply(*operands: float) -> float | Fraction:
        finite = all(map(math.isfinite, operands))
        return (finite and function(*map(Fraction, operands))) or function(*operands)

    return apply


def divide(x: float, y: float) -> float | Fraction:
    return exactly(operator.truediv)(x, y) if y else x * math.copysign(math.inf, y)


def whole(function):
    return lambda x: math.copysign(function(x), x) if math.isfinite(x) else x


def compare(holds, if_nan: bool):
    return lambda x, y: if_nan if math.isnan(x) or math.isnan(y) else holds(x, y)


def smooth_step(low: float, high: float, x: float) -> float:
    t = clamp((x - low) / defined(low < high, high - low), 0, 1)
    return 3 * t**2 - 2 * t**3


EXACT_FLOAT = {
    "FAdd": exactly(operator.add),
    "FSub": exactly(operator.sub),
    "FMul": exactly(operator.mul),
    "VectorTimesScalar": exactly(operator.mul),
    "FDiv": divide,
    "FNegate": operator.neg,
    "FConvert": float,
    "QuantizeToF16": lambda x: to_float(from_float(x, 16), 16),
    "IsNan": math.isnan,
    "IsInf": math.isinf,
    ".FAbs": abs,
    ".Floor": whole(math.floor),
    ".Ceil": whole(math.ceil),
    ".Trunc": whole(math.trunc),
    ".Round": whole(round),
    ".RoundEven": whole(round),
    ".Step": lambda edge, x: float(x >= edge),
    **{f".{p}{f.__name__.title()}": f for p in "FN" for f in (min, max, clamp)},
    **{
        prefix + name: compare(holds, prefix == "FUnord")
        for prefix in ("FOrd", "FUnord")
        for name, holds in (RELATIONS | EQUALITIES).items()
    },
}
APPROXIMATE_FLOAT = {
    **{
        f".{name}": getattr(math, name.lower())
        for name in "Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Atan2 Exp Log "
        "Log2 Sqrt Pow Radians Degrees".split()
    },
    ".Exp2": lambda x: 2**x,
    ".InverseSqrt": lambda x: 1 / math.sqrt(x),
    ".FSign": lambda x: (x > 0) - (x < 0),
    ".Fract": lambda x: x % 1,
    ".Fma": lambda x, y, z: x * y + z,
    ".FMix": lambda x, y, t: x + (y - x) * t,
    ".SmoothStep": smooth_step,
    "FMod": operator.mod,
    "FRem": math.fmod,
}


def dot(x: list, y: list) -> float:
    return math.fsum(map(operator.mul, x, y))


GEOMETRY = {
    "Dot": lambda x, y: [dot(x, y)],
    ".Length": lambda x: [math.hypot(*x)],
    ".Distance": lambda x, y: [math.dist(x, y)],
    ".Normalize": lambda x: [a / math.hypot(*x) for a in x],
    ".Cross": lambda x, y: [x[i - 2] * y[i - 1] - x[i - 1] * y[i - 2] for i in range(3)],
    ".Reflect": lambda x, n: [a - 2 * dot(x, n) * b for a, b in zip(x, n, strict=True)],
}


def lane_value(n: Node, lanes: tuple):
    width = n.operands[0].type.width
    if n.op in UNSIGNED:
        return UNSIGNED[n.op](width, *lanes)
    if n.op in SIGNED:
        return SIGNED[n.op](width, *(signed(x, width) for x in lanes))
    floats = [to_float(x, width) for x in lanes]
    if n.op in ("ConvertFToU", "ConvertFToS"):
        low = -(2 ** (n.type.width - 1)) if n.op == "ConvertFToS" else 0
        result = math.trunc(floats[0])
        return defined(low <= result < low + 2**n.type.width, result)
    return (EXACT_FLOAT.get(n.op) or APPROXIMATE_FLOAT[n.op])(*floats)


def moved_lanes(n: Node, operands: list) -> tuple | None:
    if n.op == "Bitcast":
        bits = sum(x << i * n.operands[0].type.width for i, x in enumerate(operands[0]))
        return tuple((bits >> i * n.type.width) % 2**n.type.width for i in range(n.type.lanes))
    if n.op in ("CompositeConstruct", "CopyObject"):
        return sum(operands, ())
    if n.op in ("CompositeExtract", "VectorShuffle"):
        lanes = sum((x for x in operands if isinstance(x, tuple)), ())
        return tuple(lanes[i] for i in operands if isinstance(i, int))
    if n.op in ("Any", "All"):
        return ((max if n.op == "Any" else min)(operands[0]),)
    return None


def value_of(n: Node, inputs: dict[Node, tuple] | None = None) -> tuple:
    if n.op in ("Constant", "Input"):
        return n.operands if n.op == "Constant" else inputs[n]
    operands = [value_of(x, inputs) if isinstance(x, Node) else x for x in n.operands]
    if moved := moved_lanes(n, operands):
        return moved
    try:
        if n.op in GEOMETRY:
            results = GEOMETRY[n.op](*([to_float(x, n.type.width) for x in v] for v in operands))
        else:
            columns = zip(*(x * (n.type.lanes // len(x)) for x in operands), strict=True)
            results = [lane_value(n, column) for column in columns]
    except (ArithmeticError, ValueError) as problem:
        raise Undefined from problem
    if n.type.kind == "f" and n.op != "Select":
        return tuple(
            from_float(x if isinstance(x, Fraction) else float(x), n.type.width) for x in results
        )
    return tuple(int(x) % 2**n.type.width for x in results)


def edges(t: Type) -> list[int]:
    """The bit patterns at which arithmetic goes wrong."""
    top = 2 ** (t.width - 1)
    if t.kind != "f":
        small = (0, 1, 2, 3, 4, 7, 8, 12, t.width - 1, t.width, 2 ** (t.width // 2), -1, -2, -7)
        return sorted({x % (2 * top) for x in (*small, top - 1, top, top + 1, 2 * top // 3)})
    one, infinity = from_float(1.0, t.width), from_float(math.inf, t.width)
    normal = 2 ** (PRECISION[t.width] - 1)
    plain = [
        from_float(x, t.width) for x in (0.1, 0.5, 2.5, 3.0, 128.0, 2.0**31, float(2 * normal))
    ]
    positive = {0, 1, normal, one, one + 1, infinity - 1, infinity, *plain}
    return sorted(positive | {x | top for x in positive} | {infinity + normal // 2})


def close(got: tuple, wanted: tuple, t: Type) -> bool:
    """Equal, or for floats equal but for a few roundings."""
    if t.kind != "f":
        return got == wanted
    slack = 2.0 ** (6 - PRECISION[t.width])
    pairs = ((to_float(x, t.width), to_float(y, t.width)) for x, y in zip(got, wanted, strict=True))
    return all(math.isclose(x, y, rel_tol=slack, abs_tol=slack) for x, y in pairs)
