"""spvmend-compare tells a changed module from a reworded one, in every stage."""

from check_kit import CANNOT_TELL, DIFFERENT, SAME, CheckCase

import kit

COMPUTE = """
layout(local_size_x = 4) in;
layout(buffer_reference, scalar) buffer Far { uint word[]; };
layout(binding = 0) buffer Data {
    uint u[8]; float f[8]; double d[2]; float16_t h[2]; uint8_t b[4]; uint64_t wide;
    layout(row_major) mat3 rows; Far far;
};
layout(binding = 1) buffer Result { uint r[]; };
layout(binding = 2, r32ui) uniform uimage2D picture;
layout(constant_id = 3) const uint knob = 2;
shared uint common_words[4];
void main() { uint id = gl_LocalInvocationIndex; @; }
"""
FRAGMENT = """
layout(binding = 0) uniform sampler2D maps[];
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int index;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(1); @; }
"""
VERTEX = "layout(location = 0) in vec4 p; layout(location = 3) out vec2 o; void main() { @; }"
GEOMETRY = """
layout(triangles) in; layout(points, max_vertices = 3) out;
void main() { @; }
"""
CONTROL = "layout(vertices = 3) out; void main() { @; }"
MESH = """#extension GL_EXT_mesh_shader : require
layout(local_size_x = 3) in; layout(triangles, max_vertices = 3, max_primitives = 1) out;
void main() { @; }
"""
KERNEL = """OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical32 OpenCL
OpEntryPoint Kernel %main "main"
@
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%odd = OpConstant %uint 33554431
%pointer = OpTypePointer CrossWorkgroup %float
%takes = OpTypeFunction %void %pointer
%helper = OpFunction %void None %takes
%own = OpFunctionParameter %pointer
%1 = OpLabel
%cast = OpConvertUToF %float %odd
OpStore %own %cast
OpReturn
OpFunctionEnd
%main = OpFunction %void None %takes
%out = OpFunctionParameter %pointer
%2 = OpLabel
%3 = OpFunctionCall %void %helper %out
OpReturn
OpFunctionEnd
"""
RAYS = """#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Data { vec3 from; float far; bool hit; };
layout(location = 0) rayPayloadEXT float load;
void trace(float t) { traceRayEXT(scene, 0, 255, 0, 0, 0, from, 0, vec3(1), t, 0); }
bool query(float t) {
    rayQueryEXT q;
    rayQueryInitializeEXT(q, scene, 0, 255, from, 0, vec3(1), t);
    while (rayQueryProceedEXT(q)) {}
    return rayQueryGetIntersectionTypeEXT(q, true) != 0;
}
void main() { @; }
"""
SOURCES = {
    "comp": COMPUTE,
    "frag": FRAGMENT,
    "vert": VERTEX,
    "geom": GEOMETRY,
    "tesc": CONTROL,
    "mesh": MESH,
    "rgen": RAYS,
}
POINT = "gl_Position = gl_in[{}].gl_Position; EmitVertex()"
SHARE = "common_words[id] = u[id]; {}; r[id] = common_words[id ^ 1]"

