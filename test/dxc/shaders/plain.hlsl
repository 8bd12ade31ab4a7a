// dxc: -T cs_6_0
#include "world.hlsli"
[[vk::binding(0, 1)]] RWStructuredBuffer<uint> results;
[[vk::binding(12, 1)]] Texture2D<float4> unused;
uint triple(uint value)
{
    uint doubled = value * 2;
    uint never_read = value + 9;
    return doubled + value;
}
[numthreads(1, 1, 1)]
void main()
{
    uint total = 0;
    [unroll] for (uint step = 0; step < 3; step++)
        total += triple(pc.n2 + step);
    results[0] = total;
    results[1] = asuint(asfloat(results[5]) * 0.0);
}
