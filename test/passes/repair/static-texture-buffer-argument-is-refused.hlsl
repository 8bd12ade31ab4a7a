// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// This static is declared as a buffer with no binding.
// flags: --legalize-hlsl -O
// error: static-resource-argument
RWStructuredBuffer<float> results;
struct Light { float4 colour; };
TextureBuffer<Light> sun, moon;
static TextureBuffer<Light> lamp;

void darken(out TextureBuffer<Light> chosen) { chosen = moon; }

[numthreads(1, 1, 1)] void main() {
  lamp = sun;
  darken(lamp);
  results[0] = lamp.colour.x;
}
