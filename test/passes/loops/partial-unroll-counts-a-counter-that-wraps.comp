// flags: --loop-unroll-partial=3
// count 3: OpStore
// count 1: OpBranchConditional
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

void main() {
  [[unroll]] for (uint i = 6; i < 8; i--)
    word[i] = i * pc.n3;
}
