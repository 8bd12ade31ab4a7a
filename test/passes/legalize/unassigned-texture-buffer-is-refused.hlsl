// dxc: -T ps_6_6 -E main -fspv-target-env=vulkan1.3
// flags: --legalize-hlsl
// error: resource-unassigned
struct Frame { int number; };

int main() : SV_Target {
  TextureBuffer<Frame> never;
  return never.number;
}
