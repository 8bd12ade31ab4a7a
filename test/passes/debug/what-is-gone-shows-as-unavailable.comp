// The records stay, with no code and no binding kept alive for them.
// glslang: -gV
// flags: -O
// has: (%\w+) = OpUndef %float[\s\S]*OpFunction [\s\S]*DebugValue %\w+ \1 %
// has: (%\w+) = OpExtInst %void %\w+ DebugInfoNone[\s\S]*DebugGlobalVariable .* \1 %\w+$
// count 1: %\w+ DebugFunctionDefinition %
// count 1: OpDecorate %\w+ Binding
// lacks: OpFMul
// runs
#version 460
layout(local_size_x = 1) in;
layout(set = 1, binding = 0) buffer Results { float results[]; };
layout(set = 1, binding = 1) buffer Source { float source[]; };

float square(float x) { return x * x; }

void main() {
  float unused = square(source[0]);
  results[0] = 5;
}
