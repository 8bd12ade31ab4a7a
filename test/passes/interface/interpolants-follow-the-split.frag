// flags: --split-interface-variables
// has: InterpolateAtCentroid %shades_0_$
// has: InterpolateAtCentroid %shades_1_$
// has: %corners = OpVariable
#version 460
#extension GL_EXT_fragment_shader_barycentric : require
layout(location = 0) in vec4 shades[2];
layout(location = 2) flat in int which;
layout(location = 3) pervertexEXT in vec4 corners[3];
layout(location = 0) out vec4 colour;

void main()
{
    colour = interpolateAtCentroid(shades[which]) + corners[1];
}
