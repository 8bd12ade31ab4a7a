// flags: -O
// lacks: OpFunctionCall
// count 1: OpLoopMerge
// runs
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

uint pick(uint kind, uint other) {
  if (other != 1)
    switch (kind) {
      case 0: return word[20];
      case 1: if (other == 2) return word[21]; break;
      case 2:
        switch (other) {
          case 0: return word[22];
          case 2: break;
          default: return word[23];
        }
        word[24]++;
      default: other += word[25];
    }
  return other;
}
void main() { for (uint k = 0; k < pc.n4 * 4; k++) word[k] = pick(k & 3, k >> 2); }
