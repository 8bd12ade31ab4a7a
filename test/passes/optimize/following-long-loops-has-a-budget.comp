// flags: --ssa-rewrite --loop-unroll
// count 3: OpLoopMerge
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

// Later loops are counted first. The last two spend the budget, which only the first can do without.
void main() {
  [[unroll]] for (float x = 0; x < 3; x += 1) word[uint(x)] = pc.n3;
  [[unroll]] for (float x = 0; x < 300; x += 1) word[4] += pc.n1;
  [[unroll]] for (float x = 0; x < 1e6; x += 1) if (word[5]++ != 0) break;
  [[unroll]] for (float x = 0; x < 1e6; x += 1) if (word[6]++ != 0) break;
}
