// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// DXC assigns the element through a pointer that it loads from the parameter.
// flags: --legalize-hlsl -O
// error: static-resource-argument
RWStructuredBuffer<float> results;
StructuredBuffer<float> day, night;
static StructuredBuffer<float> skies[2];

void darken(inout StructuredBuffer<float> chosen[2]) { chosen[0] = night; }

[numthreads(1, 1, 1)] void main() {
  skies[0] = day;
  skies[1] = day;
  darken(skies);
  results[0] = skies[0][1];
}
