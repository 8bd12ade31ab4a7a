// Each of these makes the guarded index a negative constant, which an access chain may not have.
// flags: -O
// flags: --ssa-rewrite
// flags: --eliminate-local-single-block
// flags: --ssa-rewrite --inline-entry-points-exhaustive --ccp
// flags: --legalize-hlsl
// runs
#version 460
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { int n0, n1; } pc;
layout(set = 1, binding = 0) buffer Results { uint word[]; };
shared uint common_words[4];

uint before(int i) { return pc.n0 > 0 ? word[i - 1] : 3u; }

void main() {
  uint local[4] = uint[](1, 2, 3, pc.n1);
  uvec4 lanes = uvec4(pc.n1);
  mat2 matrix = mat2(pc.n1);
  word[0] = before(0) + before(1);
  if (pc.n0 > 0) {
    int negative = -1, past = 7;
    local[negative] = local[past] + lanes[negative] + lanes[past] + uint(matrix[past][negative]);
    lanes[past] = common_words[negative] + word[negative];
  }
  word[1] = local[3] + lanes.x;
}
