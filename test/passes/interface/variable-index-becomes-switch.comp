// The arrays stay, but every index into them is a constant. Images, samplers, buffers that are
// written, array lengths and loop conditions all count as uses.
// flags: --replace-desc-array-access-using-var-index
// runs
// has: OpTypeArray %Cell
// lacks: OpAccessChain %\w+ %(cells|buffers|pictures|filters) %\d
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 1) buffer Buffer { uint data[]; } buffers[3];
layout(set = 1, binding = 8) uniform Cell { uvec4 words[4]; } cells[4];
layout(set = 1, binding = 12) uniform texture2D pictures[4];
layout(set = 2, binding = 0) uniform sampler filters[2];
layout(push_constant) uniform Numbers { uint n0, n1, n2, n3; };

void main()
{
    uint t = gl_LocalInvocationIndex;
    results[t] = cells[nonuniformEXT(t)].words[t].x;
    buffers[n2].data[t] = buffers[n1].data.length();
    vec4 colour = textureLod(sampler2D(pictures[n3], filters[n1]), vec2(1.3, 0.2 * t), 0);
    results[4 + t] = floatBitsToUint(colour.y);
    for (uint i = 0; i < (cells[n1].words[0].x >> 29); i++)
        results[8 + t] += i + 1;
}
