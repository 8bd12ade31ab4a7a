// flags: --ssa-rewrite --simplify-instructions
// flags: --ssa-rewrite --simplify-instructions --float-math=fast
// count 1: OpFAdd
// count 1: OpFSub
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint a[16], b[16], c[16]; };

void main() {
  a[0] = floatBitsToUint((float(pc.n7) + 12582912.0) - 12582912.0);
}
