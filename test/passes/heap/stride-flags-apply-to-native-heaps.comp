// With or without passes, and through the wrapper of a read-only image.
// flags: --resource-heap-stride=128 --sampler-heap-stride=64
// flags: --resource-heap-stride=128 --sampler-heap-stride=64 -O
// flags: --resource-heap-stride=128 --sampler-heap-stride=64 --legalize-hlsl
// flags: --resource-heap-stride=128 --sampler-heap-stride=64 --descriptor-heap
// flags: --heap-counters=adjacent --descriptor-heap
// writes: 0 0 0x44004000
// writes: 0 1 0x45880800
// writes: 0 2 0x45501000
#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_structured_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(descriptor_heap) buffer Words { uint at[]; } buffers[];
layout(descriptor_heap, r32ui) readonly uniform uimage2D images[];
layout(descriptor_heap) uniform texture2D textures[];
layout(descriptor_heap) uniform sampler samplers[];

void main() {
  results[0] = buffers[pc.n2].at[0];
  results[1] = imageLoad(images[16 + pc.n1], ivec2(0)).x;
  results[2] = floatBitsToUint(textureLod(sampler2D(textures[13], samplers[pc.n1]), vec2(1.01), 0).x);
}
