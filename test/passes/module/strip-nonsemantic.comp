// Names and lines stay. The line numbers that records spelled as constants go.
// glslang: -gVS
// flags: --strip-nonsemantic
// flags: --strip-reflect
// lacks: NonSemantic|non_semantic|OpExtInst |twice is|%uint_32\b
// has: OpName %twice
// writes: 0 0 6
#version 460
#extension GL_EXT_debug_printf : require

layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
void main() {
  uint twice = pc.n3 * 2;
  debugPrintfEXT("twice is %u", twice);
  results[0] = twice;
}
