"""The interpreter computes what lavapipe does.

A program that reads nothing runs on lavapipe. The checker must then find it the same as a module
that only stores those results, and different once one of them is changed.
"""

import os
import random
import re

from check_kit import DIFFERENT, HEAD, SAME, CheckCase

import kit

SEEDS = range(*map(int, os.environ.get("SEEDS", "0:4").split(":")))
# The runner lists only the words that change, and no result is likely to be its own mask.
OUTPUT = "layout(set = 1, binding = 0) buffer Out { uint word[]; } shown;\n"
MASK = 0x5A17C3E1
BLOCK = re.compile(r"layout\([^)]*\) (?:readonly )?(?:uniform|buffer) (\w+) \{(.*?)\} (\w+);")

FLOATS = """
    a*b+c a/b mod(a,b) -a abs(a) sign(a) floor(a*9) ceil(a*9) trunc(a*9) roundEven(a*9) fract(a)
    min(a,b) max(a,b) clamp(a,-.5,.5) mix(a,b,c) step(a,b) smoothstep(-3,3,a) fma(a,b,c) radians(a)
    degrees(a) sin(a) cos(a) tan(a/4) asin(a/4) acos(a/4) atan(a) atan(a,b) sinh(a) cosh(a) tanh(a)
    asinh(a) acosh(abs(a)+1) atanh(a/4) pow(abs(a),b) exp(a) exp2(a) log(abs(a)) log2(abs(a))
    sqrt(abs(a)) inversesqrt(abs(a)) vec3(length(a),distance(a,b),dot(a,b)) cross(a,b) normalize(a)
    faceforward(a,b,c) reflect(a,b) refract(normalize(a),normalize(b),.6) m*a a*m (m*transpose(m))[1]
    outerProduct(a,b)[2] inverse(m)[0] inverse(m)[2] vec3(determinant(m)) ldexp(a,ivec3(1,-2,3))
    modf(a,w)+w*2 frexp(a,e)+vec3(e) vec3(ivec3(a*9)) vec3(f16vec3(a)*f16vec3(b)) vec3(dvec3(a)/dvec3(b))
    unpackSnorm4x8(packSnorm4x8(a.xyzx)).xyz unpackUnorm4x8(packUnorm4x8(a.xyzx)).xyz
    unpackSnorm2x16(packSnorm2x16(a.xy)).xyx unpackUnorm2x16(packUnorm2x16(a.xy)).xyx
    unpackHalf2x16(packHalf2x16(a.xy)).xyx vec3(lessThan(a,b)) vec3(i8vec3(a*40)*i8vec3(3))
    vec3(i64vec3(a*1e12)>>36) vec3(unpack16(uint(abs(a.x)*1e9)).xyx>>9)
""".split()


def closed(source: str, rng: random.Random) -> str:
    """A random program, with variables in the place of its buffers and push constants."""
    starts = ["for (int i = 0; i < 256; i++) results.word[i] = 0u;"]
    starts += [f"pc.n{i} = {i}u;" for i in range(8)]
    for name, size, make in [
        ("scratch.u", 8, "uint"),
        ("scratch.v", 2, "ivec4"),
        ("scratch.s", 4, "int"),
        ("source.word", 16, "uint"),
        ("constants.v", 4, "uvec4"),
    ]:
        starts += [f"{name}[{i}] = {make}({rng.getrandbits(32)}u);" for i in range(size)]
    ends = f"for (int i = 0; i < 256; i++) shown.word[i] = results.word[i] ^ {MASK}u;"
    body = BLOCK.sub(r"struct \1 {\2}; shared \1 \3;", source).replace(
        "void main(", "void program("
    )
    return f"{body}\n{OUTPUT}void main() {{ {' '.join(starts)} program(); {ends} }}\n"


class AgainstLavapipe(CheckCase):
    def storing(self, writes: kit.Writes):
        stores = "".join(f"shown.word[{word}] = {value}u;" for (_, word), value in writes.items())
        return self.compiled(f"#version 460\n{OUTPUT}void main() {{ {stores} }}", name="stores")

    def assert_agrees(self, source: str, count: int) -> None:
        module = self.compiled(source)
        writes = kit.execute(module)
        self.assertEqual(len(writes), count)
        self.answer(SAME, "--inputs=1", "--float-math=strict", module, self.storing(writes))
        writes[min(writes)] ^= 0x1000
        self.answer(DIFFERENT, "--inputs=1", module, self.storing(writes))

    @kit.for_each(SEEDS)
    def test_random_program(self, seed):
        self.assert_agrees(closed(kit.random_shader(seed), random.Random(seed)), 256)

    def test_floats(self):
        """Lavapipe approximates, so each result is kept to a hundredth."""
        lines = [
            f"r = {formula}; for (int i = 0; i < 3; i++)"
            f" shown.word[{n * 3} + i] = uint(int(floor(r[i] * 100 + 0.417))) ^ {MASK}u;"
            for n, formula in enumerate(FLOATS)
        ]
        start = """vec3 a = vec3(0.731, -1.37, 2.113), b = vec3(-0.59, 0.83, 1.47), r, w;
            vec3 c = vec3(0.31, 0.62, -0.17); ivec3 e; mat3 m = mat3(a, b, c);"""
        self.assert_agrees(
            f"{HEAD}{OUTPUT}void main() {{ {start} {' '.join(lines)} }}", len(FLOATS) * 3
        )
