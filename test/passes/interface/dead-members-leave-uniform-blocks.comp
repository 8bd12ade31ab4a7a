// What is left keeps its offset and its name. A storage buffer keeps everything.
// flags: --eliminate-dead-members
// runs
// has: %Scene = OpTypeStruct %_arr_Light_uint_2$
// has: %Light = OpTypeStruct %uint$
// has: %Light 0 Offset 16$
// has: %Light 0 "kind"
// has: %Numbers 0 Offset 8$
// has: %Store = OpTypeStruct %uint %uint
#version 460
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
struct Light { vec4 colour; uint kind; };
layout(set = 1, binding = 8) uniform Scene { mat4 view; Light lights[2]; vec4 fog; };
layout(set = 1, binding = 1) buffer Store { uint skipped, taken; };
layout(push_constant) uniform Numbers { uint n0, n1, n2; };

void main()
{
    results[gl_LocalInvocationIndex] = lights[1].kind + n2 + taken;
}
