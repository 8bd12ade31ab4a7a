// spirv-opt stops there too, and applications know the offsets that it gives.
// flags: --struct-packing=Loose:std430
// warning: 'Loose' is packed only before member 2
// has: %Loose 1 Offset 4$
// has: %Loose 2 Offset 128$
#version 460
layout(binding = 0) buffer Loose {
    float first;
    layout(offset = 64) float second;
    layout(offset = 128) mat2 matrix;
};

void main()
{
    first = second;
}
