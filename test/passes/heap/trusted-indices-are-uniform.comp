// The descriptor is uniform, bound or not; an element that each invocation picks is not.
// flags: -O --descriptor-heap --trust-uniform-indices --resource-heap=1:1:1 --resource-heap=1:12:12
// has: OpDecorate (%\w+) Uniform$[\s\S]*\1 = OpBufferPointerEXT
// has: OpDecorate (%\w+) Uniform$[\s\S]*\1 = OpLoad
// has: OpDecorate (%\w+) Uniform$[\s\S]*\1 = OpAccessChain %\w+ %bound %\w+$
// lacks: OpDecorate (%\w+) Uniform$[\s\S]*\1 = OpAccessChain %_ptr_StorageBuffer_uint
// runs
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 1) buffer Words { uint at[]; } buffers[];
layout(set = 1, binding = 4) buffer Bound { uint at[]; } bound[2];
layout(set = 1, binding = 12) uniform texture2D textures[];

void main() {
  uint t = gl_LocalInvocationIndex;
  results[t] = buffers[pc.n1].at[t] + bound[pc.n1].at[t] + uint(texelFetch(textures[pc.n2], ivec2(t), 0).x);
}
