// The product sinks. The difference has two arms, the shift would enter a loop, and b[0] is overwritten.
// flags: --ssa-rewrite --code-sink
// has: (?s)OpSelectionMerge.*OpIMul
// lacks: (?s)OpSelectionMerge.*OpISub
// lacks: (?s)OpLoopMerge.*OpShiftLeftLogical
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint a[16], b[16], c[16]; };

void main() {
  uint product = pc.n3 * pc.n5, both = pc.n7 - pc.n2, shifted = pc.n3 << pc.n2, old = b[0];
  b[0] = 1;
  if (pc.n1 == 1) a[0] = product + both + old; else a[1] = both;
  for (uint i = 0; i < pc.n3; i++)
    if (i > 0) c[i] = shifted;
}
