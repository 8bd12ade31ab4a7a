// flags: --remove-duplicates
// has: OpMemberName %Fog 0 "density"
// has: OpMemberName %Lens 0 "exposure"
#version 460
layout(set = 0, binding = 0) uniform Fog { float density; } fog;
layout(set = 0, binding = 1) uniform Lens { float exposure; } lens;
layout(location = 0) out vec4 color;

void main() { color = vec4(fog.density, lens.exposure, 0, 1); }
