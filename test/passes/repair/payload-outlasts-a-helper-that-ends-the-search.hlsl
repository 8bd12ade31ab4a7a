// dxc: -T lib_6_6 -fspv-target-env=vulkan1.3
// The helper changes the payload and ends the search, two calls down.
// flags: --legalize-hlsl -O
// has: (?s)IncomingRayPayloadKHR_float %shadow.*OpStore \S+ %float_0_375.*OpTerminateRayKHR
struct Shadow { float light; uint hits; };

[noinline] void stop() { AcceptHitAndEndSearch(); }
void darken(inout Shadow shadow) {
  shadow.light = 0.375;
  if (shadow.hits > 3)
    stop();
}

[shader("anyhit")] void glass(inout Shadow shadow, BuiltInTriangleIntersectionAttributes hit) {
  darken(shadow);
  shadow.hits++;
}
