// Runtime, sized and nested arrays and a single resource, each with a first slot.
// flags: --descriptor-heap --resource-heap=1:1:1 --resource-heap=1:9:9 --resource-heap=1:12:12 --resource-heap=1:17:17 --resource-heap=1:20:20 --sampler-heap=2:1:1
// flags: --descriptor-heap -O --resource-heap-stride=128 --sampler-heap-stride=64 --resource-heap=1:1:1 --resource-heap=1:9:9 --resource-heap=1:12:12 --resource-heap=1:17:17 --resource-heap=1:20:20 --sampler-heap=2:1:1
// count 1: Binding
// lacks: RuntimeDescriptorArray|NonUniform\b
// writes: 0 0 0x44404000
// writes: 0 1 0x45201000
// writes: 0 2 0x45701000
// writes: 0 3 0x45880800
// writes: 0 4 0x45a81000
// writes: 0 5 256
// writes: 17 0 0x45880805
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 1) buffer Words { uint at[]; } buffers[];
layout(set = 1, binding = 9) uniform Constants { uint first; } constants[2];
layout(set = 1, binding = 12) uniform texture2D textures[2][2];
layout(set = 1, binding = 17, r32ui) uniform uimage2D image;
layout(set = 1, binding = 20) uniform utextureBuffer texels[];
layout(set = 2, binding = 1) uniform sampler samplers[];

void main() {
  results[0] = buffers[nonuniformEXT(pc.n2)].at[0];
  results[1] = constants[pc.n1].first;
  results[2] = floatBitsToUint(textureLod(sampler2D(textures[pc.n1][pc.n1], samplers[pc.n0]), vec2(1.01), 0).x);
  results[3] = imageAtomicAdd(image, ivec2(0), 5);
  results[4] = texelFetch(texels[pc.n1], 1).x;
  results[5] = buffers[pc.n1].at.length();
}
