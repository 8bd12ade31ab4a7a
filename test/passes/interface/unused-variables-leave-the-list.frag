// flags: --remove-unused-interface-variables
// has: OpEntryPoint .* %in_helper\b
// lacks: OpEntryPoint .* %(unused|in_dead_function)\b
// has: %unused = OpVariable
// glslang: --keep-uncalled
#version 460
layout(location = 0) in vec4 in_helper;
layout(location = 1) in vec4 unused;
layout(location = 2) in vec4 in_dead_function;
layout(location = 0) out vec4 colour;

vec4 helper()
{
    return in_helper;
}

vec4 dead()
{
    return in_dead_function;
}

void main()
{
    colour = helper();
}
