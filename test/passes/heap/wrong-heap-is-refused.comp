// flags: --descriptor-heap --sampler-heap=0:0 --resource-heap=0:1 --counter-heap=1:0 --heap-counters=adjacent
// error: 'textures' .* with --resource-heap
// error: 'samplers' .* with --sampler-heap
// error: what --counter-heap stands for
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 0, binding = 0) uniform texture2D textures[];
layout(set = 0, binding = 1) uniform sampler samplers[];

void main() {
  results[0] = uint(textureLod(sampler2D(textures[pc.n1], samplers[pc.n1]), vec2(0), 0).x);
}
