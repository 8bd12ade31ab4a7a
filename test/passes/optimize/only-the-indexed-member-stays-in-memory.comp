// flags: -O
// flags: --scalar-replacement
// flags: --ssa-rewrite
// flags: --eliminate-local-multi-store
// flags: --convert-local-access-chains
// count 1: OpVariable \S+ Function
// has: OpVariable %_ptr_Function__arr_uint
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

struct Pair { uint key; uint table[4]; uvec2 range; };
void main() {
  Pair p = Pair(pc.n1, uint[](pc.n2, pc.n3, pc.n4, pc.n5), uvec2(0));
  if (pc.n2 > 1) p.range[pc.n1] = 9;
  p.table[pc.n2] += p.key;
  word[0] = p.table[pc.n2] + p.table[pc.n3] + p.range.y;
}
