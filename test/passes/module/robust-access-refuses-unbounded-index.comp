// flags: --graphics-robust-access
// flags: --graphics-robust-access --descriptor-heap --resource-heap=0:0
// error: cannot clamp the index into '(buffers|resource_heap)'
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Push { uint slot; };
layout(binding = 0) buffer Data { uint word; } buffers[];

void main() { buffers[slot].word = 1; }