# A stage, some code, other code that does the same, and code that does not.
CASES = {
    "arithmetic": ("comp", "u[0] = u[1] * 2", "u[0] = u[1] << 1", "u[0] = u[1] + 2"),
    "signedness": ("comp", "u[0] = u[1] >> 1", "u[0] = u[1] / 2", "u[0] = int(u[1]) >> 1"),
    "rare_branch": ("comp", "if (u[1] == 77123) u[0] = 1", "u[0] = u[1] == 77123 ? 1 : u[0]", ""),
    "bytes": ("comp", "b[1] = b[2]", "b[1] = b[2] + uint8_t(0)", "b[0] = b[2]"),
    "wide": ("comp", "wide <<= 32", "wide *= 0x100000000ul", "wide <<= 31"),
    "halves": ("comp", "h[0] = h[1] * 2.hf", "h[0] = h[1] + h[1]", "h[0] = h[1] * h[1]"),
    "doubles": ("comp", "d[0] = d[1] * 2", "d[0] = d[1] + d[1]", "d[0] = float(d[1]) * 2"),
    "row_major": ("comp", "f[0] = rows[1][2]", "f[0] = transpose(rows)[2][1]", "f[0] = rows[2][1]"),
    "address": ("comp", "u[0] = far.word[1]", "u[0] = far.word[2 - 1]", "u[0] = far.word[2]"),
    "atomic": ("comp", "atomicAdd(u[0], 1)", "atomicAdd(u[0], 2 - 1)", "atomicOr(u[0], 1)"),
    "texel": (
        "comp",
        "imageStore(picture, ivec2(id, 1), uvec4(3))",
        "imageStore(picture, ivec2(1, id).yx, uvec4(3))",
        "imageStore(picture, ivec2(1, id), uvec4(3))",
    ),
    "specialization": ("comp", "u[0] = knob", "u[0] = knob + 0 * u[1]", "u[0] = 2"),
    "unset": ("comp", "uint x = 0; u[0] = x", "u[0] = 0", "uint x; u[0] = x"),
    "unset_branch": ("comp", "u[0] = 1", "if (true) u[0] = 1", "bool x; if (!x) u[0] = 1"),
    "endless": ("comp", "u[0] = 1", "do u[0] = 1; while (false)", "do u[0] = 1; while (u[0] == 1)"),
    "barrier": ("comp", SHARE.format("barrier()"), "barrier(); r[id] = u[id ^ 1]", SHARE.format("")),
    "subgroup": (
        "comp",
        "if (id > 0) r[id] = subgroupAdd(id)",
        "uint sum = subgroupAdd(id); if (id > 0) r[id] = sum",
        "if (id > 0) r[id] = subgroupInclusiveAdd(id)",
    ),
    "reconvergence": (
        "comp",
        "if (id > 1) r[id + 4] = 1; r[id] = subgroupAdd(1)",
        "r[id] = subgroupAdd(1); if (id > 1) r[id + 4] = 1",
        "if (id > 1) { r[id + 4] = 1; r[id] = subgroupAdd(1); } else r[id] = subgroupAdd(1)",
    ),
    "print": ("comp", *(f'debugPrintfEXT("%u", {x})' for x in ("id", "id + 0", "id + 1"))),
    "sample": (
        "frag",
        "colour = texture(maps[1], uv, 1)",
        "colour = textureGrad(maps[1], uv, dFdx(uv) * 2, dFdy(uv) * 2)",
        "colour = texture(maps[1], uv)",
    ),
    "divergent_derivative": (
        "frag",
        "float d = dFdx(uv.x); if (uv.y > 0.5) colour.x = d",
        "colour.x = mix(1.0, dFdx(uv.x), uv.y > 0.5)",
        "if (uv.y > 0.5) colour.x = dFdx(uv.x)",
    ),
    "discard": ("frag", "if (index > 1) discard", "if (index >= 2) { colour.x = 0; discard; }", ""),
    "nonuniform": (
        "frag",
        "colour = textureLod(maps[nonuniformEXT(index)], uv, 0)",
        "colour = textureLod(maps[nonuniformEXT(index + 0)], uv, 0)",
        "colour = textureLod(maps[index], uv, 0)",
    ),
    "outputs": ("vert", "o = p.xy", "o.y = p.y; o.x = p.x", "o.x = p.x"),
    "vertices": ("geom", *(POINT.format(vertex) for vertex in ("1", "2 - 1", "2"))),
    "patch": ("tesc", *(f"gl_out[gl_InvocationID].gl_Position = gl_in[{vertex}].gl_Position"
                        for vertex in ("gl_InvocationID", "gl_InvocationID + 0", "0"))),
    "mesh": ("mesh", *(f"SetMeshOutputsEXT(3, 1); gl_PrimitiveTriangleIndicesEXT[0] = uvec3({order})"
                       for order in ("0, 1, 2", "uvec2(0, 1), 2", "0, 2, 1"))),
    "payload": ("rgen", "load = far; trace(1)", "load = 0; load = far; trace(1)", "trace(1); load = far"),
    "query": ("rgen", "hit = query(far)", "query(1); hit = query(far)", "hit = query(far * 2)"),
}  # fmt: skip

# Code, other code, and the strictest mode under which they are the same.
FLOATS = {
    "folded": ("float x = 0.7; f[0] = floor(pow(x, 3) * f[1])", "f[0] = floor(0.343 * f[1])", "strict"),
    "times_zero": ("float z = 0; f[0] = f[1] * z", "f[0] = 0", "safe"),
    "regrouped": ("f[0] = (f[1] + 0.1) + f[2]", "f[0] = f[1] + (0.1 + f[2])", "fast"),
    "precise": ("precise float x = (f[1] + 0.1) + f[2]; f[0] = x", "f[0] = f[1] + (0.1 + f[2])", None),
    "rounding_idiom": ("f[0] = (f[1] + 12582912.0) - 12582912.0", "f[0] = f[1]", None),
    "small_change": ("f[0] = f[1] * 1.5", "f[0] = f[1] * 1.5001", None),
}  # fmt: skip


