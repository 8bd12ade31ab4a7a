// Declaring the input is what makes the shader run once for each sample.
// flags: --remove-unused-interface-variables
// has: OpEntryPoint .* %per_sample
// lacks: OpEntryPoint .* %unused
#version 460
layout(location = 0) sample in vec2 per_sample;
layout(location = 1) in vec2 unused;
layout(location = 0) out vec4 colour;

void main()
{
    colour = gl_FragCoord;
}
