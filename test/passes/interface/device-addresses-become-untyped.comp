// A list that points to itself needs no forward pointer any more.
// flags: --convert-to-untyped
// has: OpTypeUntypedPointerKHR PhysicalStorageBuffer
// has: OpUntypedVariableKHR %\w+ PushConstant %Root
// has: OpUntypedVariableKHR %\w+ Workgroup %Tile
// lacks: OpTypePointer PhysicalStorageBuffer
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shared_memory_block : require
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; uint value; };
layout(push_constant) uniform Root { Node head; };
shared Tile { uint sum; };

uint value_of(Node node)
{
    return node.value;
}

void main()
{
    sum = value_of(head.next);
    head.value = sum;
}
