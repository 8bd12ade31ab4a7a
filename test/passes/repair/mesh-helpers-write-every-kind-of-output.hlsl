// dxc: -T ms_6_6 -E main -fspv-target-env=vulkan1.3
// Elements, members, nested structs, primitives and indices all reach their outputs. A local does not.
// flags: --legalize-hlsl -O
// has: (%\w+) = OpAccessChain \S+ %out_var_SHADE .*\n(.*\n)*?\s*OpStore \1 %float_0_375
// has: (%\w+) = OpAccessChain \S+ %out_var_WET .*\n(.*\n)*?\s*OpStore \1 %float_0_625
// has: (%\w+) = OpAccessChain \S+ %out_var_SOLID .*\n(.*\n)*?\s*OpStore \1 %uint_1
// has: (%\w+) = OpAccessChain \S+ %out_var_ID .*\n(.*\n)*?\s*OpStore \1 %uint_77
// has: (%\w+) = OpAccessChain \S+ %gl_Position .*\n(.*\n)*?\s*OpStore \1 
// has: (%\w+) = OpAccessChain %_ptr_Output_v3uint .*\n\s*OpStore \1
// lacks: OpVariable \S+ Function
struct Surface { float shade : SHADE; float wet : WET; bool solid : SOLID; };
struct Corner { float4 place : SV_Position; Surface surface; };
struct Face { uint id : ID; bool culled : SV_CullPrimitive; };

[noinline] void set(out float target, float value) { target = value; }
void fill(uint lane, out Corner corner) {
  corner.place = lane;
  corner.surface.solid = true;
  set(corner.surface.shade, 0.375);
  set(corner.surface.wet, 0.625);
}
void fill_one(uint lane, out Corner corners[3]) { fill(lane, corners[lane]); }
void connect(out uint3 faces[1], out Face data[1]) {
  Face face = {77, false};
  faces[0] = uint3(0, 1, 2);
  data[0] = face;
}

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void main(uint lane : SV_GroupIndex, out primitives Face data[1], out indices uint3 faces[1], out vertices Corner corners[3]) {
  SetMeshOutputCounts(3, 1);
  fill_one(lane, corners);
  connect(faces, data);
}
