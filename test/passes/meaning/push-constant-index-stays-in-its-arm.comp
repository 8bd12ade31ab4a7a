// A push-constant array takes only dynamically uniform indices (VUID 04745), and this index is uniform only within each arm.
// So each arm must keep its own access.
// flags: -O
// has: (?s)OpBranchConditional.*OpAccessChain %\S*PushConstant.*OpAccessChain %\S*PushConstant
#version 460
layout(local_size_x = 8) in;
layout(binding = 0) buffer Results { uint evens[8]; uint odds[8]; };
layout(push_constant) uniform Push { uint table[2]; } push;

void main() {
  uint t = gl_LocalInvocationIndex, side = t & 1;
  if (side == 0)
    evens[t] = push.table[side];
  else
    odds[t] = push.table[side] + 1;
}
