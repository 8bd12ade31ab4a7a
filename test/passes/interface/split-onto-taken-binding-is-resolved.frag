// flags: --descriptor-scalar-replacement --resolve-binding-conflicts
// count 1: Binding 1$
// count 1: Binding 2$
#version 460
layout(binding = 0) uniform sampler2D layers[2];
layout(binding = 1) uniform sampler2D table;
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 colour;

void main() { colour = texture(layers[0], at) * texture(layers[1], at) + texture(table, at); }
