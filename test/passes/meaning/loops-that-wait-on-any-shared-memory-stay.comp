// Four loops wait: through an address, on an image in an array, and on workgroup memory. The last
// only computes a sum that nothing uses.
// flags: -O
// count 4: OpLoopMerge
#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 2) in;
layout(buffer_reference) buffer Signals { volatile uint first; coherent uint second; };
layout(binding = 0, r32ui) coherent uniform uimage2D flags[2];
layout(binding = 1) buffer Data { Signals signals; uint done; };
shared uint ready, terms[8];

void wait_for(int which) { while (imageLoad(flags[which], ivec2(1, 0)).x == 0) {} }

void main() {
  Signals s = signals;
  while (s.first == 0) {}
  while (s.second == 0) {}
  wait_for(1);
  if (gl_LocalInvocationIndex == 0)
    ready = 1;
  else
    while (ready == 0) {}
  uint sum = 0;
  for (int i = 0; i < 8; i++)
    sum += terms[i];
  done = 1;
}
