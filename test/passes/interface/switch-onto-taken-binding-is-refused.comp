// flags: --switch-descriptorset=0:2
// error: 'given' and 'Results' on set 2, binding 1
#version 460
layout(set = 0, binding = 1) buffer Results { uint result; };
layout(set = 2, binding = 1) uniform Given { uint word; } given;
layout(set = 3, binding = 1) uniform Unused { uint word; } unused;

void main()
{
    result = given.word;
}
