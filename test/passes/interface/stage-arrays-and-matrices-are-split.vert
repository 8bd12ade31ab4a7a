// A three-component double takes two locations. Built-in arrays stay.
// flags: --split-interface-variables
// has: %world_3_ Location 5$
// has: %wide_1_ Location 8$
// has: %frames_1__0_ Location 2$
// has: %ids_1_ Location 5$
// has: %ids_1_ Component 2$
// has: %ids_1_ Flat$
// has: OpCompositeConstruct %mat4v4float
// has: OpStore %frames_0__1_ %\d+$
// count 4: OpStore %frames_
// has: OpSwitch
// lacks: OpVariable %_ptr_(In|Out)put_(_arr|mat)
#version 460
layout(location = 2) in mat4 world;
layout(location = 6) in dvec3 wide[2];
layout(location = 0) out mat2 frames[2];
layout(location = 4, component = 2) flat out int ids[2];

void main()
{
    gl_Position = world * vec4(wide[1], 1);
    gl_ClipDistance[1] = world[1].y;
    frames = mat2[](mat2(world), mat2(2));
    ids[gl_InstanceIndex] = 3;
}
