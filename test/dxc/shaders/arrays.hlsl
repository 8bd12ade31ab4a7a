// dxc: -T ps_6_0 -fspv-flatten-resource-arrays -pack-optimized
Texture2D maps[2];
Texture2D spare;
float4 main(float weights[2] : WEIGHTS, float ignored : IGNORED) : SV_Target
{
    return maps[0][int2(0, 0)] * weights[0] + maps[1][int2(0, 0)] * weights[1];
}
