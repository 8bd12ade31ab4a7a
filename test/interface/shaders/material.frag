// Resources of every kind, some unused, some used only by dead code, and some sharing a binding.
#version 460
struct Light { vec4 colour; vec3 position; float range; };
layout(constant_id = 0) const int taps = 3;
layout(constant_id = 1) const float gain = 1.5;
layout(constant_id = 2) const bool unused_switch = true;
layout(constant_id = 3) const uint dead_switch = 2;

layout(set = 0, binding = 0) uniform Scene { mat4 view; Light lights[4]; vec4 fog; float time; };
layout(set = 0, binding = 1) uniform texture2D albedo;
layout(set = 0, binding = 1) uniform sampler albedo_filter;
layout(set = 0, binding = 2) uniform sampler2D shadows[3];
layout(set = 0, binding = 5) uniform sampler2D noise;
layout(set = 0, binding = 6) uniform sampler2D unused_picture;
layout(set = 0, binding = 7) uniform sampler2D dead_picture;
layout(set = 1, binding = 0) coherent buffer Counters { uint unused_count, count; } counters[2];
layout(set = 1, binding = 3) uniform Unused { vec4 nothing; };
layout(push_constant) uniform Draw { uint unused_index; vec4 tint; };

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 unused_input;
layout(location = 2) in vec4 dead_input;
layout(location = 3, component = 1) flat in int layers[3];
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 unwritten;

void main()
{
    vec4 dead = texture(dead_picture, dead_input.xy) * dead_switch;
    colour = texture(sampler2D(albedo, albedo_filter), uv) * tint * gain;
    for (int i = 0; i < taps; i++)
        colour += lights[i].range * texture(shadows[2], uv + time) + texture(noise, uv);
    atomicAdd(counters[1].count, layers[1]);
}
