// flags: --legalize-multidim-array
// has: OpSpecConstantOp %uint IMul %height %uint_2
// writes: 0 0 0x45201000
#version 460
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(constant_id = 0) const uint height = 2;
layout(set = 1, binding = 8) uniform Cell { uint first; } cells[height][2];

void main()
{
    results[0] = cells[1][0].first;
}
