// flags: -O --eliminate-dead-outputs=1,3,4,Position
// has: Sin
// has: Exp
// has: Log
// has: Tanh
// has: Floor
// lacks: Cos|Sqrt| Tan |Fract
// has: %unread = OpVariable
#version 460
layout(location = 0) in vec4 p;
layout(location = 0) out vec4 unread;
layout(location = 1) out vec4 read;
// Only the second column is read.
layout(location = 2) out mat2 columns;
layout(location = 5, xfb_buffer = 0, xfb_offset = 0) out vec4 captured;
layout(location = 4) out float counted;
layout(location = 6) out float read_back[2];
void main() {
    unread = cos(p);
    read = sin(p);
    columns = mat2(fract(p.xy), exp(p.zw));
    captured = log(p);
    read_back[gl_VertexIndex & 1] = tanh(p.x);
    counted = read_back[gl_InstanceIndex & 1];
    gl_Position = floor(p);
    gl_PointSize = sqrt(p.x);
    gl_ClipDistance[0] = tan(p.y);
}
