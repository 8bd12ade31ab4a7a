// flags: --legalize-hlsl
// flags: --legalize-hlsl -O
// has: OpDecorate %plain Coherent
// lacks: OpDecorate %other Coherent
#version 460
#extension GL_EXT_shader_image_load_formatted : require
layout(local_size_x = 1) in;
layout(binding = 0) uniform uimage2D plain[2];
layout(binding = 1) uniform uimage2D other;

void publish(coherent uimage2D image) { imageStore(image, ivec2(0), uvec4(1)); }
void pass_on(uimage2D image) { publish(image); }

void main() {
  pass_on(plain[1]);
  imageStore(other, ivec2(0), uvec4(2));
}
