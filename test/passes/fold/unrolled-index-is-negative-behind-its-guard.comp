// A constant index of an access chain must not be negative, even where a guard keeps it from running, so folding must not leave one.
// flags: -O
// runs
// flags: --ssa-rewrite --loop-unroll --simplify-instructions
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { int n0, n1; } pc;
layout(set = 1, binding = 0) buffer Results { uint sums[4]; };
layout(set = 1, binding = 1) buffer Source { uint steps[4]; };

void main() {
  int first = pc.n1;
  [[unroll]] for (int i = 0; i < 4; i++) {
    sums[i] = steps[i];
    if (i >= first)
      sums[i] -= steps[i - 1];
  }
}
