// A heap buffer has its qualifiers on each OpBufferPointerEXT.
// flags: --upgrade-memory-model
// lacks: Decorate.*(Coherent|Volatile)
// count 1: OpStore.* MakePointerAvailable
// count 1: OpLoad.* Volatile\|MakePointerVisible
// runs
#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require

layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(descriptor_heap, descriptor_stride = 64) coherent buffer Shown { uint at[]; } shown[];
layout(descriptor_heap, descriptor_stride = 64) volatile buffer Changing { uint at[]; } changing[];

void main() {
  shown[2].at[0] = changing[pc.n1].at[7];
}
