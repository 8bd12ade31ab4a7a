"""The generator's state, and its types and expressions."""

from contextlib import contextmanager

from shapes import (
    INTEGERS,
    Array,
    Struct,
    Variable,
    Vector,
    contains,
    is_array,
    is_vector,
    leaves,
    same,
    spell,
)

MAX_STEPS = 12000  # statements executed; lavapipe cuts loops short after 65535 iterations
MAX_SIZE = 900  # statements after inlining and unrolling
EDGES = (
    0,
    1,
    2,
    31,
    32,
    0x7F,
    0x80,
    0xFF,
    0x7FFF,
    0x8000,
    0xFFFF,
    0x10000,
    0x7FFFFFFF,
    0x80000000,
    0x80000001,
    0xFFFFFFFE,
    0xFFFFFFFF,
)

PRELUDE = """\
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[256]; } results;
layout(set = 1, binding = 1, std430) buffer Scratch { uint u[8]; ivec4 v[2]; int s[4]; } scratch;
layout(set = 1, binding = 2, std430) readonly buffer Source { uint word[16]; } source;
layout(set = 1, binding = 8, std140) uniform Constants { uvec4 v[4]; } constants;
uint trace = 1u;
bool note(uint x) { trace = (trace ^ x) * 0x9E3779B1u + 1u; trace ^= trace >> 15; return (trace & 4u) != 0u; }
uint divide(uint a, uint b) { return b == 0u ? a : a / b; }
int divide(int a, int b) { if (b == 0 || (a == int(0x80000000u) && b == -1)) return a; return a / b; }"""

BUFFER_VARIABLES = [
    Variable("scratch.u", Array("uint", 8), True),
    Variable("scratch.v", Array(Vector("int", 4), 2), True),
    Variable("scratch.s", Array("int", 4), True),
    Variable("source.word", Array("uint", 16), False),
    Variable("constants.v", Array(Vector("uint", 4), 4), False),
]


