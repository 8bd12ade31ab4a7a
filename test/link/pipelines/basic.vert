// lacks: Cos|Tanh|Atan|%unread|%copy|%fixed|%solid
// has: %partial = OpVariable %_ptr_Output_v2float
// has: %padded = OpVariable %_ptr_Output_v3float
// has: %scalar = OpVariable %_ptr_Output_float
// has: OpDecorate %unblended Location 8
// has: BuiltIn PointSize
#version 460
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 a;
layout(location = 2) in vec4 b;
layout(location = 0) out vec4 unread;
layout(location = 1) out vec4 colour;
layout(location = 2) out vec3 copy;
layout(location = 3) out vec4 fixed_value;
layout(location = 4) out vec4 partial;
layout(location = 5) out vec4 padded;
layout(location = 6) out vec4 gapped;
layout(location = 7) flat out ivec2 solid;
layout(location = 8) flat out vec4 unblended;
layout(location = 9) out vec3 scalar;
void main() {
    gl_Position = position;
    gl_PointSize = 1;
    unread = cos(a);
    colour = sin(a);
    copy = colour.zyx;
    fixed_value = vec4(0.25, 0.5, 0.75, 1);
    partial = vec4(exp(b.x), log(b.y), tanh(b.z), tanh(b.w));
    padded = vec4(b.xyz, 1);
    gapped = vec4(b.w, atan(a.y), a.z * a.w, atan(a.x)) * b;
    if (a.x > 0.5) solid = ivec2(-3, 4); else solid = ivec2(-3, 4);
    unblended = colour;
    scalar.x = a.w;
    scalar.z = cos(b.x);
}
