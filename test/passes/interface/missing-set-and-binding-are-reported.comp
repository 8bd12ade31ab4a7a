// flags: --switch-descriptorset=0:3 --switch-descriptorset=7:0 --convert-to-sampled-image=2:5
// warning: names set 7, .* its sets are: 2, 3;
// warning: names binding 2:5, .* its bindings are: 2:1 'given', 3:1
// count 2: DescriptorSet 3
#version 460
layout(set = 0, binding = 1) buffer Results { uint result; };
layout(set = 2, binding = 1) uniform Given { uint word; } given;
layout(set = 3, binding = 1) uniform Unused { uint word; } unused;

void main()
{
    result = given.word;
}
