"""One random float expression gives the same bits in every shader that it stands in."""

import math
import random
import re
import struct
from dataclasses import dataclass
from pathlib import Path

from reference import to_float

import kit

SEEDS = range(3)
INVOCATIONS, EXPRESSIONS, STEPS = 4, 20, 6
# Each step makes a vec3. In these, a and b are earlier steps, s is a component of one, c and d are
# constants, e is a choice between those, and k is a constant of the loop's current trip. Brackets
# mark the parts that another shader may use too.
FORMS = """
    {a} + {b}; {a} - {b}; {a} * {b}; {a} * {s}; -{a}; {a} + {c}; {a} - {c}; {c} - {a}; {a} * {c};
    {a} / ({c} + 2); [{a} * {c}] * {d}; [{a} + {c}] + {d}; [{a} * {c}] * [{b} * {d}];
    [{a} + {c}] + [{b} + {d}]; [{a} * {c}] + [{b} * {c}]; [{a} * {s}] + [{b} * {s}];
    [{a} - {b}] + {b}; mix({a}, {b}, {c}); mix([{a} * {c}], [{b} * {c}], {s}); fma({a}, {c}, {b});
    1 / sqrt(abs({a}) + {s} * {s}); min({a}, {c}); max({a}, {c}); floor({a}); {a}.zxy;
    vec3([{a}.x * {c}.x], {a}.y * {c}.y, {a}.z * {d}.z); vec3({s}, {c}.yz); vec3(dot({a}, {c}));
    vec3(length([{a} - {b}])); {a} * sin({c}); {a} * exp({k}); sin(vec3({s}, {c}.yz));
    {a} + [{e} * 1.3]; {e} * {a}
"""
NUMBERS = (0, 1, -1, 2, 0.25, 0.3, 0.7, -1.1, 3)
SHADER = """#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = {invocations}) in;
layout(push_constant) uniform Numbers {{ uint n0, n1, n2, n3; }} pc;
layout(set = 1, binding = 0) buffer Results {{ float results[]; }};
layout(set = 1, binding = 1) buffer Others {{ vec4 others[]; }};

vec3 draw(uint n) {{
  uvec3 hash = (uvec3(1, 2, 3) + 3 * (n + pc.n2 * gl_LocalInvocationIndex)) * 2654435761u;
  hash = (hash ^ hash >> 15) * 2246822519u;
  return uintBitsToFloat(hash & 0x81ffffffu | 0x3f000000u);
}}
{functions}
void main() {{
  vec3 x = draw(0), y = draw(1), r;
  uint at = gl_LocalInvocationIndex * {expressions} * 3;
{calls}
}}
"""


@dataclass(frozen=True)
class Setting:
    """What a shader does besides computing the expression."""

    name: str
    shares: float = 0  # the share of the parts that it also stores
    components: str = "xyz"  # of the result, that it reads
    calls_twice: bool = False
    branches: bool = False  # it does more in the arms of each choice
    is_long: bool = False  # it does much more in the loop


SETTINGS = [
    Setting("alone"),
    Setting("all-shared", shares=1),
    Setting("some-shared", shares=0.4, calls_twice=True),
    Setting("one-component", components="y"),
    Setting("more-control", branches=True, is_long=True),
]


def random_steps(rng: random.Random) -> list[tuple[str, dict]]:
    def constant() -> str:
        return f"vec3({', '.join(map(str, rng.choices(NUMBERS, k=rng.choice([1, 1, 3]))))})"

    forms, known, steps = [form.strip() for form in FORMS.split(";")], ["x", "y"], []
    for n in range(STEPS):
        parts = {"a": known[-1], "b": rng.choice(known), "c": constant(), "d": constant()}
        parts |= {"s": f"{rng.choice(known)}.{rng.choice('xyz')}", "k": "(0.3 * trip + 0.4)"}
        steps.append((rng.choice(forms), parts))
        known.append(f"v{n}")
    return steps


