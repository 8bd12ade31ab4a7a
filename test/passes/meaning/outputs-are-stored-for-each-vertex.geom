// An output is undefined after EmitVertex, so the same value must be stored again.
// flags: -O
// count 2: OpStore %colour
#version 460
layout(points) in;
layout(points, max_vertices = 2) out;
layout(location = 0) out vec4 colour;

void main() {
  colour = vec4(0);
  colour = vec4(1);
  EmitVertex();
  colour = vec4(1);
  EmitVertex();
}
