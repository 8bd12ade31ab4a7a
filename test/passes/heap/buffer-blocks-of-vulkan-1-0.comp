// Heaps have no BufferBlock and need id decorations, so the module becomes SPIR-V 1.3.
// env: vulkan1.1
// glslang: --target-env spirv1.0
// flags: --descriptor-heap --resource-heap=1:1:1
// flags: --descriptor-heap -O --resource-heap=1:1:1
// has: Version: 1.3
// has: OpTypeBufferEXT StorageBuffer
// lacks: SPV_EXT_descriptor_indexing
// runs
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
struct Pair { uint a, b; };
layout(set = 1, binding = 1) buffer Pairs { Pair at[]; } buffers[];

void main() {
  buffers[pc.n1].at[1] = buffers[pc.n0].at[2];
  results[0] = atomicAdd(buffers[pc.n2].at[0].b, 1) + buffers[0].at.length();
}
