// The other block keeps its layout, and whole structs and arrays still pass between the two.
// flags: --struct-packing=Packed:std430
// flags: --struct-packing=Packed:std430 --struct-packing=Packed:std430
// env: vulkan1.1
// has: %Packed 1 Offset 4$
// has: %Packed 2 Offset 16$
// has: %Kept 1 Offset 48$
// writes: 0 0 5
// writes: 0 1 6
// writes: 0 2 7
// writes: 0 3 8
// writes: 0 4 7
// writes: 0 5 8
#version 460
struct Inner { uint head; uint list[2]; };
layout(set = 1, binding = 0, std140) buffer Packed { uint first; Inner inner; uint copied[2]; };
layout(set = 1, binding = 1, std140) buffer Kept { Inner other; uint after; };

void main()
{
    first = 5;
    inner = Inner(6, uint[](7, 8));
    copied = inner.list;
    other = inner;
}
