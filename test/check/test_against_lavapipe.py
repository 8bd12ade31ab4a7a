"""The interpreter computes what lavapipe does.

A program that reads nothing runs on lavapipe. The checker must then find it the same as a module
that only stores those results, and different once one of them is changed.
"""

import itertools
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


# Of `x`, which differs between four neighbouring invocations.
SUBGROUP = """
    subgroupAdd(x) subgroupMul(x) subgroupMin(x) subgroupMax(x) subgroupAnd(x) subgroupOr(x)
    subgroupXor(x) subgroupInclusiveAdd(x) subgroupExclusiveAdd(x) subgroupExclusiveMin(x)
    subgroupExclusiveMul(x) subgroupBroadcastFirst(x) subgroupBallot(x>9).x int(subgroupElect())
    subgroupBallotExclusiveBitCount(subgroupBallot(x>9)) subgroupBallotFindMSB(subgroupBallot(true))
""".split()
QUAD = """
    subgroupQuadBroadcast(x,2) subgroupQuadSwapHorizontal(x) subgroupQuadSwapVertical(x)
    subgroupQuadSwapDiagonal(x) dFdxFine(x) dFdyFine(x) fwidthFine(x)
""".split()
NEIGHBOURS = "int[](23, -5, 14, 101)"

VERTEX = """layout(location = 0) out vec4 colour;
    void main() {
        gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1); @ }"""
FRAGMENT = """layout(location = 0) flat in vec4 given; layout(location = 0) out vec4 colour;
    void main() { @ }"""
PASSING = {"vert": (VERTEX, "colour = vec4(1);"), "frag": (FRAGMENT, "colour = given;")}

# Only buffers and workgroup memory take atomics.
ATOMICS = {"Add": "m + v", "And": "m & v", "Or": "m | v", "Xor": "m ^ v", "Exchange": "v",
           "Min": "min(m, v)", "Max": "max(m, v)"}  # fmt: skip
PLAIN_ATOMICS = "".join(
    f"{t} plain{name}(inout {t} m, {t} v) {{ {t} old = m; m = {new}; return old; }}\n"
    for t in ("uint", "int")
    for name, new in ATOMICS.items()
) + "".join(
    f"{t} plainCompSwap(inout {t} m, {t} c, {t} v) {{ {t} old = m; m = m == c ? v : m; return old; }}\n"
    for t in ("uint", "int")
)


def closed(seed: int, storage: str) -> str:
    """A random program as `run`, with variables in the place of its buffers and push constants."""
    rng = random.Random(seed)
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
    body = BLOCK.sub(rf"struct \1 {{\2}}; {storage} \1 \3;", kit.random_shader(seed))
    if not storage:
        body = body.replace("layout(local_size_x = 1) in;", PLAIN_ATOMICS).replace(
            "atomic", "plain"
        )
    body = body.replace("void main(", "void program(")
    return f"{body}\nvoid run() {{ {' '.join(starts)} program(); }}\n"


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
        ends = f"for (int i = 0; i < 256; i++) shown.word[i] = results.word[i] ^ {MASK}u;"
        self.assert_agrees(f"{closed(seed, 'shared')}{OUTPUT}void main() {{ run(); {ends} }}", 256)

    def test_subgroups_and_barriers(self):
        """Each formula runs with all invocations, and again with those that take a branch."""
        stores = [
            f"{condition} shown.word[{n * 8 + side * 4} + me] = uint({formula}) ^ {MASK}u;"
            for n, formula in enumerate(["seen[me ^ 1] * seen[3 - me]", *SUBGROUP])
            for side, condition in enumerate(["", "if (x > 0 && me > 0 || me == 1)"])
        ]
        source = f"""{HEAD}{OUTPUT}layout(local_size_x = 4) in; shared int seen[4];
            void main() {{ uint me = gl_LocalInvocationIndex; int x = {NEIGHBOURS}[me];
                seen[me] = x; barrier(); @ }}"""
        module = self.compiled(source.replace("@", " ".join(stores)))
        writes = kit.execute(module)
        self.assertEqual(len(writes), len(stores) * 7 // 2)
        for status, flip in (SAME, 0), (DIFFERENT, 1):
            writes[max(writes)] ^= flip
            known = [
                f"if (me == {at % 4}) shown.word[{at}] = {v}u;" for (_, at), v in writes.items()
            ]
            second = self.compiled(source.replace("@", " ".join(known)), name="stores")
            self.answer(status, "--inputs=1", module, second)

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


class DrawnOnLavapipe(CheckCase):
    def stage(self, stage: str, code: str, name: str, head: str = HEAD):
        return self.compiled(head + PASSING[stage][0].replace("@", code), name=name, stage=stage)

    def quad_of(self, stage: str, module) -> list[tuple[float, ...]]:
        """The colours of the first four pixels that form a quad."""
        other = "frag" if stage == "vert" else "vert"
        floats = kit.draw([module, self.stage(other, PASSING[other][1], "other")])
        return [floats[pixel * 4 : pixel * 4 + 4] for pixel in (0, 1, 32, 33)]

    @kit.for_each(itertools.product(PASSING, SEEDS), lambda case: f"{case[0]}-{case[1]}")
    def test_random_program(self, case):
        stage, seed = case
        code = """run(); uint hash = 0; for (int i = 0; i < 256; i++) hash = hash * 31 + results.word[i];
            colour = vec4(hash & 0xffffu, hash >> 16, 0, 1);"""
        module = self.stage(stage, code, "in", closed(seed, ""))
        low, high, _, drawn = self.quad_of(stage, module)[0]
        self.assertEqual(drawn, 1)
        for status, step in (SAME, 0), (DIFFERENT, 1):
            known = self.stage(stage, f"colour = vec4({low + step}, {high}, 0, 1);", "known")
            self.answer(status, "--inputs=1", module, known)

    @kit.for_each(QUAD)
    def test_quads(self, formula):
        start = f"uint me = gl_SubgroupInvocationID & 3; float x = {NEIGHBOURS}[me];"
        module = self.stage("frag", f"{start} colour = vec4({formula});", "in")
        colours = [colour[0] for colour in self.quad_of("frag", module)]
        for status, step in (SAME, 0), (DIFFERENT, 1):
            table = ", ".join(map(str, [*colours[:3], colours[3] + step]))
            known = self.stage("frag", f"{start} colour = vec4(float[]({table})[me]);", "known")
            self.answer(status, "--inputs=1", module, known)
