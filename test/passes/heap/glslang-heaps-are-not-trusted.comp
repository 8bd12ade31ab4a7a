// glslang drops the mark from a native heap access.
// flags: --descriptor-heap --trust-uniform-indices
// warning: glslang dropped
// lacks: OpDecorate %\w+ Uniform$
#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_structured_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(descriptor_heap) buffer Words { uint at[]; } buffers[];

void main() {
  results[0] = buffers[nonuniformEXT(gl_LocalInvocationIndex)].at[0];
}
