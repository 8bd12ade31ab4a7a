// flags: --descriptor-scalar-replacement
// error: 'cells' cannot be split, because a specialization constant
#version 460
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(constant_id = 0) const uint count = 2;
layout(set = 1, binding = 8) uniform Cell { uint first; } cells[count];

void main()
{
    results[0] = cells[1].first;
}
