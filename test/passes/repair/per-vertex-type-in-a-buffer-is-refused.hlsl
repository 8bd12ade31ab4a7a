// dxc: -T ps_6_6 -E main -fspv-target-env=vulkan1.3
// Widening the member has changed the buffer's layout.
// flags: --legalize-hlsl -O
// error: per-vertex-input
struct Height { float metres; };
StructuredBuffer<Height> ground;

float main(nointerpolation Height corner : CORNER) : SV_Target {
  return GetAttributeAtVertex(corner.metres, 2) - ground[1].metres;
}
