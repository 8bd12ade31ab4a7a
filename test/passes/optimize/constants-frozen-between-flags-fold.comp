// What a flag does must not depend on the flags before it: -O folds a frozen constant, also if an earlier pass saw it unfrozen.
// flags: --freeze-spec-const -O
// lacks: OpFMul|OpFOrd
// flags: --legalize-hlsl --freeze-spec-const -O
// lacks: OpFMul|OpFOrd
#version 460
layout(local_size_x = 1) in;
layout(constant_id = 0) const float gain = 2.0;
layout(binding = 0) buffer Data { float level; };

void main() {
  if (gain > 1.0)
    level += gain * 3.25;
}
