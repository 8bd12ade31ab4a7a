// A helper invocation's stores have no effect, so the second does not overwrite the first.
// flags: -O
// count 2: OpStore
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) buffer Data { uint stage; };

void main() {
  stage = 1;
  demote;
  stage = 2;
}
