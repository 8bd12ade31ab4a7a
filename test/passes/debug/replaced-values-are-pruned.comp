// No code stands between the assignments, so a debugger could see only the last.
// glslang: -gV
// flags: -O
// count 1: OpExtInst %void %\w+ DebugValue
// has: DebugValue %\w+ %uint_300 %
// runs
#version 460
layout(local_size_x = 1) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };

void main() {
  uint x = 100;
  x = 200;
  x = 300;
  results[0] = x;
}
