// Every element gets the next binding, and a variable index becomes a switch.
// flags: --descriptor-scalar-replacement
// flags: --descriptor-array-scalar-replacement
// writes: 0 1 0x45205000
// writes: 18 2 7
// has: OpName %\w+ "cells\[1\]\[0\]"
// has: %cells_1__0_ Binding 10$
// has: %images_3_ Binding 19$
// lacks: OpTypeArray %Cell
// has: OpSwitch
#version 460
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 8) uniform Cell { uvec4 words[4]; } cells[2][2];
layout(set = 1, binding = 16, r32ui) uniform uimage2D images[4];
layout(push_constant) uniform Numbers { uint n0, n1, n2; };

void main()
{
    uint t = gl_LocalInvocationIndex;
    results[t] = cells[1][0].words[t].x;
    results[4 + t] = cells[n1][n0].words[t].y + cells[n1][n1].words[t].z;
    imageStore(images[n2], ivec2(t, 0), uvec4(7));
    results[8 + t] = imageAtomicAdd(images[n1], ivec2(t, 1), 3u);
}
