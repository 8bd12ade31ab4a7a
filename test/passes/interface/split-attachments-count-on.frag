// flags: --descriptor-scalar-replacement
// has: %layers_0_ InputAttachmentIndex 2$
// has: %layers_1_ InputAttachmentIndex 3$
#version 460
layout(input_attachment_index = 2, binding = 0) uniform subpassInput layers[2];
layout(location = 0) out vec4 colour;

void main() { colour = subpassLoad(layers[0]) - subpassLoad(layers[1]); }
