// The strides stay, so the members keep their size, whatever the rule says of it.
// flags: --struct-packing=Wide:scalar --scalar-block-layout
// has: %Wide 1 Offset 64$
// has: %Wide 2 Offset 68$
// has: %Wide 3 Offset 120$
#version 460
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 8) uniform Wide {
    mat4x2 matrix;
    layout(offset = 128) uint after_matrix;
    uint list[4];
    uint after_list;
};

void main()
{
    results[0] = after_list + after_matrix;
}
