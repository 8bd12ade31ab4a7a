// flags: -O
// lacks: OpIMul
// runs
#version 460
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uint word[]; };

layout(set = 1, binding = 1, std430) buffer Source { uvec4 source; };
void main() {
  uvec4 v = uvec4(pc.n1, pc.n2 * pc.n3, pc.n4, pc.n5);
  for (uint i = 0; i < pc.n2; i++) v = min(clamp(v, uvec4(i), uvec4(9)), source) + 1;
  word[0] = v.x + v.z;
}
