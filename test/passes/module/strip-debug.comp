// DebugPrintf is not debug information, so it stays with its format.
// glslang: -gVS
// flags: --strip-debug
// lacks: OpName|OpMemberName|OpSource|OpLine|OpModuleProcessed|DebugInfo
// count 1: OpString
// has: twice is
// has: SPV_KHR_non_semantic_info
#version 460
#extension GL_EXT_debug_printf : require

layout(push_constant) uniform Numbers { uint n0, n1, n2, n3, n4, n5, n6, n7; } pc;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
void main() {
  uint twice = pc.n3 * 2;
  debugPrintfEXT("twice is %u", twice);
  results[0] = twice;
}
