// A buffer's go on its pointer, and an image's on the member of a wrapper.
// flags: --descriptor-heap --resource-heap=1:1:1 --resource-heap=1:16:16 --resource-heap=1:18:18
// flags: -O --descriptor-heap --resource-heap=1:1:1 --resource-heap=1:16:16 --resource-heap=1:18:18
// has: OpDecorate (%\w+) Coherent[\s\S]*\1 = OpBufferPointerEXT
// has: OpDecorate (%\w+) Volatile[\s\S]*\1 = OpBufferPointerEXT
// has: OpMemberDecorate (%\w+) 0 NonWritable[\s\S]*OpUntypedAccessChainKHR %\w+ \1 %
// has: OpMemberDecorate (%\w+) 0 NonReadable[\s\S]*OpUntypedAccessChainKHR %\w+ \1 %
// has: OpMemberDecorate (%\w+) 0 Coherent[\s\S]*OpUntypedAccessChainKHR %\w+ \1 %
// runs
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 1) volatile buffer Words { uint at[]; } buffers[];
layout(set = 1, binding = 16, r32ui) readonly restrict uniform uimage2D inputs[];
layout(set = 1, binding = 18, r32ui) writeonly coherent uniform uimage2D outputs[];

void main() {
  imageStore(outputs[pc.n1], ivec2(1), imageLoad(inputs[pc.n1], ivec2(2)) + buffers[pc.n2].at[3]);
}
