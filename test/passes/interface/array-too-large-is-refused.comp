// flags: --descriptor-scalar-replacement
// flags: --replace-desc-array-access-using-var-index
// error: interface-too-large|make .* smaller
#version 460
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 8) uniform Cell { uint first; } cells[1000000];

void main()
{
    results[0] = cells[results[1]].first;
}
