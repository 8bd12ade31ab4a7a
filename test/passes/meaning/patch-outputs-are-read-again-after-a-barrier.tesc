// flags: -O
// count 2: OpStore %level
// has: (?s)OpControlBarrier.*OpLoad %float %level
#version 460
layout(vertices = 3) out;
layout(location = 0) patch out float level;
layout(location = 1) out float seen[];

void main() {
  level = 1;
  barrier();
  seen[gl_InvocationID] = level;
  barrier();
  level = 2;
}
