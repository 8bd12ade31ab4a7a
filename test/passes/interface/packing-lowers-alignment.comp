// flags: --struct-packing=Node:std430
// has: %Node 1 Offset 4$
// has: OpStore .* Aligned 4$
// lacks: Aligned 16
#version 460
#extension GL_EXT_buffer_reference : require
layout(buffer_reference, buffer_reference_align = 16) buffer Node {
    uint first;
    layout(offset = 32) uint second;
};
layout(push_constant) uniform Push { Node node; };

void main()
{
    node.second = 1;
}
