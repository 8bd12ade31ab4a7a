// Only the first array may be filled with one store. The second is read halfway, and the third is
// filled on two paths.
// flags: -O
// count 2: OpVariable \S+ Function
// runs
#version 460
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2; } pc;
layout(set = 1, binding = 0, std430) buffer Results { uvec4 result; };

void main() {
  uint whole[2], halfway[2], forked[2];
  whole[0] = pc.n2;
  whole[1] = whole[0];
  result.x = whole[pc.n1];
  halfway[0] = pc.n2;
  result.y = halfway[pc.n0];
  halfway[1] = pc.n1;
  result.z = halfway[pc.n1];
  forked[0] = pc.n2;
  if (pc.n1 > 0)
    forked[1] = pc.n1;
  result.w = forked[pc.n1];
}
