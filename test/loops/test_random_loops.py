"""Random runs of similar loops write the same words after the loop flags as before."""

import random

import kit

FLAGS = [
    "--loop-invariant-code-motion",
    "--loop-unswitch",
    "--loop-peeling",
    "--loop-unroll-partial=3",
    "--loop-fission=1",
    "--loop-fusion=50",
    "--code-sink",
    "--strength-reduction",
]
PRELUDE = """#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { int n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { int a[16], b[16], c[16], sums[64]; };
"""
HEADERS = [
    "int i = 1; i < 9; i++",
    "int i = 1; i < n; i++",
    "int i = 9; i > 1; i--",
    "int i = 2; i != 12; i += 2",
    "int i = 1; i <= n; i += 3",
]


class Program:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)

    def pick(self, *choices):
        return self.rng.choice(choices)

    def place(self) -> str:
        element = f"{self.pick(*'abc')}[{self.pick('i', 'i', 'i', 'i + 1', 'i - 1', 3)}]"
        return self.pick(element, element, element, "x", "y")

    def value(self) -> str:
        return self.pick(self.place(), self.place(), "i * 4", "n * pc.n3", "n / pc.n2")

    def condition(self) -> str:
        counter = f"i {self.pick('<', '>', '==', '!=', '>=')} {self.pick(1, 2, 3, 8, 9, 10)}"
        return self.pick(
            counter, counter, "n > 2", "n == 2", "i == n", f"({self.place()} & 1) == 0"
        )

    def statement(self, depth: int) -> str:
        kind = self.rng.randrange(16 if depth else 10)
        if kind < 10:
            return f"{self.place()} {self.pick('=', '+=', '^=')} {self.value()} + 1;"
        first, second = self.statement(depth - 1), self.statement(depth - 1)
        return self.pick(
            f"if ({self.condition()}) {{ {first} }} else {{ {second} }}",
            f"if ({self.condition()}) {{ {first} }}",
            f"if ({self.condition()}) {{ {first} {self.pick('continue', 'continue', 'break')}; }}",
            f"switch ({self.pick('n', 'i')}) {{ case 7: {first} case 2: {second} break; default: y++; }}",
            f"[[unroll]] for (int k = 0; k < 4; k++) {{ {first} }}",
            f"{{ int k = 0; do {{ {first} }} while (++k < pc.n2); }}",
        )

    def text(self) -> str:
        lines = ["void main() {", "int n = pc.n7, x = 1, y = 2;"]
        for group in range(6):
            header = self.pick(*HEADERS)
            for _ in range(self.pick(1, 2, 3)):
                body = " ".join(self.statement(2) for _ in range(self.pick(1, 1, 2, 3)))
                lines.append(f"{self.pick('', '[[unroll]] ')}for ({header}) {{ {body} }}")
            lines.append(f"sums[{group}] = x * 3 + y + a[3] + b[4] + c[5];")
        return PRELUDE + "\n".join(lines) + "\n}\n"


class RandomLoops(kit.TestCase):
    @kit.for_each(range(4))
    def test_results_are_kept(self, seed: int) -> None:
        module = self.compiled(Program(seed).text(), *["-gVS"] * (seed % 2))
        wanted = kit.execute(module)
        for flags in [*([flag] for flag in FLAGS), random.Random(seed).sample(FLAGS, 5)]:
            with self.subTest(flags):
                output = self.transformed(
                    module, "--ssa-rewrite", "--redundancy-elimination", *flags
                )
                kit.assert_same_writes(kit.execute(output), wanted)
