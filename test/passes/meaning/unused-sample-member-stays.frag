// It makes the shader run once per sample.
// flags: -O
// has: OpMemberDecorate %Varyings 0 Sample
// lacks: %unused
#version 460
layout(location = 0) in Varyings { sample vec4 tint; };
layout(location = 1) in vec4 unused;
layout(location = 0) out vec4 colour;

void main() { colour = vec4(1); }
