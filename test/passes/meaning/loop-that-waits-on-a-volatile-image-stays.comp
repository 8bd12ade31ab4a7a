// Reads of a volatile image may not be removed, so the loop that waits for a texel to change must stay.
// flags: -O
// has: OpImageRead
// has: OpLoopMerge
#version 460
layout(local_size_x = 1) in;
layout(binding = 0, r32ui) volatile coherent uniform uimage2D flags;
layout(binding = 1) coherent buffer Data { uint message, copy; };

void main() {
  imageStore(flags, ivec2(0, 0), uvec4(1));
  while (imageLoad(flags, ivec2(1, 0)).x == 0) {}
  memoryBarrier();
  copy = message;
}
