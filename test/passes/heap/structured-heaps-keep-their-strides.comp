// The offset of `second` was computed from the stride of `first`.
// flags: --descriptor-heap --resource-heap-stride=128
// lacks: ArrayStride 128
#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_structured_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
resourceheap Pictures { texture2D first[2]; texture2D second[2]; } pictures;

void main() {
  results[0] = uint(texelFetch(pictures.first[pc.n1], ivec2(0), 0).x + texelFetch(pictures.second[pc.n1], ivec2(0), 0).x);
}
