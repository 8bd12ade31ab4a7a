// flags: -O
// count 1: OpFunctionCall
// has: OpFunctionCall \S+ \S+ %plain
// lacks: OpDecorate %plain Coherent
#version 460
#extension GL_EXT_shader_image_load_formatted : require
layout(local_size_x = 1) in;
layout(binding = 0) coherent uniform uimage2D shared_image;
layout(binding = 1) uniform uimage2D plain;

void publish(coherent uimage2D image) { imageStore(image, ivec2(0), uvec4(1)); }

void main() {
  publish(shared_image);
  publish(plain);
}
