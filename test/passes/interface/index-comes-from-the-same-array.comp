// One switch gives the index of the next, and one consumer needs two switches.
// flags: --replace-desc-array-access-using-var-index
// flags: --replace-desc-array-access-using-var-index -O
// runs
// lacks: OpAccessChain %\w+ %(cells|pictures|filters) %\d
#version 460
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { float results[]; };
layout(set = 1, binding = 8) uniform Cell { float first; } cells[4];
layout(set = 1, binding = 12) uniform texture2D pictures[3];
layout(set = 2, binding = 0) uniform sampler filters[4];
layout(push_constant) uniform Numbers { uint n0, n1, n2; };

void main()
{
    uint next = uint(cells[n2].first) / 256 - 7;
    results[gl_LocalInvocationIndex] =
        cells[next].first + textureLod(sampler2D(pictures[n1], filters[next]), vec2(1.25), 0).x;
}
