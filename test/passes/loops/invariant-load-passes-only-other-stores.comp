// The load of b[0] moves. That of a[2] is overwritten, and the division is guarded.
// flags: --loop-invariant-code-motion
// has: (?s)OpAccessChain \S+ \S+ %u?int_1 %u?int_0\s+\S+ = OpLoad.*OpLoopMerge
// has: (?s)OpLoopMerge.*OpUDiv
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint a[16], b[16], c[16]; };

void main() {
  for (uint i = 0; i < 5; i++) {
    a[i] = b[0] + a[2] + i;
    if (pc.n0 != 0)
      c[i] = pc.n7 / pc.n0;
  }
}
