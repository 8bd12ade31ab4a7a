// flags: -O
// flags: --inline-entry-points-exhaustive
// lacks: OpFunctionCall
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

uint find(uint wanted) {
  for (uint i = 0; i < pc.n4; i++)
    for (uint j = 0; j < pc.n3; j++)
      switch (i * 3 + j) {
        case 2: if (wanted == 2) return 20; break;
        case 7: if (wanted == 7) return i + 70; continue;
        default: if (wanted == 0) return 1;
      }
  return 99;
}
void main() { for (uint k = 0; k < pc.n4 * 2; k++) word[k] = find(k) + find(k + 1) * 100; }
