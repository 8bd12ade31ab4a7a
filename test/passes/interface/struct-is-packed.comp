// flags: --struct-packing=Loose:std430
// flags: --struct-packing=Loose:std140EnhancedLayout
// has: %Loose 1 Offset 8$
// has: %Loose 2 Offset 16$
// has: %Loose 3 Offset 28$
// writes: 0 0 0x45008000
#version 460
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 8) uniform Loose {
    layout(offset = 16) uint a;
    layout(offset = 64) uvec2 b;
    layout(offset = 128) uvec3 c;
    layout(offset = 256) uint d;
};

void main()
{
    results[0] = d;
}
