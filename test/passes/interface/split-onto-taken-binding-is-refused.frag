// flags: --descriptor-scalar-replacement
// flags: --resolve-binding-conflicts --descriptor-array-scalar-replacement
// error: 'layers\[1\]' and 'table' on set 0, binding 1
#version 460
layout(binding = 0) uniform sampler2D layers[2];
layout(binding = 1) uniform sampler2D table;
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 colour;

void main() { colour = texture(layers[0], at) * texture(layers[1], at) + texture(table, at); }
