// Folding the sine here would move the triangle against one whose angle is not known to be constant.
// has: Sin
// has: Invariant
// lacks: Cos
#version 460
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in float angle[];
layout(location = 0) invariant out float unread;
invariant gl_Position;
void main() {
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position + vec4(sin(angle[i]), 0, 0, 0);
        unread = cos(angle[i]);
        EmitVertex();
    }
}
