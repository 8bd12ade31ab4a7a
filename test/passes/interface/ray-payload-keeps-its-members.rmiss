// A payload has no offsets, so other stages find its members by position.
// flags: --eliminate-dead-members
// flags: -O
// has: %Payload = OpTypeStruct %v4float %float$
#version 460
#extension GL_EXT_ray_tracing : require
struct Payload { vec4 colour; float distance; };
layout(location = 0) rayPayloadInEXT Payload payload;

void main()
{
    payload.distance = -1;
}
