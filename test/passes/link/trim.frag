// flags: -O --trim-stage-inputs --trim-stage-outputs
// has: OpTypeStruct %v2float %v3float\n
// has: OpTypeStruct %float %float\n
// has: OpTypeArray %v4float %uint_2\n
// has: OpTypeArray %v2float %uint_4\n
#version 460
layout(location = 0) in Trimmed { vec2 unused; vec3 used; vec4 last; } trimmed;
// The last member makes the shader run for each sample.
layout(location = 3) in Sampled { float used; sample float last; } sampled;
layout(location = 5) in vec2 from_other_stage[4];
layout(location = 0) out vec4 colours[4];
void main() { colours[1] = vec4(trimmed.used, sampled.used + from_other_stage[0].x); }