class Expressions:
    def __init__(self, rng):
        self.rng = rng
        self.lines = PRELUDE.split("\n")
        self.indent = self.names = 0
        self.aggregates, self.functions = [], []
        self.variables = list(BUFFER_VARIABLES)
        self.result = None
        self.in_main = self.can_break = self.can_continue = False
        self.steps = self.size = 0
        self.trips = self.copies = 1

    def chance(self, p):
        return self.rng.random() < p

    def pick(self, *choices):
        return self.rng.choice(choices)

    def weighted(self, *pairs):
        return self.rng.choices([choice for _, choice in pairs], [weight for weight, _ in pairs])[0]

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def emit(self, line):
        self.lines.append("  " * self.indent + line)

    @contextmanager
    def scope(self, **changes):
        saved = {name: getattr(self, name) for name in ("variables", "indent", *changes)}
        self.__dict__.update(changes, variables=list(self.variables), indent=self.indent + 1)
        yield
        self.__dict__.update(saved)

    # Types

    def integer_type(self):
        return self.pick(*INTEGERS)

    def simple_type(self):
        vector = Vector(self.integer_type(), self.pick(2, 3, 4))
        return self.weighted((6, self.integer_type()), (3, vector), (1, "bool"))

    def any_type(self):
        return (
            self.pick(*self.aggregates)
            if self.aggregates and self.chance(0.35)
            else self.simple_type()
        )

    def define_aggregates(self):
        self.aggregates.append(Array(self.integer_type(), self.rng.randint(2, 6)))
        for _ in range(self.rng.randint(1, 3)):
            types = [self.any_type() for _ in range(self.rng.randint(2, 4))]
            types = [t if len(leaves("", t)) <= 10 else "int" for t in types]
            struct = Struct(self.fresh("S"), tuple(zip("abcd", types, strict=False)))
            self.emit(
                f"struct {struct.name} {{ {' '.join(f'{spell(t)} {n};' for n, t in struct.fields)} }};"
            )
            self.aggregates.append(struct)
            if len(leaves("", struct)) <= 8:
                self.aggregates.append(Array(struct, self.pick(2, 3)))

    # Expressions, all free of side effects

    def literal(self, t):
        if t == "bool":
            return self.pick("true", "false")
        if t not in INTEGERS:
            return self.construct(t, self.literal)
        bits = self.weighted(
            (4, self.rng.randint(0, 9)),
            (3, self.pick(*EDGES)),
            (1, 1 << self.rng.randrange(32)),
            (2, self.rng.getrandbits(32)),
        )
        if t == "uint":
            return f"{bits}u" if bits < 256 else f"0x{bits:X}u"
        return self.pick(f"{bits}", f"{bits}", f"(-{bits})") if bits < 256 else f"int(0x{bits:X}u)"

    def construct(self, t, make):
        parts = [field for _, field in t.fields] if type(t) is Struct else [t.element] * t.size
        if is_vector(t) and self.chance(0.3):
            parts = [t.element] if t.size == 2 else [Vector(t.element, t.size - 1), t.element]
        return f"{spell(t)}({', '.join(make(part) for part in parts)})"

    def index(self, size, depth):
        counters = [v.name for v in self.variables if v.name[0] == "i"]
        kind = self.weighted(
            (4, "constant"),
            (2, "unknown"),
            (4 * bool(counters), "counter"),
            (3 * (depth > 0), "any"),
        )
        if kind == "constant":
            return str(self.rng.randrange(size))
        if kind == "unknown":
            return f"pc.n{self.rng.randrange(min(size, 8))}"
        value = (
            f"uint({self.pick(*counters)})"
            if kind == "counter"
            else self.expression("uint", depth - 1)
        )
        return f"{value} & {size - 1}u" if size & (size - 1) == 0 else f"{value} % {size}u"

    def place(self, t, depth, write=False, among=None):
        """A variable, or a part of one, of type `t`; None if no variable has such a part."""
        roots = [
            v
            for v in (self.variables if among is None else among)
            if contains(v.type, t) and (v.writable or not write)
        ]
        if not roots:
            return None
        text, have, _ = self.rng.choices(roots, range(1, len(roots) + 1))[0]
        while not same(have, t):
            if type(have) is Struct:
                name, have = self.pick(*[f for f in have.fields if contains(f[1], t)])
                text += f".{name}"
            elif is_array(have) or (not is_vector(t) and self.chance(0.25)):
                text, have = f"{text}[{self.index(have.size, depth)}]", have.element
            else:
                return f"{text}.{''.join(self.rng.sample('xyzw'[: have.size], t.size if is_vector(t) else 1))}"
        return text

    def expression(self, t, depth):
        def sub(of=t):
            return self.expression(of, depth - 1)

        if t == "bool":
            return self.predicate(depth)
        if depth > 0 and self.chance(0.08):
            return f"({sub('bool')} ? {sub()} : {sub()})"
        if depth > 0 and self.chance(0.8) and (t in INTEGERS or is_vector(t)):
            return self.operation(t, sub)
        if t in INTEGERS and self.chance(0.3):
            unknown = f"pc.n{self.rng.randrange(8)}"
            return (
                self.literal(t)
                if self.chance(0.6)
                else unknown
                if t == "uint"
                else f"int({unknown})"
            )
        place = self.place(t, depth) if self.chance(0.85) else None
        return place or (self.literal(t) if t in INTEGERS else self.construct(t, sub))

    def operation(self, t, sub):
        element = t.element if is_vector(t) else t
        name, signed = spell(t), element == "int"
        other = "uint" if signed else "int"
        suffix = "" if signed else "u"
        offset = self.rng.randrange(32)
        field = f"{offset}, {self.rng.randint(1, 32 - offset)}"
        divisor = f"{self.pick(1, 2, 3, 7, 8, 10, 256, 65535)}{suffix}"

        def natural():
            return f"({sub()} & 0x7FFFFFFF)" if signed else sub()

        forms = [
            (14, lambda: f"({sub()} {self.pick('+', '+', '-', '^', '*')} {sub()})"),
            (3, lambda: f"({sub()} {self.pick('&', '|')} {sub()})"),
            (
                3,
                lambda: (
                    f"(({sub()} {self.pick(*'+-*^')} {self.literal(element)}) {self.pick(*'+-*^')} {self.literal(element)})"
                ),
            ),
            (2, lambda: f"({self.pick('-', '~')}{sub()})"),
            (2, lambda: f"({sub()} {self.pick('<<', '>>')} {self.pick(0, 1, 3, 8, 16, 31)})"),
            (2, lambda: f"({sub()} {self.pick('<<', '>>')} ({sub('uint')} & 31u))"),
            (1, lambda: f"({sub()} / {divisor})"),
            (1, lambda: f"({natural()} % {divisor})"),
            (
                1,
                lambda: (
                    f"({natural()} {self.pick('/', '%')} (({sub()} & 255{suffix}) + 1{suffix}))"
                ),
            ),
            (2, lambda: f"{self.pick('min', 'max')}({sub()}, {sub()})"),
            (1, lambda: f"clamp({sub()}, {'-100' if signed else '3u'}, 100000{suffix})"),
            (3, lambda: f"{name}({sub(Vector(other, t.size) if is_vector(t) else other)})"),
            (
                1,
                lambda: (
                    f"{name}({self.pick('bitCount', 'findLSB', 'findMSB', 'bitfieldReverse')}({sub()}))"
                ),
            ),
            (1, lambda: f"bitfieldExtract({sub()}, {field})"),
            (1, lambda: f"bitfieldInsert({sub()}, {sub()}, {field})"),
            (signed, lambda: f"{self.pick('abs', 'sign')}({sub()})"),
        ]
        if is_vector(t):
            wide = Vector(element, self.pick(2, 3, 4))
            swizzle = "".join(self.rng.choices("xyzw"[: wide.size], k=t.size))
            forms += [
                (8, lambda: f"{sub(wide)}.{swizzle}"),
                (4, lambda: self.construct(t, sub)),
                (3, lambda: f"({sub()} {self.pick(*'+*^')} {sub(element)})"),
                (2, lambda: f"mix({sub()}, {sub()}, lessThan({sub()}, {sub()}))"),
            ]
        else:
            forms += [
                (2, lambda: f"divide({sub()}, {sub()})"),
                (1, lambda: f"{name}({sub('bool')})"),
                (2, lambda: f"{sub(Vector(t, 3))}.{self.pick(*'xyz')}"),
            ]
        return self.weighted(*forms)()

    def predicate(self, depth):
        def sub(t):
            return self.expression(t, depth - 1)

        t, vector = self.integer_type(), Vector(self.integer_type(), self.pick(2, 3, 4))
        relation = self.pick("<", "<=", ">", ">=", "<", ">", "==", "!=")
        deep = depth > 0
        return self.weighted(
            (6, lambda: f"({sub(t)} {relation} {sub(t)})"),
            (4, lambda: f"(({sub('uint')} & {self.pick(1, 2, 4, 3)}u) {self.pick('==', '!=')} 0u)"),
            (2, lambda: self.place("bool", depth) or self.literal("bool")),
            (
                3 * deep,
                lambda: f"({sub('bool')} {self.pick('&&', '||', '^^', '==')} {sub('bool')})",
            ),
            (1 * deep, lambda: f"(!{sub('bool')})"),
            (
                1 * deep,
                lambda: (
                    f"{self.pick('any', 'all')}({self.pick('lessThan', 'notEqual')}({sub(vector)}, {sub(vector)}))"
                ),
            ),
        )()

    # Expressions with side effects

    def call(self, result=None):
        """A call within the budgets, or None. Its out arguments lie in distinct local variables."""
        callees = [
            f
            for f in self.functions
            if (result is None or f.result == result)
            and self.steps + f.steps * self.trips < MAX_STEPS
            and self.size + f.size * self.copies < MAX_SIZE
        ]
        if not callees:
            return None
        callee = self.pick(*callees)
        free, arguments = [v for v in self.variables if v.name[0] in "vp"], []
        for direction, t in callee.parameters:
            argument = self.expression(t, 1) if direction == "in" else self.place(t, 0, True, free)
            if argument is None:
                return None
            if direction != "in":
                free = [v for v in free if v.name != argument.replace("[", ".").split(".")[0]]
            arguments.append(argument)
        self.steps += callee.steps * self.trips
        self.size += callee.size * self.copies
        return callee, f"{callee.name}({', '.join(arguments)})"

    def effect(self):
        call = self.call(self.pick("bool", "int", "uint")) if self.chance(0.4) else None
        if call:
            return call[1] if call[0].result == "bool" else f"(uint({call[1]}) & 1u) == 0u"
        if self.chance(0.4):
            return f"({self.place('uint', 0, True)}{self.pick('++', '--')} & 1u) == 0u"
        return f"note({self.expression('uint', 1)})"

    def condition(self):
        if self.chance(0.6):
            return self.predicate(2)
        if self.chance(0.2):
            return f"{self.predicate(1)} ? {self.effect()} : {self.effect()}"
        operands = [self.predicate(1)] + [self.effect() for _ in range(self.pick(1, 1, 2))]
        return (
            "".join(f"{operand} {self.pick('&&', '||')} " for operand in operands[:-1])
            + operands[-1]
        )
