// The marks stay, as the module does not become a heap module.
// flags: --descriptor-heap
// warning: --resource-heap=.*--sampler-heap=.*--counter-heap=
// has: OpDecorate %\w+ NonUniform
// lacks: DescriptorHeapEXT
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 1) buffer Words { uint at[]; } buffers[];

void main() {
  results[0] = buffers[nonuniformEXT(pc.n1)].at[0];
}
