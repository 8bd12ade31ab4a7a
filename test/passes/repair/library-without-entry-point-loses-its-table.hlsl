// dxc: -T lib_6_6 -fspv-target-env=universal1.5 -Zi
// DXC drops the values, also for a helper of the exported function.
// flags: --legalize-hlsl -O
// env: spv1.5
// error: \.hlsl:\d+:\d+: error.*'axis'.*static-value-lost
static const float3 axis = float3(0, 1, 0);

float height(float3 p) { return dot(p, axis); }
export float depth(float3 p) { return -height(p); }
