// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3 -Zi
// flags: --legalize-hlsl -O --scalar-block-layout
// error: \.hlsl:\d+:\d+: error.*ray-query-overwritten
struct Numbers { uint n0, n1, n2, n3; };
[[vk::push_constant]] Numbers pc;
[[vk::binding(0, 1)]] RWStructuredBuffer<uint> results;
[[vk::binding(24, 1)]] RaytracingAccelerationStructure scene;
typedef RayQuery<RAY_FLAG_FORCE_OPAQUE> Query;

void trace(Query query, uint back) {
  RayDesc ray = {float3(0.1, 0.1, -1.0 * back), 0, float3(0, 0, 1), 100};
  query.TraceRayInline(scene, 0, 255, ray);
  query.Proceed();
}
uint reach(Query query) { return query.CommittedRayT() + 0.5; }
Query make(uint back) { Query query; trace(query, back); return query; }

[numthreads(1, 1, 1)] void main() {
  Query all[3];
  [unroll] for (uint i = 0; i < 3; i++) all[i] = make(i);
  results[0] = reach(all[0]);
}