class Compare(CheckCase):
    @kit.for_each(CASES)
    def test_case(self, name):
        stage, code, reworded, changed = CASES[name]
        same = self.answer(SAME, "--inputs=64", *self.pair(stage, SOURCES[stage], code, reworded))
        self.assertEqual(same["reached"], same["blocks"])
        self.answer(DIFFERENT, *self.pair(stage, SOURCES[stage], code, changed))

    @kit.for_each(FLOATS)
    def test_floats(self, name):
        first, second, least = FLOATS[name]
        modules, allowed = self.pair("comp", COMPUTE, first, second), False
        for mode in ("strict", "safe", "fast"):
            allowed |= mode == least
            self.answer(SAME if allowed else DIFFERENT, f"--float-math={mode}", *modules)

    @kit.for_each(["volatile", "coherent"])
    def test_lost_qualifier(self, qualifier):
        source = "layout(binding = 0) @ buffer Data { uint a, b; }; void main() { a = b; }"
        first, second = self.pair("comp", source, qualifier, "")
        self.assertIn(f"not {qualifier.title()}", self.answer(DIFFERENT, first, second)["reason"])
        self.answer(SAME, second, first)

    def test_what_the_first_leaves_undefined_may_be_anything(self):
        self.answer(SAME, *self.pair("comp", COMPUTE, "uint x; u[0] = x + 1", "u[0] = 9"))

    def test_difference_is_located_and_replays(self):
        code = "if (u[1] == 5)\n u[2] = {}"
        modules = self.pair("comp", COMPUTE, code.format(6), "\n" + code.format(7), "-g")
        found = self.answer(DIFFERENT, *modules)["difference"]
        self.assertEqual(found["place"], "byte 8 of the buffer at set 0, binding 0")
        self.assertEqual((found["first"]["value"], found["second"]["value"]), ("6", "7"))
        self.assertEqual(found["second"]["line"], found["first"]["line"] + 1)
        again = self.answer(DIFFERENT, f"--seed={found['seed']}", *modules)
        self.assertEqual((again["inputs"], again["difference"]), (1, found))
        traced = kit.run(kit.COMPARE, "--trace", *modules).stderr
        self.assertRegex(
            traced, rf"(?s)first: block.* line {found['first']['line']}\b.*second: block"
        )

    def test_endless_first_module_gives_no_verdict(self):
        modules = self.pair("comp", COMPUTE, "while (id < 9) u[0] = 1", "")
        self.assertIn("does not end", self.answer(CANNOT_TELL, *modules)["reason"])

    def test_unreadable_module_gives_no_verdict(self):
        module = self.pair("comp", COMPUTE, "", "")[0]
        cut = self.scratch / "cut.spv"
        cut.write_bytes(module.read_bytes()[:-22])
        self.answer(CANNOT_TELL, module, cut)
        self.answer(CANNOT_TELL, self.scratch / "absent.spv", module)

    @kit.for_each(
        [
            "--heap-counters=adjacent",
            "--heap-counters=offset:9",
            "--heap-counters=table:3",
            "--resource-heap-stride=128",
        ]
    )
    def test_heaps_are_one_place_under_the_flags_that_were_used(self, flag):
        raw = kit.TEST / "corpus" / "built" / "heap" / "counter-loop.spv"
        native = self.transformed(raw, "--descriptor-heap", "-O", flag)
        self.answer(SAME, "--inputs=32", flag, raw, native)
        self.answer(DIFFERENT, raw, native)

    @kit.for_each(["by-value-parameter", "rounding-mode"])
    def test_a_decoration_that_is_not_modelled_gives_no_verdict(self, case):
        decoration = (
            "%cast FPRoundingMode RTZ" if case == "rounding-mode" else "%own FuncParamAttr ByVal"
        )
        plain = self.assembled(KERNEL.replace("@", ""), "plain", "spv1.4")
        marked = self.assembled(KERNEL.replace("@", f"OpDecorate {decoration}"), "marked", "spv1.4")
        self.answer(SAME, plain, plain)
        self.assertIn("not modelled", self.answer(CANNOT_TELL, marked, plain)["reason"])
