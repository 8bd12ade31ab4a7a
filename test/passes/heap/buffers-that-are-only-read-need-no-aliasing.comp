// flags: -O --descriptor-heap --resource-heap=1:1:1
// lacks: Aliased
// runs
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 1) buffer Words { uint at[]; } words[];

void main() { results[0] = words[pc.n1].at[1] + words[pc.n2].at[2]; }
