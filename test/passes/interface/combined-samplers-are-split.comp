// Variables, arrays and parameters all become pairs, and NonUniform stays on what is sampled.
// flags: --split-combined-image-sampler
// has: %single_image Binding 3$
// has: %single_sampler Binding 3$
// has: %many_sampler = OpVariable %_ptr_UniformConstant__runtimearr
// has: %from_image = OpFunctionParameter
// has: %all_sampler = OpFunctionParameter
// has: OpDecorate (%\d+) NonUniform$[\s\S]* \1 = OpSampledImage
// lacks: (%\d+) = OpTypeSampledImage[\s\S]*Op(TypePointer UniformConstant|TypeArray|Load) \1\s
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 3, binding = 3) uniform sampler2D single;
layout(set = 3, binding = 4) uniform sampler2D two[2];
layout(set = 4, binding = 0) uniform sampler2D many[];

float corner(sampler2D from)
{
    return textureLod(from, vec2(0), 0).x + textureSize(from, 0).x;
}

float second(sampler2D all[2])
{
    return corner(all[1]);
}

void main()
{
    uint t = gl_LocalInvocationIndex;
    float sum = corner(single) + second(two) + textureLod(many[nonuniformEXT(t)], vec2(0), 0).x;
    results[t] = uint(sum);
}
