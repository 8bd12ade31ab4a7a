"""A pass that opens a side table for each function, loop or call must also give it back."""

import kit

PARTS = 70  # more than there may be open tables
HEAD = """#version 460
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer Results { uint word[]; };
layout(binding = 1) uniform sampler2D maps[3];
struct Pair { uint used, unused; };
Pair state;
"""
HELPER = """uint helper{n}(inout uint sum, uint count) {{
    mediump float shade = textureLod(maps[count], vec2({n}), 0).x * 2;
    uint table[2] = uint[](count, sum);
    [[unroll]] for (int i = 0; i < 4; i++) {{ if (count > 3) word[i + {n}] += table[i & 1]; }}
    for (uint i = 0; i < count; i++) {{ if (word[i] == {n}) return i; sum += state.used; }}
    return uint(shade);
}}
"""
CALL = """    state.used += helper{n}(sum, word[{n}]) + helper{n}(sum, 2);
    [[unroll]] for (int i = 0; i < 2; i++) {{ if (sum > 3) word[i + {n}] += state.used; }}
"""
FLAGS = """-O -Os -O0 --legalize-hlsl --descriptor-heap --merge-return --ssa-rewrite --ccp
--inline-entry-points-exhaustive --private-to-local --reduce-load-size --loop-unroll --loop-peeling
--loop-unroll-partial=2 --loop-unswitch --loop-fission=2 --loop-fusion=50 --code-sink
--loop-invariant-code-motion --descriptor-scalar-replacement --split-combined-image-sampler
--graphics-robust-access --convert-relaxed-to-half --convert-to-untyped --eliminate-dead-members
--fix-func-call-param --wrap-opkill --upgrade-memory-model --trim-capabilities"""


class ManyParts(kit.TestCase):
    def test_no_pass_runs_out_of_side_tables(self):
        helpers, calls = ("".join(t.format(n=n) for n in range(PARTS)) for t in (HELPER, CALL))
        source = self.scratch / "many.comp"
        source.write_text(f"{HEAD}{helpers}void main() {{\n    uint sum = 0;\n{calls}}}\n")
        module = kit.compile_glsl(source, self.scratch / "many.spv", kit.DEFAULT_ENV, "-gV")
        for flag in FLAGS.split():
            flags = ["--ssa-rewrite", flag] if flag.startswith("--loop") else [flag]
            result = kit.spvmend(*flags, "--skip-validation", module, "-o", self.scratch / "out")
            self.assertEqual(result.returncode, 0, f"{flag}: {result.stderr[-500:]}")
