// dxc: -T cs_6_6 -E main -fspv-target-env=vulkan1.3
// Scalars, vectors and arrays of bool come out of a buffer as integers.
// flags: --legalize-hlsl -O
// writes: 0 0 523
#include "world.hlsli"
[[vk::binding(BUF, 1)]] RWStructuredBuffer<uint> results;
struct Style { bool dashed; bool2 caps; bool marks[2]; };
struct Pen { Style style; StructuredBuffer<float> dashes; };
[[vk::binding(1, 1)]] StructuredBuffer<Style> styles;
[[vk::binding(2, 1)]] StructuredBuffer<float> pattern;

[numthreads(1, 1, 1)] void main() {
  Pen pen = {styles[1], pattern};
  results[0] = pen.dashes[pc.n3] + pen.style.dashed + 2 * pen.style.caps.y + 4 * pen.style.marks[pc.n1];
}
