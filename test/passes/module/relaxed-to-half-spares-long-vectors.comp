// The length of a vector whose size is open stays as wide as that vector.
// flags: --relax-float-ops --convert-relaxed-to-half
// has: OpExtInst %float %\w+ Length
#version 460
#extension GL_EXT_long_vector : require

layout(constant_id = 0) const uint size = 6;
layout(set = 1, binding = 0) buffer Results { float results[]; };

void main() {
  results[0] = length(vector<float, size>(results[1]));
}
