// flags: -O
// flags: --wrap-opkill
// has: (?s)OpFunction %void DontInline \S+\s+\S+ = OpLabel\s+Op(Kill|TerminateInvocation)
// env: vulkan1.1
#version 460
layout(location = 0) in float x;
layout(location = 0) out float colour;
float next(float t) { if (t > 3) discard; return t + x; }
void main() { for (float t = 0; t < 9; t = next(t)) colour += t; }
