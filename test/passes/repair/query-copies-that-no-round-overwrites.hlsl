// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3 -Zi
// flags: --legalize-hlsl -O --scalar-block-layout
// writes: 0 0 3
// writes: 0 1 2
// writes: 0 2 3
// writes: 0 3 3
// writes: 0 4 6
// writes: 0 5 3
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
  Query last, found, before, outer, alias = outer, each[3];
  uint sum = 0, total = 0, i;
  for (i = 0; i < pc.n3; i++) { Query query; trace(query, i); last = query; }
  results[0] = reach(last);

  for (i = 0; i < pc.n3; i++) {
    Query query = make(i);
    if (reach(query) == 2) { found = query; break; }
  }
  results[1] = reach(found);

  for (i = 0; i < pc.n3; i++) {
    if (i) sum += reach(before);
    before = make(i);
  }
  results[2] = sum;

  for (i = 0; i < pc.n3; i++) trace(outer, i);
  results[3] = reach(alias);

  for (i = 0; i < pc.n3; i++) trace(each[i], i);
  for (i = 0; i < pc.n3; i++) total += reach(each[i]);
  results[4] = total;

  Query near = make(0), far = make(1);
  results[5] = reach(near) + reach(far);
}
