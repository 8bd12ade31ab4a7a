// flags: --trim-capabilities
// has: OpCapability Geometry
// has: OpCapability InterpolationFunction
// has: OpCapability ImageGatherExtended
#version 460

layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;

void main() {
  colour = textureGatherOffset(picture, interpolateAtCentroid(place), ivec2(gl_Layer));
}
