// --reduce-load-size=SHARE narrows a load of which less than SHARE is used. No load uses less than nothing, so 0 narrows none, like 0.1 here.
// flags: --ssa-rewrite --simplify-instructions --reduce-load-size=0.1
// has: OpLoad %Light
// flags: --ssa-rewrite --simplify-instructions --reduce-load-size=0
// has: OpLoad %Light
#version 460
layout(local_size_x = 1) in;
struct Light { vec4 place, colour, cone; };
layout(binding = 0) uniform Scene { Light sun; };
layout(binding = 1) buffer Results { vec4 result; };

void main() {
  Light light = sun;
  result = light.colour;
}
