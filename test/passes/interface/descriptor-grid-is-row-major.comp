// Element [1][0] of a 2x2 grid is the third buffer, whether the indices are constant or not.
// flags: --legalize-multidim-array
// flags: --legalize-hlsl
// count 1: OpTypeArray %Cell %uint_4
// lacks: OpTypeArray %_arr_Cell
// has: %cells Binding 8$
// has: NonUniform$
// writes: 0 0 0x45201000
// writes: 0 4 0x45001000
// writes: 0 5 0x45101000
// writes: 0 6 0x45201000
// writes: 0 7 0x45301000
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 8) uniform Cell { uint first; } cells[2][2];

void main()
{
    uint t = gl_LocalInvocationIndex;
    results[t] = cells[1][0].first;
    results[4 + t] = cells[nonuniformEXT(t / 2)][t % 2].first;
}
