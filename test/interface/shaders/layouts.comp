// A block with room between its members, a grid of buffers, and a specialized workgroup size.
#version 460
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x_id = 5, local_size_y = 2) in;
struct Inner { vec2 a; float b; };
layout(binding = 0, scalar) buffer Loose {
    layout(offset = 64) float scalar;
    layout(offset = 128) vec3 three;
    layout(offset = 192) vec2 two;
    layout(offset = 256) float list[3];
    layout(offset = 384) float after_list;
    layout(offset = 448) Inner inner;
    layout(offset = 512) float after_inner;
    layout(offset = 576) vec3 threes[2];
    layout(offset = 704) double wide;
    layout(offset = 768) vec2 after_wide;
};
layout(binding = 1) uniform Cell { vec4 value; } cells[2][3];

void main()
{
    scalar = cells[1][2].value.x + after_wide.y;
}