def function(name: str, steps: list[tuple[str, dict]], setting: Setting) -> str:
    """Every constant goes through a variable, or glslang would fold it."""
    rng, lines = random.Random(name), []
    for n, (form, parts) in enumerate(steps):
        lines.append(f"vec3 c{n} = {parts['c']}, d{n} = {parts['d']}, e{n};")
        if "{e}" in form:
            more = f"others[{n}].w = 1;" if setting.branches else ""
            lines.append(f"if (x.y < y.x) {{ e{n} = c{n}; {more} }} else e{n} = d{n};")
        text = form.format_map(parts | {name: f"{name}{n}" for name in "cde"})
        lines.append(f"vec3 v{n} = {text.replace('[', '(').replace(']', ')')};")
        for part in (f"v{n}", *re.findall(r"\[(.*?)]", text)):
            if rng.random() < setting.shares:
                lines.append(f"others[pc.n1 * {rng.randrange(8, 60)}].xyz += {part};")
    body = "\n".join([*lines, f"result = v{STEPS - 1};"])
    if any("{k}" in form for form, _ in steps):
        more = "others[pc.n3].x *= x.x + others[pc.n2].y;" * 20 * setting.is_long
        body = f"""[[unroll]] for (int trip = 0; trip < 2; trip++) {{
            {body} {more}
            if (pc.n0 > 0) break;
        }}"""
    return f"vec3 {name}(vec3 x, vec3 y) {{ vec3 result;\n{body}\nreturn result; }}"


def shader(seed: int, setting: Setting) -> str:
    rng, functions, calls = random.Random(seed), [], []
    for n in range(EXPRESSIONS):
        functions.append(function(f"f{n}", random_steps(rng), setting))
        calls.append(f"r = f{n}(x, y);")
        calls += [f"results[at + {3 * n + 'xyz'.index(c)}] = r.{c};" for c in setting.components]
        calls += [f"others[{n}].xyz = f{n}(y, x);"] * setting.calls_twice
    return SHADER.format(
        invocations=INVOCATIONS,
        expressions=EXPRESSIONS,
        functions="\n".join(functions),
        calls="\n".join(calls),
    )


def as_written(module: Path) -> Path:
    """Keeps lavapipe from regrouping float arithmetic and dropping signs of zero by itself."""
    decorate, no_contraction, types = 71, 42, range(19, 40)
    entry_point, mode, preserve_mode, capability, preserve_capability = 15, 16, 4461, 17, 4466
    # OpExtInst, OpFNegate, OpFAdd, OpFSub, OpFMul, OpFDiv, and OpFRem to OpDot.
    arithmetic = {12, 127, 129, 131, 133, 136, *range(140, 149)}
    code = kit.instructions(module)
    at = next(n for n, inst in enumerate(code) if inst[0] in types)
    code[at:at] = [(decorate, inst[2], no_contraction) for inst in code if inst[0] in arithmetic]
    at = next(n for n, inst in enumerate(code) if inst[0] == entry_point)
    code.insert(at + 1, (mode, code[at][2], preserve_mode, 32))
    code.insert(0, (capability, preserve_capability))
    words = [word for inst in code for word in (len(inst) << 16 | inst[0], *inst[1:])]
    module.write_bytes(module.read_bytes()[:20] + struct.pack(f"<{len(words)}I", *words))
    return module


class SameBits(kit.TestCase):
    def results(self, seed: int, setting: Setting, *flags: str) -> dict[int, str]:
        module = self.transformed(self.compiled(shader(seed, setting)), *flags)
        writes = kit.execute(as_written(module))
        return {
            word: "NaN" if math.isnan(to_float(bits, 32)) else hex(bits)
            for (slot, word), bits in writes.items()
            if slot == 0
        }

    def disagreements(self, seed: int, mode: str, settings: list[Setting]) -> list[str]:
        flags = ["-O", f"--float-math={mode}"]
        wanted = self.results(seed, settings[0], *flags)
        self.assertGreater(len(set(wanted.values())), INVOCATIONS * EXPRESSIONS)
        return [
            f"{setting.name}: f{word // 3 % EXPRESSIONS} gives {bits}, not {wanted.get(word)}"
            for setting in settings[1:]
            for word, bits in self.results(seed, setting, *flags).items()
            if bits != wanted.get(word)
        ]

    @kit.for_each(SEEDS)
    def test_safe(self, seed: int) -> None:
        self.assertEqual(self.disagreements(seed, "safe", SETTINGS), [])

    def test_strict(self) -> None:
        self.assertEqual(self.disagreements(len(SEEDS), "strict", SETTINGS[:4]), [])

    def test_fast_shows_that_a_difference_would_be_seen(self) -> None:
        self.assertNotEqual(self.disagreements(0, "fast", SETTINGS[:2]), [])
