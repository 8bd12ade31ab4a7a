// Two views of one array stay views of each element, and an unused resource is in nobody's way.
// flags: --descriptor-scalar-replacement
// has: %words_1_ Binding 1$
// has: %floats_1_ Binding 1$
// lacks: Aliased
#version 460
layout(binding = 0) readonly buffer Words { uint word; } words[2];
layout(binding = 0) readonly buffer Floats { float real; } floats[2];
layout(binding = 1) uniform sampler2D unused;
layout(binding = 2) buffer Results { float result; };

void main()
{
    result = words[1].word + floats[1].real;
}
