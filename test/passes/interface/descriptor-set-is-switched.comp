// Only set 1 holds buffers where the test runs, so the results prove the move.
// flags: --switch-descriptorset=5:1
// lacks: DescriptorSet 5
// has: %other DescriptorSet 2
// writes: 0 0 0x45101000
#version 460
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 5, binding = 9) uniform Cell { uint first; } cell;
layout(set = 2, binding = 0) uniform sampler other;

void main()
{
    results[0] = cell.first;
}
