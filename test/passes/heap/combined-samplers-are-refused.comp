// glslang: -g
// flags: --descriptor-heap --resource-heap=0:0
// error: :13:.*'maps' holds combined image samplers
// error: 'main'
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 0, binding = 0) uniform sampler2D maps[];
void main() {
  results[0] = uint(textureLod(maps[pc.n1], vec2(0), 0).x);
}
