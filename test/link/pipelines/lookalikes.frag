// has: OpDecorate %specialized Location 6
// has: OpDecorate %per_sample Sample
// has: OpLoad %float %per_sample
// has: %offset = OpVariable %_ptr_Input_v2float
#version 460
layout(location = 0) in float chosen;
layout(location = 1) in float overwritten;
layout(location = 2) in float original;
layout(location = 3) in float last_round;
layout(location = 4) in float earlier_round;
layout(location = 5) noperspective in float linear;
layout(location = 6) in float specialized;
layout(location = 7) in vec2 offset;
layout(location = 9) sample in float per_sample;
layout(location = 0) out vec4 result;
void main() {
    result = vec4(chosen + specialized + per_sample, overwritten + 3 * original,
                  last_round - 2 * earlier_round, linear + interpolateAtOffset(offset, vec2(0.25)).x);
}
