// dxc: -T ps_6_0 -fspv-flatten-resource-arrays -pack-optimized
struct Map { Texture2D image; };
Map grid[2][2] : register(t8);
SamplerState filters[2] : register(s0);
Texture2D detail : register(t1);
float4 main(float2 at[2] : AT) : SV_Target
{
    return grid[1][0].image.Sample(filters[0], at[0]) + detail.Sample(filters[1], at[1]);
}
