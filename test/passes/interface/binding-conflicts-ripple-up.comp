// The sampler yields to the image, and pushes the next resource up. Unused ones take no part.
// flags: --resolve-binding-conflicts
// has: %picture Binding 12$
// has: %smoothing Binding 13$
// has: %next Binding 14$
// has: %far Binding 16$
// has: %unused Binding 12$
#version 460
layout(local_size_x = 4) in;
layout(set = 1, binding = 0) buffer Results { uint results[]; };
layout(set = 1, binding = 12) uniform sampler smoothing;
layout(set = 1, binding = 12) uniform texture2D picture;
layout(set = 1, binding = 12) uniform texture2D unused;
layout(set = 1, binding = 13) uniform sampler2D next;
layout(set = 1, binding = 16) uniform sampler2D far;

void main()
{
    vec4 sum = textureLod(sampler2D(picture, smoothing), vec2(0), 0);
    results[0] = uint((sum + textureLod(next, vec2(0), 0) + textureLod(far, vec2(0), 0)).x);
}
