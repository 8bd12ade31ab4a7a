"""--float-math=fast spares what feeds an Invariant output, and nothing else."""

import struct
from pathlib import Path

import kit

VERTEX = """#version 460
layout(location = 0) in vec4 p;
layout(location = 0) out vec4 colour;
layout(location = 1) invariant out float depth;
layout(location = 2) out Block { float loose; invariant float firm[2]; } block;
layout(location = 5) out float scratch;
layout(binding = 0) buffer Data { float values[]; };
layout(binding = 1) buffer Alias { float same[]; };
layout(binding = 2, r32f) uniform image2D picture;
layout(binding = 3) uniform Table { float table[64]; };
invariant gl_Position;
float global;

#define HELD (p.x * 3.0 * 5.0)
#define FREE (p.y * 7.0 * 11.0)
float returned() { return HELD; }
void through_parameter(out float result) { result = HELD; }
void through_global() { global = HELD; }
void from_global() { depth = global; }
void from_argument(float x) { depth = x; }
void sets_depth() { depth = 1; }

void main() { %s }
"""
ROUTES = {
    "variable": "depth = HELD;",
    "built-in member": "gl_Position.z = HELD;",
    "block member": "block.firm[gl_VertexIndex] = HELD;",
    "common factor": "depth = p.x * p.z * 3 * 5 + p.w * 5;",
    "local array": "float a[4]; a[gl_VertexIndex] = HELD; depth = a[gl_InstanceIndex];",
    "other output": "scratch = HELD; depth = scratch;",
    "aliased buffer": "values[gl_VertexIndex] = HELD; depth = same[gl_InstanceIndex];",
    "image": "imageStore(picture, ivec2(0), vec4(HELD)); depth = imageLoad(picture, ivec2(p)).x;",
    "index of a load": "depth = table[int(HELD)];",
    "index of a store": "block.firm[int(HELD)] = 1;",
    "return value": "depth = returned() + returned();",
    "out parameter": "float x; through_parameter(x); depth = x;",
    "global from callee": "through_global(); depth = global;",
    "global to callee": "global = HELD; from_global();",
    "argument": "from_argument(HELD);",
    "guarded call": "if (HELD > 1) sets_depth();",
    "guarded store": "if (HELD > 1) if (p.z > 0) depth = 1;",
    "phi": "float x = 0; if (HELD > 1) x = table[0]; depth = x;",
    "switch": "switch (int(HELD)) { case 1: depth = 1; }",
    "early return": "if (HELD > 1) return; depth = 1;",
    "trip count": "float x = 0; do x += p.z; while (x < HELD); depth = x;",
    "break": "float x = 0; while (x < 9) { if (p.w > x) { if (x > HELD) break; } x++; } depth = x;",
    "continue": "for (int i = 0; i < gl_VertexIndex; i++) { if (i > HELD) continue; depth = i; }",
    "earlier trip": "for (int i = 0; i < gl_VertexIndex; i++) { depth = global; global = HELD; }",
}
BYSTANDERS = {
    "other output": "colour = vec4(FREE);",
    "other member": "block.loose = FREE;",
    "other built-in": "gl_PointSize = FREE;",
    "buffer": "values[0] = FREE;",
    "user of the invariant": "colour = vec4(sin(depth) * 7.0 * 11.0);",
    "branch beside": "if (FREE > 1) values[0] = 1;",
    "loop beside": "for (int i = 0; i < FREE; i++) values[i] = 1;",
}
PIPELINES = [
    "-O",
    "--legalize-hlsl -O",
    "--simplify-instructions",
    "--ssa-rewrite --ccp --inline-entry-points-exhaustive --simplify-instructions",
]


def has_float(words: tuple[int, ...], number: float) -> bool:
    return struct.unpack("<I", struct.pack("<f", number))[0] in words


class Invariant(kit.TestCase):
    def output(self, module: Path, pipeline: str, mode: str = "fast") -> tuple[int, ...]:
        output = self.scratch / "out.spv"
        kit.succeeded(kit.spvmend(*pipeline.split(), f"--float-math={mode}", module, "-o", output))
        return kit.words_of(output)

    @kit.for_each(ROUTES)
    def test_what_feeds_it_gets_only_safe(self, route: str) -> None:
        module = self.compiled(VERTEX % ROUTES[route], stage="vert")
        for pipeline in PIPELINES:
            with self.subTest(pipeline):
                self.assertEqual(
                    self.output(module, pipeline), self.output(module, pipeline, "safe")
                )

    @kit.for_each(BYSTANDERS)
    def test_the_rest_is_regrouped(self, bystander: str) -> None:
        code = f"depth = HELD; {BYSTANDERS[bystander]} gl_Position = vec4(HELD);"
        module = self.compiled(VERTEX % code, stage="vert")
        for pipeline in ("-O", "--simplify-instructions"):
            words = self.output(module, pipeline)
            self.assertTrue(has_float(words, 7 * 11), pipeline)
            self.assertFalse(has_float(words, 3 * 5), pipeline)
