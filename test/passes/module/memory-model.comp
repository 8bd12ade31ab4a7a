// flags: --upgrade-memory-model
// has: OpMemoryModel Logical Vulkan
// lacks: Decorate.*(Coherent|Volatile)
// count 1: OpStore.* MakePointerAvailable\|NonPrivatePointer %uint_5$
// count 1: OpLoad.* Volatile\|MakePointerVisible\|NonPrivatePointer %uint_5$
// count 1: OpStore.* MakePointerAvailable\|NonPrivatePointer %uint_2$
// count 1: OpLoad.* MakePointerVisible\|NonPrivatePointer %uint_2$
// count 4: NonPrivatePointer
// has: OpImageWrite.*MakeTexelAvailable\|NonPrivateTexel.* %uint_5$
// has: OpImageRead.*MakeTexelVisible\|NonPrivateTexel.* %uint_5$
// has: OpAtomicIAdd %uint %\w+ %uint_5 %uint_32768
// has: OpMemoryBarrier %uint_5
// runs
#version 460

layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 1) buffer Mixed {
  uint plain;
  coherent uint shown;
  volatile uint changing;
};
layout(set = 1, binding = 16, r32ui) coherent uniform uimage2D image;
shared uint common_word;

void main() {
  common_word = plain;
  barrier();
  shown = common_word;
  memoryBarrierBuffer();
  results[0] = changing + atomicAdd(changing, 1);
  imageStore(image, ivec2(0), imageLoad(image, ivec2(1)));
}
