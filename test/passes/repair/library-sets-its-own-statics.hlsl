// dxc: -T lib_6_6 -fspv-target-env=universal1.5
// Neither static is read before the library itself has set it.
// flags: --legalize-hlsl -O
// env: spv1.5
// has: %float_0_625
static float scratch;

float twice() { return scratch * 2; }

export float weigh(uint tap, float x) {
  static const float weights[3] = {0.25, 0.625, 0.125};
  scratch = x;
  return twice() * weights[tap];
}
