// flags: --set-spec-const-default-value "1:-4 2:true  3:0.5"
// count 4: SpecId
// writes: 0 0 -8
// writes: 0 1 10
// writes: 0 2 0x3f000000
// writes: 0 3 9
#version 460

layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(constant_id = 1) const int count = 3;
layout(constant_id = 2) const bool enabled = false;
layout(constant_id = 3) const float scale = 1.0;
layout(constant_id = 4) const uint kept = 9;

void main() {
  results[0] = count * 2;
  results[1] = enabled ? 10 : 20;
  results[2] = floatBitsToUint(scale);
  results[3] = kept;
}
