// flags: -O
// flags: --legalize-hlsl -O
// count 2: OpImageRead
// count 1: OpLoad %uint
#version 460
layout(local_size_x = 1) in;
layout(binding = 0, r32ui) volatile uniform uimage2D watched[2];
layout(binding = 1, r32ui) uniform uimage2D plain;
layout(binding = 2) buffer Watched { volatile uint port; };

void main() {
  imageLoad(watched[0], ivec2(0));
  imageLoad(watched[1], ivec2(0));
  imageLoad(plain, ivec2(0));
  uint unused = port;
}
