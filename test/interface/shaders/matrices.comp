// Matrices, whose size each packing rule has differently, and at which packing stops.
#version 460
struct Frames { mat2 small; mat3 medium; };
layout(binding = 0, std430) buffer Loose {
    layout(offset = 64) mat4 large[2];
    layout(offset = 256) float first;
    layout(offset = 320) Frames frames;
    layout(offset = 512) vec2 after_frames;
    layout(offset = 576) mat2 late;
    layout(offset = 768) float last;
};

void main()
{
    first = last;
}
