// dxc: -T ps_6_0
/* [[vk::combinedImageSampler]] Texture2D apart; */
[[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D<vector<float, 4> > joined;
[[vk::combinedImageSampler, vk::binding(0)]] SamplerState joined_sampler;
Texture2D apart : register(t1);
SamplerState apart_sampler : register(s1);
float4 look(Texture2D map, SamplerState how, float2 at) { return map.Sample(how, at); }
float4 main(float2 at : AT) : SV_Target
{
    return look(joined, joined_sampler, at) + look(apart, apart_sampler, at);
}
