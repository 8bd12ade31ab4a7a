"""Prints a random, well-defined, integer-only GLSL compute shader for the world of world.hlsli.

usage: python3 test/tools/random_shader SEED

Every variable is initialized, every index, divisor and shift is guarded, and every loop has
a counter that its body cannot write. Side effects occur only in statements and in the operands
of &&, || and ?:, so no result depends on an order of evaluation. Aliasing stays inside one
buffer block, because SPIR-V lets a compiler assume that two blocks are disjoint.
"""

import random
import sys

from expressions import BUFFER_VARIABLES, MAX_SIZE, MAX_STEPS, Expressions
from shapes import (
    INTEGERS,
    Function,
    Variable,
    is_vector,
    leaves,
    spell,
)

MIN_LINES, MAX_LINES = 100, 400


class Generator(Expressions):
    # Statements

    def declare(self, t, value, prefix="v"):
        name = self.fresh(prefix)
        self.emit(f"{spell(t)} {name} = {value};")
        self.variables.append(Variable(name, t, True))
        return name

    def declaration(self, _):
        t = self.any_type()
        self.declare(t, self.expression(t, 2))

    def assignment(self, _):
        t = self.any_type()
        target = self.place(t, 1, True)
        if target is None:
            return self.declare(t, self.expression(t, 2))
        operator = self.pick("=", "=", "+=", "-=", "^=") if t in INTEGERS or is_vector(t) else "="
        self.emit(f"{target} {operator} {self.expression(t, self.pick(1, 2, 3))};")

    def observation(self, _):
        self.emit(f"note({self.expression('uint', 2)});")

    def call_statement(self, _):
        if not self.functions:
            return self.assignment(_)
        call = self.call() or self.call()
        if call is None:
            t = self.pick(*self.pick(*self.functions).parameters)[1]
            self.declare(t, self.expression(t, 1))
        else:
            self.use_call(*call)

    def use_call(self, callee, text):
        if callee.result is None:
            self.emit(f"{text};")
        else:
            self.emit(
                f"note({self.pick(*leaves(self.declare(callee.result, text), callee.result))});"
            )

    def aliasing(self, _):
        """Two accesses to one word, with a store between them that may hit it too."""
        first = f"scratch.u[{self.index(4, 0)}]"
        self.emit(f"{first} {self.pick('=', '+=')} {self.expression('uint', 1)};")
        self.emit(f"scratch.u[{self.index(4, 1)}] = {self.expression('uint', 1)};")
        self.emit(f"note({self.declare('uint', first)});")

    def atomic(self, _):
        t = self.integer_type()
        target = f"scratch.{'u' if t == 'uint' else 's'}[{self.index(4, 1)}]"
        name = self.pick("Add", "And", "Or", "Xor", "Min", "Max", "Exchange", "CompSwap")
        expected = f"{self.pick(target, self.expression(t, 0))}, " if name == "CompSwap" else ""
        text = f"atomic{name}({target}, {expected}{self.expression(t, 1)})"
        if self.chance(0.3):
            self.emit(f"{text};")
        else:
            self.declare(t, text)

    def wide_arithmetic(self, _):
        a, b = self.expression("uint", 1), self.expression("uint", 1)
        high = self.declare("uint", "0u")
        if self.chance(0.5):
            self.declare("uint", f"{self.pick('uaddCarry', 'usubBorrow')}({a}, {b}, {high})")
        else:
            self.emit(f"umulExtended({a}, {b}, {high}, {self.declare('uint', '0u')});")

    def return_text(self):
        return "return;" if self.result is None else f"return {self.expression(self.result, 2)};"

    def jumps(self):
        return (
            ["break;"] * self.can_break
            + ["continue;"] * self.can_continue
            + [self.return_text()] * (not self.in_main)
        )

    def jump(self, depth):
        jumps = self.jumps()
        if not jumps:
            return self.assignment(depth)
        self.emit(f"if ({self.condition()}) {self.pick(*jumps)}")

    def arm(self, depth):
        with self.scope():
            self.statements(self.rng.randint(1, 3), depth - 1)
            if self.jumps() and self.chance(0.15):
                self.emit(self.pick(*self.jumps()))

    def branch(self, depth):
        self.emit(
            f"{self.weighted((8, ''), (1, '[[flatten]] '), (1, '[[branch]] '))}if ({self.condition()}) {{"
        )
        self.arm(depth)
        if self.chance(0.5):
            self.emit("} else {" if self.chance(0.7) else f"}} else if ({self.condition()}) {{")
            self.arm(depth)
        self.emit("}")

    def switch(self, depth):
        labels = [f"case {n}:" for n in self.rng.sample(range(-1, 5), self.rng.randint(2, 4))]
        if self.chance(0.7):
            labels.insert(self.rng.randint(0, len(labels)), "default:")
        self.emit(f"switch (int({self.expression('uint', 2)} % 6u) - 1) {{")
        for label in labels:
            if label != labels[-1] and self.chance(0.15):
                self.emit(label)
                continue
            self.emit(f"{label} {{")
            with self.scope(can_break=True):
                self.statements(self.rng.randint(1, 2), depth - 1)
            self.emit("} break;" if self.chance(0.6) else "}")
        self.emit("}")

    def counted_header(self, counter, t, trips, known):
        suffix = "u" if t == "uint" else ""
        step = self.pick(1, 1, 1, 2, 3)
        low = self.pick(0, 0, 0, 1, 5, -3 if t == "int" else 0x7FFFFFFE)
        high = (
            f"{low + trips * step}{suffix}"
            if known
            else f"{low}{suffix} + {t}(pc.n{trips}) * {step}{suffix}"
        )
        if self.chance(0.25):
            return f"for ({t} {counter} = {high}; {counter} > {low}{suffix}; {counter} -= {step}{suffix})"
        test = self.pick(
            f"{counter} < {high}",
            f"{counter} < {high}",
            f"{high} > {counter}",
            f"{counter} != {high}",
            f"{counter} <= {high}",
        )
        return f"for ({t} {counter} = {low}{suffix}; {test}; {counter} += {step}{suffix})"

    def loop(self, depth):
        counter, t = self.fresh("i"), self.integer_type()
        trips = self.weighted((1, 0), (2, 1), (12, self.rng.randint(2, 5)))
        kind = self.weighted((4, "unroll"), (4, "for"), (1, "while"), (1, "do"), (1, "forever"))
        bound = self.pick(
            f"{t}({trips})",
            f"{t}(pc.n{trips})",
            f"{t}({self.expression('uint', 1)} % {trips + 1}u)",
        )
        if kind == "unroll":
            self.emit(f"[[unroll]] {self.counted_header(counter, t, trips, self.chance(0.9))} {{")
        elif kind == "for":
            self.emit(
                f"{self.pick('', '', '[[dont_unroll]] ')}{self.counted_header(counter, t, trips, self.chance(0.4))} {{"
            )
        else:
            self.emit(f"{t} {counter} = {t}(0);")
            self.emit(
                {
                    "while": f"while ({counter}++ < {bound}) {{",
                    "do": "do {",
                    "forever": "for (;;) {",
                }[kind]
            )
        with self.scope(
            can_break=True,
            can_continue=True,
            trips=self.trips * (trips + 1),
            copies=self.copies * (trips + 1 if kind == "unroll" else 1),
        ):
            self.variables.append(Variable(counter, t, False))
            if kind == "forever":
                self.emit(f"if (++{counter} > {bound}) break;")
            self.statements(self.rng.randint(2, 4), depth - 1)
        self.emit(f"}} while (++{counter} < {bound});" if kind == "do" else "}")

    def statements(self, count, depth):
        for _ in range(count):
            self.steps += self.trips
            self.size += self.copies
            nest = depth > 0 and self.size < MAX_SIZE
            self.weighted(
                (3, self.declaration),
                (8, self.assignment),
                (3, self.observation),
                (4, self.call_statement),
                (1, self.aliasing),
                (1, self.atomic),
                (0.3, self.wide_arithmetic),
                (4 if self.can_break else 0.7, self.jump),
                (4 * nest, self.branch),
                (2 * nest, self.switch),
                (6 * (nest and self.trips < 40), self.loop),
            )(depth)

    # Functions

    def digest(self, variable):
        parts = leaves(variable.name, variable.type)
        return " + ".join(
            part if i == 0 else f"{part} * {2 * i + 1}u" for i, part in enumerate(parts)
        )

    def function(self):
        name = self.fresh("f")
        self.result = None if self.chance(0.2) else self.any_type()
        self.steps = self.size = 0
        parameters = [
            (self.pick("in", "in", "inout", "out"), self.any_type())
            for _ in range(self.rng.randint(1, 4))
        ]
        names = [self.fresh("p") for _ in parameters]
        signature = ", ".join(
            f"{direction} {spell(t)} {n}"
            for (direction, t), n in zip(parameters, names, strict=False)
        )
        self.emit(f"{spell(self.result or 'void')} {name}({signature}) {{")
        with self.scope():
            self.variables += [
                Variable(n, t, True)
                for (direction, t), n in zip(parameters, names, strict=False)
                if direction != "out"
            ]
            for (direction, t), n in zip(parameters, names, strict=False):
                if direction == "out":
                    self.emit(f"{n} = {self.expression(t, 1)};")
                    self.variables.append(Variable(n, t, True))
            self.statements(self.rng.randint(2, 5), self.pick(2, 3))
            self.emit(
                f"note({self.digest(self.variables[-1])});" if self.chance(0.5) else "trace += 3u;"
            )
            if self.result is not None:
                self.emit(self.return_text())
        self.emit("}")
        self.functions.append(Function(name, self.result, parameters, self.steps, self.size))

    def call_once(self, callee):
        arguments = [
            self.expression(t, 1) if direction == "in" else self.declare(t, self.expression(t, 1))
            for direction, t in callee.parameters
        ]
        self.steps += callee.steps
        self.size += callee.size
        self.use_call(callee, f"{callee.name}({', '.join(arguments)})")

    def main(self):
        self.result, self.in_main, self.steps, self.size = None, True, 0, 0
        self.emit("void main() {")
        with self.scope():
            for _ in range(3):
                self.declaration(0)
            for slot, callee in enumerate(self.functions):
                self.call_once(callee)
                self.statements(self.rng.randint(1, 2), 3)
                self.emit(f"results.word[{slot}] = trace;")
            for slot, variable in enumerate(
                self.variables[len(BUFFER_VARIABLES) :], len(self.functions)
            ):
                if self.chance(0.85):
                    self.emit(f"results.word[{slot}] = {self.digest(variable)};")
        self.emit("}")

    def program(self):
        self.define_aggregates()
        for _ in range(self.rng.randint(2, 4)):
            t = self.any_type()
            self.declare(t, self.literal(t), "g")
        table = Variable(self.fresh("table"), self.aggregates[0], False)
        self.emit(f"const {spell(table.type)} {table.name} = {self.literal(table.type)};")
        self.variables.append(table)
        for _ in range(self.rng.randint(2, 5)):
            self.function()
        self.main()
        return (
            MIN_LINES <= len(self.lines) <= MAX_LINES
            and self.steps < 2 * MAX_STEPS
            and self.size < 2 * MAX_SIZE
        )


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdigit():
        sys.exit("usage: random_shader.py SEED")
    stream = random.Random(int(sys.argv[1]))
    generator = Generator(stream)
    while not generator.program():
        generator = Generator(stream)
    print("\n".join(generator.lines))
