// 16 bits cannot hold 4097.
// flags: --convert-relaxed-to-half
// has: OpFMul %half
// has: OpFAdd %float
// runs
#version 460

layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
void main() {
  mediump float small = float(pc.n3);
  mediump float square = small * small;
  highp float large = 4096.0 * float(pc.n1);
  results[0] = uint(square);
  results[1] = uint(large + 1.0);
}
