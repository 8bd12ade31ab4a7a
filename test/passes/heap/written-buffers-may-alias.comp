// Two elements of one array may be one buffer; two OpBufferPointerEXT may not, unless Aliased.
// flags: -O --descriptor-heap --resource-heap=1:1:1 --resource-heap=1:4:4
// count 4: OpDecorate %\w+ Aliased
// lacks: OpDecorate %\w+ Restrict
// runs
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 1) restrict buffer Words { uint at[]; } buffers[];
layout(set = 1, binding = 4) buffer Source { uint at[]; } sources[];

void main() {
  buffers[pc.n2].at[0] = sources[pc.n0].at[0] + sources[pc.n1].at[0];
  results[0] = buffers[pc.n1 + 1].at[0];
}
