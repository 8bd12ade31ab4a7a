// flags: -O
// lacks: OpVariable \S+ Function
// runs
#version 460
layout(local_size_x = 1) in;
layout(push_constant) uniform Numbers { uint n0, n1, n2; } pc;
layout(set = 1, binding = 0, std430) buffer Results { vec4 result; };
layout(set = 1, binding = 8) uniform Sources { vec4 places[3]; uvec4 flags[3]; };
struct Point { vec2 place; bool is_set; float fixed_weight; };

Point point(int k) { return Point(places[k].zx, flags[k].y != 0, 0.5); }

void main() {
  Point points[3] = Point[3](point(0), point(1), point(2));
  Point picked = points[pc.n2];
  result = vec4(picked.place, picked.is_set ? picked.fixed_weight : 0, points[pc.n1].place.y);
}
