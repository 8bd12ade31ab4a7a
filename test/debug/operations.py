"""The 32-bit integer and logical operations of SPIR-V, on unsigned words and lists of them.

None stands for an undefined scalar, and spreads to what is computed from it.
"""

import operator
from functools import reduce

MASK = 0xFFFFFFFF


def signed(word):
    return word - (word >> 31 << 32)


def on_signed(function):
    return lambda *words: function(*map(signed, words))


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def field(word, offset, count):
    return word >> offset & (1 << count) - 1


def signed_field(word, offset, count):
    bits = field(word, offset, count)
    return bits - (bits >> count - 1 << count) if count else 0


def with_field(word, insert, offset, count):
    return word ^ (field(word, offset, count) ^ field(insert, 0, count)) << offset


def clamp(x, low, high):
    return min(max(x, low), high)


COMPARISONS = {
    "LessThan": operator.lt,
    "LessThanEqual": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEqual": operator.ge,
}

SCALAR = {
    **{f"U{name}": test for name, test in COMPARISONS.items()},
    **{f"S{name}": on_signed(test) for name, test in COMPARISONS.items()},
    **dict.fromkeys(("IEqual", "LogicalEqual"), operator.eq),
    **dict.fromkeys(("INotEqual", "LogicalNotEqual"), operator.ne),
    **dict.fromkeys(("BitwiseAnd", "LogicalAnd", "And"), operator.and_),
    **dict.fromkeys(("BitwiseOr", "LogicalOr", "Or"), operator.or_),
    **dict.fromkeys(("BitwiseXor", "Xor"), operator.xor),
    "IAdd": operator.add,
    "ISub": operator.sub,
    "IMul": operator.mul,
    "UDiv": operator.floordiv,
    "UMod": operator.mod,
    "SDiv": on_signed(quotient),
    "SMod": on_signed(operator.mod),
    "SRem": on_signed(lambda a, b: a - b * quotient(a, b)),
    "SNegate": operator.neg,
    "Not": operator.invert,
    "LogicalNot": operator.not_,
    "Bitcast": lambda a: a,
    "Exchange": lambda _, b: b,
    "ShiftLeftLogical": lambda a, b: a << b % 32,
    "ShiftRightLogical": lambda a, b: a >> b % 32,
    "ShiftRightArithmetic": lambda a, b: signed(a) >> b % 32,
    "BitCount": lambda a: f"{a:b}".count("1"),
    "BitReverse": lambda a: int(f"{a:032b}"[::-1], 2),
    "BitFieldUExtract": field,
    "BitFieldSExtract": signed_field,
    "BitFieldInsert": with_field,
    "UMin": min,
    "UMax": max,
    "UClamp": clamp,
    "SMin": on_signed(min),
    "SMax": on_signed(max),
    "SClamp": on_signed(clamp),
    "SAbs": on_signed(abs),
    "SSign": on_signed(lambda a: (a > 0) - (a < 0)),
    "FindILsb": lambda a: (a & -a).bit_length() - 1,
    "FindUMsb": lambda a: a.bit_length() - 1,
    "FindSMsb": on_signed(lambda a: max(a, ~a).bit_length() - 1),
}

# Their result is a struct of the low word and this one.
HIGH_WORDS = {
    "IAddCarry": ("IAdd", lambda a, b: a + b >> 32),
    "ISubBorrow": ("ISub", operator.lt),
    "UMulExtended": ("IMul", lambda a, b: a * b >> 32),
    "SMulExtended": ("IMul", on_signed(lambda a, b: a * b >> 32)),
}


def by_component(function, operands):
    size = max((len(operand) for operand in operands if isinstance(operand, list)), default=0)
    if size:
        return [
            by_component(function, [x[i] if isinstance(x, list) else x for x in operands])
            for i in range(size)
        ]
    try:
        return None if None in operands else int(function(*operands)) & MASK
    except ZeroDivisionError:
        return None


def select(condition, a, b):
    if isinstance(condition, list):
        return [select(*parts) for parts in zip(condition, a, b, strict=True)]
    return a if condition else b


def part(value, path):
    return reduce(operator.getitem, path, value)


def with_part(value, path, new):
    """Values are never changed in place, so they can be shared."""
    if not path:
        return new
    return [*value[: path[0]], with_part(value[path[0]], path[1:], new), *value[path[0] + 1 :]]


def compute(name, operands):
    if name == "Select":
        return select(*operands)
    if name in ("Any", "All"):
        return int((any if name == "Any" else all)(operands[0]))
    if name in HIGH_WORDS:
        low, high = HIGH_WORDS[name]
        return [compute(low, operands), by_component(high, operands)]
    return by_component(SCALAR[name], operands)
