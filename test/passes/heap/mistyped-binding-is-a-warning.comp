// flags: --descriptor-heap --resource-heap=1:1 --sampler-heap=2:7
// flags: -O --sampler-heap=2:7
// warning: --sampler-heap names binding 2:7.* 1:1 'words'
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 1) buffer Words { uint at[]; } words[];

void main() { words[pc.n1].at[0] = 7; }
