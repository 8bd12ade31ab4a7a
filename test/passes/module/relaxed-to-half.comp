// All values are exact in 16 bits.
// flags: --relax-float-ops --convert-relaxed-to-half
// flags: -O --relax-float-ops --convert-relaxed-to-half
// has: OpCapability Float16
// has: OpMatrixTimesVector %v2half
// has: OpExtInst %half %\w+ FMax
// lacks: RelaxedPrecision|OpF(Add|Mul) %float
// runs
#version 460

layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
struct Pair { float low, high; };

void main() {
  float sum = 0.5;
  for (uint i = 0; i < pc.n4; i++)
    sum = sum * 2.0 + float(i);
  Pair pair = Pair(sum, max(sum, float(pc.n7)));
  mat2 turn = mat2(pc.n0, pc.n1, pc.n2, pc.n3);
  vec2 turned = turn * vec2(pair.low, pair.high);
  results[0] = uint(turned.x);
  results[1] = turned.y > 4.0 ? uint(turned.y) : 0;
}
