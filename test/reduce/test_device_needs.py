"""A reduced module asks no more of a device than its input did."""

import reducing


class DeviceNeeds(reducing.TestCase):
    def test_a_vertex_shader_keeps_its_buffer_read_only(self):
        source = """#version 460
            layout(binding = 0) readonly restrict buffer Points { vec4 first, points[]; };
            void main() { gl_Position = points[gl_VertexIndex]; }"""
        text = self.keeping(self.compiled(source, stage="vert"), "OpVariable .* StorageBuffer")
        self.assertIn("NonWritable", text)
        self.assertNotIn("Restrict", text)

    def test_a_varying_index_keeps_its_mark_and_capability(self):
        source = """#version 460
            #extension GL_EXT_nonuniform_qualifier : require
            layout(binding = 0) coherent buffer Data { uint word; } data[];
            void main() { data[nonuniformEXT(gl_LocalInvocationIndex)].word = 1; }"""
        text = self.keeping(self.compiled(source), "OpTypeRuntimeArray", "AccessChain.* %[0-9]+ ")
        for wanted in ("StorageBufferArrayNonUniformIndexing", " NonUniform\n", "Coherent"):
            self.assertIn(wanted, text)

    def test_a_captured_output_stays_captured(self):
        source = """#version 460
            layout(location = 0, xfb_buffer = 0, xfb_offset = 16) out vec4 seen;
            void main() { seen = vec4(1); gl_ClipDistance[0] = 1; }"""
        kept = ("XfbBuffer", "Location", "BuiltIn Clip")
        text = self.keeping(self.compiled(source, stage="vert"), *kept)
        for wanted in (" Xfb\n", "Offset 16", "OpCapability ClipDistance"):
            self.assertIn(wanted, text)

    def test_a_heap_buffer_stays_a_block(self):
        source = """#version 460
            #extension GL_EXT_descriptor_heap : require
            #extension GL_EXT_nonuniform_qualifier : require
            layout(descriptor_heap) buffer Data { uint word; } data[];
            void main() { data[1].word = 1; }"""
        self.assertIn(" Block\n", self.keeping(self.compiled(source), "OpBufferPointerEXT"))

    def test_they_go_with_their_variable(self):
        source = """#version 460
            layout(binding = 0) coherent writeonly buffer Data { uint word; };
            void main() { word = 1; barrier(); }"""
        self.assertNotIn("Decorate", self.keeping(self.compiled(source), "OpControlBarrier"))
