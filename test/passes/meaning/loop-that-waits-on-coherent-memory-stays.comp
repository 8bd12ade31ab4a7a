// HLSL has no volatile, so a coherent read is how it waits. The loop on plain memory waits for nothing.
// flags: -O
// flags: --legalize-hlsl -O
// flags: --loop-invariant-code-motion -O
// count 2: OpLoopMerge
// has: (?s)OpLoopMerge.*OpImageRead
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) coherent buffer Flags { uint ready; };
layout(binding = 1, r32ui) coherent uniform uimage2D marks;
layout(binding = 2) buffer Data { uint limit, result; };

void main() {
  while (ready == 0) {}
  while (imageLoad(marks, ivec2(0)).x == 0) {}
  for (uint i = 0; i < limit; i++) {}
  result = 1;
}
