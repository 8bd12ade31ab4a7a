// A vector only avoids straddling a register, and the tail of an array or struct is free.
// flags: --struct-packing=Loose:hlslCbuffer --scalar-block-layout
// has: %Loose 1 Offset 4$
// has: %Loose 2 Offset 16$
// has: %Loose 3 Offset 32$
// has: %Loose 4 Offset 48$
// has: %Loose 5 Offset 68$
// has: %Loose 6 Offset 80$
// has: %Loose 7 Offset 88$
// has: %Loose 8 Offset 96$
// has: %Loose 9 Offset 128$
#version 460
struct Inner { vec2 at; };
layout(binding = 0) buffer Loose {
    float a;
    layout(offset = 64) vec3 b;
    layout(offset = 128) vec2 c;
    layout(offset = 192) vec3 d;
    layout(offset = 256) float list[2];
    layout(offset = 320) float e;
    layout(offset = 384) Inner inner;
    layout(offset = 448) float f;
    layout(offset = 512, row_major) mat4x2 matrix;
    layout(offset = 576) float g;
};

void main()
{
    a = g;
}
