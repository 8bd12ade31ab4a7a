// dxc: -T ps_6_6 -E main -fspv-target-env=vulkan1.3
// The widened type is also that of a local, a parameter and the output.
// flags: --legalize-hlsl -O
// has: OpAccessChain \S+ %in_var_CORNER %u?int_2$|OpCompositeExtract \S+ \S+ 2$
// has: OpLoad %v2float %in_var_BLENDED
// has: OpFMul|OpVectorTimesScalar
struct Height { float2 metres; };

float2 doubled(Height height) { return height.metres * 3; }

Height main(Height blended : BLENDED, nointerpolation Height corner : CORNER) : SV_Target {
  Height local = {GetAttributeAtVertex(corner.metres, 2)};
  local.metres.y -= doubled(blended).x;
  return local;
}
