// Each view has one access, and only one writes. Restrict goes from the members too.
// flags: -O --descriptor-heap --resource-heap=1:1:1
// count 2: OpDecorate %\w+ Aliased
// lacks: Restrict
// runs
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 1) restrict buffer Words { uint at[]; } words[];
layout(set = 1, binding = 1) restrict readonly buffer Pairs { uvec2 at[]; } pairs[];

void main() { words[pc.n1].at[0] = pairs[pc.n1].at[2].y + 1; }
