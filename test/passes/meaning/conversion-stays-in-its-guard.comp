// To convert a float that the integer cannot hold is undefined behaviour.
// flags: -O
// flags: -Os --loop-invariant-code-motion
// has: (?s)OpLoopMerge.*OpSelectionMerge.*OpConvertFToU
#version 460
layout(local_size_x = 1) in;
layout(push_constant) uniform Push { float x; uint count; };
layout(binding = 0) buffer Results { uint word[]; };

void main() {
  float value = x;
  for (uint i = 0; i < count; i++) {
    uint whole = 0;
    if (value >= 0)
      whole = uint(value);
    word[i] = whole;
  }
}
