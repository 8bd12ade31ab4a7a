"""Candidates that must still fit an application, or each other."""

import re

import reducing
from reducing import holds

import kit

VERTEX = """#version 460
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 unused;
layout(location = 0) out vec4 tint;
layout(location = 1) out Surface { vec2 uv; float fog; } surface;
layout(set = 1, binding = 2) uniform Camera { mat4 view; layout(row_major) mat4 lens; float far[3]; };
layout(binding = 5) uniform sampler2D heights[4];
layout(push_constant) uniform Draw { vec4 colour; uint level; };
void main() {
    tint = colour * textureLod(heights[1], position.xy, level);
    surface.uv = position.xy;
    surface.fog = sin(far[1]);
    gl_Position = lens * view * vec4(position, 1);
}"""

FRAGMENT = """#version 460
layout(location = 0) in vec4 tint;
layout(location = 1) in Surface { vec2 uv; float fog; } surface;
layout(location = 0) out vec4 colour;
void main() { colour = tint * dFdx(surface.fog); }"""

LAYOUT = r"(?:Binding|DescriptorSet|Location|Offset|\w+Stride) \d+|RowMajor|OpTypeStruct|.draw. %"


class Pipelines(reducing.TestCase):
    def stage(self, name, source, *options):
        return kit.compile_glsl(
            self.write(name, source), self.scratch / f"{name}.spv", "vulkan1.3", *options
        )

    def test_the_interface_stays(self):
        module = self.stage("a.vert", VERTEX, "-e", "draw", "--source-entrypoint", "main")
        text = self.keeping(module, "Sin", flags=("--keep-interface",))
        kit.validate(self.output)
        self.assertCountEqual(re.findall(LAYOUT, text), re.findall(LAYOUT, kit.disassemble(module)))
        self.assertNotRegex(text, "OpImageSample|OpMatrixTimes|OpName")
        self.assert_count(text, "OpStore", 3)

    def test_two_stages_shrink_together_and_still_match(self):
        vertex, fragment = self.stage("a.vert", VERTEX), self.stage("a.frag", FRAGMENT)
        test = self.script(
            f"{holds('Sin')} && shift && {holds('OpDPdx %float %[0-9]', 'Location 1')}"
        )
        messages = self.reduce(vertex, fragment, "-o", "out.frag.spv", "--", test)
        kit.must("sh", "-c", re.search("Reproduce: (.*)", messages)[1], cwd=self.scratch)
        texts = [kit.disassemble(self.scratch / name) for name in ("out.spv", "out.frag.spv")]
        for text in texts:
            self.assertIn("OpTypeStruct %v2float %float\n", text)
            self.assertIn("Location 1", text)
            self.assertNotRegex(text, "Location 0|Binding")
        self.assertIn("BuiltIn Position", texts[0])
        self.assert_count(texts[0], "OpStore", 2)

    def test_placeholders_name_each_module(self):
        vertex, fragment = self.stage("a.vert", VERTEX), self.stage("a.frag", FRAGMENT)
        arguments = ["-o", "second.spv", "--prints=OpDPdx", "--", "spirv-dis", "{input2}"]
        self.assertIn("spirv-dis second.spv", self.reduce(vertex, fragment, *arguments))
        self.assertLess((self.scratch / "second.spv").stat().st_size, 400)

    def test_each_module_needs_its_own_output(self):
        vertex = self.stage("a.vert", VERTEX)
        self.refusal("conflicting-arguments", vertex, vertex, "-o", "out.spv", "--", "true")
